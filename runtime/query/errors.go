// Package query holds the operators that compiled queries call.
//
// Applications need only its error codes and limits; the rest is for generated code. A sequence of
// at most one item is a value.Value, absent when empty. A longer one is a slice, never changed once made.
package query

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// The run-time conditions of a query.
const (
	WrongType      fault.Code = "JQ2001" // an operand has the wrong type, or too many items
	DivisionByZero fault.Code = "JQ2002" // `$idiv` or `$mod` has a zero divisor
	NoTruthValue   fault.Code = "JQ2003" // a condition has several items
	BadName        fault.Code = "JQ2004" // a name in `$map` is not one string
	BadSortKey     fault.Code = "JQ2005" // sort keys are not all numbers or all strings
	Unbound        fault.Code = "JQ2006" // nothing binds a variable
	RangeTooLong   fault.Code = "JQ2007" // a `$range` exceeds MaxRange
	TooLarge       fault.Code = "JQ2009" // a value exceeds MaxItems, MaxSize or value.MaxDepth
	CallFailed     fault.Code = "JQ2010" // a function of the application failed
)

// Raise returns an error with a fixed message.
func Raise(code fault.Code, pointer, message string) error {
	return &fault.Error{Code: code, Pointer: pointer, Message: message}
}

// Want returns the error for an operand of the wrong kind.
func Want(code fault.Code, pointer, want string, got value.Kind) error {
	return fault.New(code, pointer, "expected %s, got %s", want, got)
}

// Several returns the error for n items where there may be only one.
func Several(code fault.Code, pointer string, n int) error {
	return fault.New(code, pointer, "expected at most one item, got %d", n)
}

// BadArgument returns a [WrongType] error for a place inside an operator, such as "$distance/1".
func BadArgument(place, format string, args ...any) error {
	return fault.New(WrongType, place, format, args...)
}

// At gives an operator's error its place in the document, unless it has one.
func At(pointer string, err error) error {
	coded, ok := err.(*fault.Error) //nolint:errorlint // a wrapped one is not the operator's own
	if !ok || coded.Pointer != "" && coded.Pointer[0] == '/' {
		return err
	}
	placed := *coded
	if placed.Pointer = pointer; coded.Pointer != "" {
		placed.Pointer += "/" + coded.Pointer
	}
	return &placed
}
