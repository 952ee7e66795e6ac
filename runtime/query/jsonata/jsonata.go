// Package jsonata holds what compiled JSONata expressions call: function values, paths and operators.
//
// Every JSONata value is a [value.Value], and an absent one is undefined, also as an array's item.
// A function of the library lives in a package of its own, and has the form
//
//	func Substring(ctx context.Context, text, start, length value.Value) (value.Value, error)
//
// with one parameter for each of its signature, the last variadic if that has `+`. By then the
// signature has been applied: the context item is filled in, an `a` parameter is an array, and each
// argument is of its type or else absent, which any argument but a function may be.
package jsonata

import (
	"math"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Errorf returns an error with one of JSONata's codes, such as "D3020". The caller gives it its place.
func Errorf(code fault.Code, format string, args ...any) error {
	return fault.New(code, "", format, args...)
}

// The marks of an array.
const (
	sequence    value.Marks = 1 << iota // it collapses at the end of an expression
	kept                                // a sequence that stays an array though it has one item
	constructed                         // a path does not flatten it
)

// Sequence marks an array as a result sequence: at the end of the calling expression none becomes
// undefined, and one becomes that item unless `[]` follows. A library function must not do that itself.
func Sequence(array value.Value) value.Value { return array.Marked(sequence) }

// IsSequence reports whether v is a result sequence, and not an array of the data.
func IsSequence(v value.Value) bool { return v.Marks()&sequence != 0 }

// Collapse ends an expression: a sequence of no items is undefined, and one of a single item is that item.
func Collapse(v value.Value) value.Value {
	if marks := v.Marks(); marks&sequence != 0 && (v.Len() == 0 || v.Len() == 1 && marks&kept == 0) {
		return v.Child(0)
	}
	return v
}

// Truth is `$boolean`, with false for undefined.
func Truth(v value.Value) (bool, error) {
	switch v.Kind() {
	case value.KindObject:
		return v.Len() > 0, nil
	case value.KindArray:
		return someTruth(v)
	case value.KindFunction:
		return false, CheckOpaque(v)
	default:
		return query.Truth(v), CheckRange(v)
	}
}

// someTruth looks at every item, since a later one may fail.
func someTruth(array value.Value) (some bool, err error) {
	for i := 0; i < array.Len() && err == nil; i++ {
		var truth bool
		truth, err = Truth(array.Child(i))
		some = some || truth
	}
	return some, err
}

// CheckRange fails for an infinity, as JSONata does wherever it asks whether a value is a number.
func CheckRange(v value.Value) error {
	if n, _ := v.Float(); math.IsInf(n, 0) {
		return outOfRange(n)
	}
	return nil
}
