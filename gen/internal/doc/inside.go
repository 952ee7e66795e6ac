package doc

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const blanks = " \t\r\n"

var (
	// opening matches what comes before a string's first character: in YAML perhaps an anchor, a tag
	// and comments, and then any quote or the header of a block.
	opening = regexp.MustCompile(`^(?:[&!]\S*\s+|#.*\s+)*(["']|[|>].*\n|)`)
	// escape matches one escaped character of JSON or YAML, and captures its number if it has one.
	escape = regexp.MustCompile(`^\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|x(\w{2})|u(\w{4})|U(\w{8})|(?s:.))`)
)

// inside returns the offset of the first visible character that follows before, in the string that is
// written at start. Only visible characters are counted, since YAML folds and indents the others.
func (s *Source) inside(start int, before string) int {
	if before == "" || strings.HasPrefix(s.text[start:], "*") { // an alias has no characters of its own
		return start
	}
	found, left := opening.FindStringSubmatch(s.text[start:]), 0
	for _, r := range before {
		if !strings.ContainsRune(blanks, r) {
			left++
		}
	}
	for offset := start + len(found[0]); offset < len(s.text); {
		size, blank := character(s.text[offset:], found[1])
		if !blank {
			if left--; left < 0 {
				return offset
			}
		}
		offset += size
	}
	return start
}

// character measures the first character of text that stands between these quotes.
func character(text, quote string) (size int, blank bool) {
	if quote == "'" && strings.HasPrefix(text, "''") {
		return len("''"), false
	}
	if quote == `"` && text[0] == '\\' {
		if found := escape.FindStringSubmatch(text); found != nil {
			if number, err := strconv.ParseInt(found[1]+found[2]+found[3], 16, 32); err == nil {
				return len(found[0]), strings.ContainsRune(blanks, rune(number))
			}
			return len(found[0]), strings.ContainsAny(found[0][1:2], blanks+"trn")
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	return size, strings.ContainsRune(blanks, r)
}
