package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Suggest returns `; did you mean "x"?` for the candidate nearest to got, or "" when none is near.
// The order of candidates does not matter.
func Suggest(got string, candidates []string) string {
	typed := []rune(strings.ToLower(got))
	best, found := "", false
	limit := min(max(len(typed)/3, 1), 3)
	if len(typed) < 2 || len(typed) > 200 {
		limit = 0 // only the case may differ
	}
	for _, candidate := range candidates {
		if candidate == got {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)), limit)
		if d < limit || d == limit && (!found || closer(got, candidate, best)) {
			best, found, limit = candidate, true, d
		}
	}
	if !found {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// closer breaks a tie: people get the start of a name right more often than its end.
func closer(got, a, b string) bool {
	shared := func(candidate string) (n int) {
		for n < min(len(got), len(candidate)) && got[n] == candidate[n] {
			n++
		}
		return n
	}
	return cmp.Or(shared(b)-shared(a), strings.Compare(a, b)) < 0
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
// Past limit it gives up and returns some larger number.
func distance(a, b []rune, limit int) int {
	if slices.Equal(a, b) {
		return 0
	}
	if limit == 0 || max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, previous, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
