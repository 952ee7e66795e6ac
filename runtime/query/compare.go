package query

import (
	"math"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/value"
)

// Truth returns the effective boolean value of at most one item.
func Truth(v value.Value) bool {
	switch v.Kind() {
	case value.KindBool:
		b, _ := v.Bool()
		return b
	case value.KindNumber:
		n, _ := v.Float()
		return Nonzero(n)
	case value.KindString:
		return !IsText(v, "")
	}
	return v.Kind() >= value.KindArray
}

// Nonzero returns the effective boolean value of a number. That of NaN is false.
func Nonzero(n float64) bool { return n < 0 || n > 0 }

// Equal is `$eq`. Like all these comparisons, it is false when a side is absent.
func Equal(a, b value.Value) bool { return a.Exists() && value.Equal(a, b) }

// NotEqual is `$ne`.
func NotEqual(a, b value.Value) bool { return a.Exists() && b.Exists() && !value.Equal(a, b) }

// Less is `$lt`.
func Less(a, b value.Value) bool { return compare(a, b) < 0 }

// LessOrEqual is `$le`.
func LessOrEqual(a, b value.Value) bool { return compare(a, b) <= 0 }

// Greater is `$gt`.
func Greater(a, b value.Value) bool { return compare(b, a) < 0 }

// GreaterOrEqual is `$ge`.
func GreaterOrEqual(a, b value.Value) bool { return compare(b, a) <= 0 }

// LessOrSame is a path filter's <=, which holds for any two equal sides, even absent ones.
func LessOrSame(a, b value.Value) bool { return Less(a, b) || value.Equal(a, b) }

// compare is positive also for values that have no order.
func compare(a, b value.Value) int {
	x, isNumber := a.Float()
	if y, ok := b.Float(); ok && isNumber && x != y {
		if x < y {
			return -1
		}
		return 1
	}
	if order, ok := value.Compare(a, b); ok {
		return order
	}
	return 1
}

// Number returns v for a comparison with a constant. What is no number is NaN, for which none holds.
func Number(v value.Value) float64 {
	if n, ok := v.Float(); ok {
		return n
	}
	return notANumber
}

var notANumber = math.NaN()

// IsText reports whether v is the string s.
func IsText(v value.Value, s string) bool {
	text, ok := v.Text()
	return ok && text == s
}

// Text returns a Go string as JSON has it: each byte that is not UTF-8 becomes U+FFFD.
func Text(s string) string {
	text, _ := value.String(s).Text()
	return text
}

// SameText reports whether two Go strings are the same [Text].
func SameText(a, b string) bool { return a == b || sameWhenRepaired(a, b) }

func sameWhenRepaired(a, b string) bool {
	for i := range min(len(a), len(b)) {
		if a[i]|b[i] >= utf8.RuneSelf {
			return Text(a) == Text(b)
		}
		if a[i] != b[i] {
			break
		}
	}
	return false
}
