// Package library holds JSONata's functions, in the form that package jsonata describes.
// Those that take a regular expression or a picture string have packages of their own.
package library

import (
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// String is `$string`.
func String(_ context.Context, v, prettify value.Value) (value.Value, error) {
	if !v.Exists() {
		return v, nil
	}
	pretty, _ := prettify.Bool()
	text, err := jsonata.Text(v, pretty)
	return value.String(text), err
}

// Length is `$length`.
func Length(_ context.Context, str value.Value) (value.Value, error) {
	if text, ok := str.Text(); ok {
		return value.Float(query.StringLength(text)), nil
	}
	return value.Value{}, nil
}

// onText applies a function to a string, and passes undefined on.
func onText(str value.Value, change func(string) string) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	text = change(text)
	return value.String(text), query.CheckSize(0, int64(len(text)))
}

// Uppercase is `$uppercase`.
func Uppercase(_ context.Context, str value.Value) (value.Value, error) {
	return onText(str, query.Upper)
}

// Lowercase is `$lowercase`.
func Lowercase(_ context.Context, str value.Value) (value.Value, error) {
	return onText(str, query.Lower)
}

// Trim is `$trim`.
func Trim(_ context.Context, str value.Value) (value.Value, error) {
	return onText(str, query.NormalizeSpace)
}

// Substring is `$substring`.
func Substring(_ context.Context, str, start, length value.Value) (value.Value, error) {
	return onText(str, func(text string) string {
		size := query.StringLength(text)
		from, to := query.Number(start), size
		if size+from < 0 {
			from = 0
		}
		if n, ok := length.Float(); ok {
			if n <= 0 {
				return ""
			}
			if to = from + n; from < 0 {
				to = size + from + n
			}
		}
		from, to = position(from, size), position(to, size)
		return query.Substring(text, from, max(to-from, 0))
	})
}

// position truncates an index, and counts a negative one from the end. NaN is 0.
func position(index, size float64) float64 {
	switch index = math.Trunc(index); {
	case index < 0:
		return max(size+index, 0)
	case index > 0:
		return min(index, size)
	}
	return 0
}

// sought returns a string that is searched for. JSONata looks for undefined by its name.
func sought(str value.Value) string {
	if text, ok := str.Text(); ok {
		return text
	}
	return "undefined"
}

// SubstringBefore is `$substringBefore`.
func SubstringBefore(_ context.Context, str, chars value.Value) (value.Value, error) {
	return onText(str, func(text string) string {
		before, _, _ := strings.Cut(text, sought(chars))
		return before
	})
}

// SubstringAfter is `$substringAfter`.
func SubstringAfter(_ context.Context, str, chars value.Value) (value.Value, error) {
	return onText(str, func(text string) string {
		if _, after, found := strings.Cut(text, sought(chars)); found {
			return after
		}
		return text
	})
}

// Pad is `$pad`.
func Pad(_ context.Context, str, width, chars value.Value) (value.Value, error) {
	text, ok := str.Text()
	columns, _ := width.Float()
	missing := math.Abs(columns) - query.StringLength(text)
	if !ok || missing <= 0 || math.IsNaN(missing) {
		return str, nil
	}
	if missing != math.Trunc(missing) {
		return value.Value{}, jsonata.Errorf("T0410", "the width of $pad must be whole, not %s", width)
	}
	fill, _ := chars.Text()
	if fill == "" {
		fill = " "
	}
	count, each := int(min(missing, query.MaxSize+1)), utf8.RuneCountInString(fill)
	if err := query.CheckSize(0, int64(len(text))+int64(count/each)*int64(len(fill))); err != nil {
		return value.Value{}, err
	}
	padding := strings.Repeat(fill, count/each) + query.Substring(fill, 0, float64(count%each))
	if columns > 0 {
		return value.String(text + padding), nil
	}
	return value.String(padding + text), nil
}

// Join is `$join`.
func Join(_ context.Context, strs, separator value.Value) (value.Value, error) {
	if !strs.Exists() {
		return strs, nil
	}
	between, _ := separator.Text()
	text, err := query.Join(strs.AppendChildren(nil), between)
	return value.String(text), err
}
