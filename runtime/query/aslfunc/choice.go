package aslfunc

import (
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/value"
)

// ParseTimestamp reads RFC 3339 with a capital T and Z.
func ParseTimestamp(v value.Value) (time.Time, bool) {
	const shortest = "2006-01-02T15:04:05Z"
	text, _ := v.Text()
	// Package time alone would take an hour of one digit, a decimal comma, and the offsets 24:00 and 00:60.
	if len(text) < len(shortest) || text[13] != ':' || text[19] == ',' {
		return time.Time{}, false
	}
	if offset := text[len(text)-5:]; !strings.HasSuffix(text, "Z") && (offset[:2] > "23" || offset[3:] > "59") {
		return time.Time{}, false
	}
	instant, err := time.Parse(time.RFC3339, text)
	return instant, err == nil
}

// IsTimestamp reports whether [ParseTimestamp] takes the value.
func IsTimestamp(v value.Value) bool {
	_, ok := ParseTimestamp(v)
	return ok
}

// CompareTimestamps gives -1, 0 or 1, or an absent value unless both are timestamps.
func CompareTimestamps(a, b value.Value) value.Value {
	first, firstOK := ParseTimestamp(a)
	second, secondOK := ParseTimestamp(b)
	if !firstOK || !secondOK {
		return value.Value{}
	}
	return value.Int(int64(first.Compare(second)))
}

// StringMatches reports whether v is a string that fits the pattern as a whole.
// There `*` is any run of characters, `\*` a star and `\\` a backslash.
func StringMatches(v value.Value, pattern string) bool {
	text, ok := v.Text()
	run, pattern, starred := cutAtStar(pattern)
	if !ok || !starred {
		return ok && text == run
	}
	for text, ok = strings.CutPrefix(text, run); ok; _, text, ok = strings.Cut(text, run) {
		if run, pattern, starred = cutAtStar(pattern); !starred {
			return strings.HasSuffix(text, run)
		}
	}
	return false
}

// cutAtStar returns the plain text before the first wildcard, and the pattern after it.
func cutAtStar(pattern string) (run, rest string, found bool) {
	for {
		i := strings.IndexAny(pattern, `*\`)
		switch {
		case i < 0:
			return run + pattern, "", false
		case pattern[i] == '*':
			return run + pattern[:i], pattern[i+1:], true
		case strings.HasPrefix(pattern[i:], `\*`), strings.HasPrefix(pattern[i:], `\\`):
			run, pattern = run+pattern[:i]+pattern[i+1:i+2], pattern[i+2:]
		default:
			run, pattern = run+pattern[:i+1], pattern[i+1:]
		}
	}
}
