package doc

import (
	"fmt"
	"strings"
)

var (
	tooManyMarks      = fmt.Sprintf("the document has more than %d of YAML's punctuation marks; write it as JSON, which may be larger", maxMarks)
	tooManyDirectives = fmt.Sprintf("the document has more than %d %%TAG directives", maxDirectives)
)

// yamlPastLimit says where and how YAML text first passes a limit, or returns "". The library holds
// all its tokens and nodes before they can be counted, but a mark brings only a few of either.
// Marks inside strings and comments count too, for only a parser can tell them apart.
func yamlPastLimit(text string) (offset int, reason string) {
	marks, directives := 0, 0
	var previous byte // that is not blank
	for offset := range len(text) {
		if isMark(previous, text[offset:]) {
			if marks++; marks > maxMarks {
				return offset, tooManyMarks
			}
		}
		if strings.HasPrefix(text[offset:], "\n%TAG") {
			if directives++; directives > maxDirectives {
				return offset + 1, tooManyDirectives
			}
		}
		if text[offset] > ' ' {
			previous = text[offset]
		}
	}
	return 0, ""
}

// isMark reports whether rest may begin a token that no other mark accounts for.
func isMark(previous byte, rest string) bool {
	switch rest[0] {
	case ',', ':', '?', '[', '{', '&', '*', '!', '#':
		return true
	case '-':
		return len(rest) > 1 && rest[1] <= ' '
	case '"', '\'':
		return previous == '"' || previous == '\''
	case '\n':
		return strings.HasPrefix(rest, "\n...") || strings.HasPrefix(rest, "\n%")
	}
	return false
}
