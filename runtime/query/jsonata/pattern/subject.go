package pattern

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// subject is a text that is cut by UTF-16 code unit.
type subject struct {
	text   string
	units  []uint16 // nil if the text is ASCII
	length int
	cast   bool // from what is no string
}

// spelled returns the text that JavaScript matches in place of a value.
func spelled(v value.Value) (string, error) {
	switch v.Kind() {
	case value.KindAbsent:
		return "undefined", nil
	case value.KindObject:
		return "[object Object]", nil
	case value.KindFunction:
		return "", jsonata.Unsupported("matching a function")
	case value.KindArray:
		err := query.Check(v)
		items := make([]string, v.Len())
		for i := 0; i < len(items) && err == nil; i++ {
			if v.Child(i).Kind() > value.KindNull {
				items[i], err = spelled(v.Child(i))
			}
		}
		return strings.Join(items, ","), err
	}
	if text, ok := v.Text(); ok {
		return text, nil
	}
	return v.String(), nil
}

func newSubject(text string) *subject {
	if utf8.RuneCountInString(text) == len(text) {
		return &subject{text: text, length: len(text)}
	}
	units := utf16.Encode([]rune(text))
	return &subject{text: text, units: units, length: len(units)}
}

// halfMark is no byte of UTF-8. In a fragment it comes before the two bytes of half a surrogate pair.
const halfMark = 0xFF

// fragment returns the text between two positions, in either order, for [whole].
func (s *subject) fragment(from, to int) string {
	from, to = min(from, to, s.length), min(max(from, to), s.length)
	if s.units == nil {
		return s.text[from:to]
	}
	text := make([]byte, 0, to-from)
	for _, unit := range s.units[from:to] {
		if utf16.IsSurrogate(rune(unit)) {
			text = append(text, halfMark, byte(unit>>8), byte(unit))
		} else {
			text = utf8.AppendRune(text, rune(unit))
		}
	}
	return string(text)
}

// whole makes a string of fragments, whose halves must pair up.
func whole(fragments string) (value.Value, error) {
	if utf8.ValidString(fragments) {
		return value.String(fragments), nil
	}
	half := func(i int) rune {
		if i+2 >= len(fragments) || fragments[i] != halfMark {
			return 0
		}
		return rune(fragments[i+1])<<8 | rune(fragments[i+2])
	}
	text := make([]byte, 0, len(fragments))
	for i := 0; i < len(fragments); i++ {
		if fragments[i] != halfMark {
			text = append(text, fragments[i])
			continue
		}
		r := utf16.DecodeRune(half(i), half(i+3))
		if r == utf8.RuneError {
			return value.Value{}, jsonata.Unsupported("a result with half of a character beyond U+FFFF")
		}
		text = utf8.AppendRune(text, r)
		i += 5
	}
	return value.String(string(text)), nil
}

// clamp truncates a number to lie from 0 to most. NaN is 0.
func clamp(n float64, most int) int {
	if n > 0 {
		return int(min(n, float64(most)))
	}
	return 0
}
