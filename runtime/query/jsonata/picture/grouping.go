package picture

import (
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
)

// Grouping places separators among the digits of an integer.
type Grouping struct {
	Separators Separators
	Repeats    bool // there is one separator, and it recurs
}

// Separators are in order from the right.
type Separators []Separator

// Separator stands before so many digits.
type Separator struct {
	Digits int
	Text   string
}

// newGrouping makes equal separators at equal intervals repeat.
func newGrouping(separators Separators) Grouping {
	for i, s := range separators {
		if s.Digits != (i+1)*separators[0].Digits || s.Text != separators[0].Text {
			return Grouping{Separators: separators}
		}
	}
	return Grouping{separators[:min(1, len(separators))], len(separators) > 0}
}

func (g Grouping) apply(digits string) (string, error) {
	separators := g.Separators
	if g.Repeats {
		separators = nil
		for s := g.Separators[0]; s.Digits < len(digits); s.Digits += g.Separators[0].Digits {
			separators = append(separators, s)
		}
	}
	var text strings.Builder
	for _, s := range slices.Backward(separators) {
		before := len(digits) - s.Digits
		if before <= 0 {
			return "", jsonata.Unsupported("irregular grouping of a number as short as %s", digits)
		}
		text.WriteString(digits[:before])
		text.WriteString(s.Text)
		digits = digits[before:]
	}
	return text.String() + digits, nil
}
