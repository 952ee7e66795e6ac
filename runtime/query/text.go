package query

import (
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/value"
)

// Spell is [ToString] for what is known to be no array or object.
func Spell(v value.Value) string {
	if text, ok := v.Text(); ok || !v.Exists() {
		return text
	}
	return v.String()
}

// ToString is `$string`. It gives "" for an absent value.
func ToString(v value.Value) (string, error) {
	if v.Kind() >= value.KindArray {
		return "", Want(WrongType, "", "a string, number, boolean or null", v.Kind())
	}
	return Spell(v), nil
}

// Join is `$string-join`.
func Join(items []value.Value, separator ...string) (string, error) {
	parts := make([]string, len(items))
	for i, item := range items {
		var err error
		if parts[i], err = ToString(item); err != nil {
			return "", err
		}
	}
	return join(parts, strings.Join(separator, ""))
}

// Concat is `$concat` for parts that together may exceed [MaxSize].
func Concat(parts ...string) (string, error) { return join(parts, "") }

func join(parts []string, separator string) (string, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part) + len(separator))
	}
	if err := CheckSize(0, size); err != nil {
		return "", err
	}
	return strings.Join(parts, separator), nil
}

// Substring is `$substring`.
func Substring(s string, start float64, length ...float64) string {
	from, to := span(len(s), start, length)
	s = s[offset(s, from):]
	return s[:offset(s, to-from)]
}

// offset returns the length in bytes of the first n code points.
func offset(s string, n int) int {
	for i := range s {
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

// Contains is `$contains`.
func Contains(s, part string) bool { return strings.Contains(s, part) }

// StartsWith is `$starts-with`.
func StartsWith(s, prefix string) bool { return strings.HasPrefix(s, prefix) }

// EndsWith is `$ends-with`.
func EndsWith(s, suffix string) bool { return strings.HasSuffix(s, suffix) }

// StringLength is `$string-length`.
func StringLength(s string) float64 { return float64(utf8.RuneCountInString(s)) }

// Length is a path filter's length().
func Length(v value.Value) value.Value {
	if text, ok := v.Text(); ok {
		return value.Float(StringLength(text))
	}
	if v.Kind() >= value.KindArray {
		return value.Int(int64(v.Len()))
	}
	return value.Value{}
}

// NormalizeSpace is `$normalize-space`.
func NormalizeSpace(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }), " ")
}
