// Package aslfunc holds the intrinsic functions of the States Language, and what its paths and Choice
// rules need beyond package query. It is for generated code.
//
// A function that is named like an intrinsic is that intrinsic. It checks its own arguments, and its
// error has the code [IntrinsicFailure], or query.TooLarge.
package aslfunc

import (
	"math"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// The States errors that an expression raises.
const (
	Runtime                fault.Code = "States.Runtime"
	IntrinsicFailure       fault.Code = "States.IntrinsicFailure"
	ResultPathMatchFailure fault.Code = "States.ResultPathMatchFailure"
	QueryEvaluationError   fault.Code = "States.QueryEvaluationError"
)

// Condition returns the result of a rule's JSONata, which has to be a boolean.
func Condition(v value.Value) (bool, error) {
	holds, ok := v.Bool()
	if !ok {
		return false, fault.New(QueryEvaluationError, "", "a Condition must be a boolean, not %s", v.Kind())
	}
	return holds, nil
}

// Arguments checks those of one call of an intrinsic, and keeps the first fault.
type Arguments struct {
	Of  string // the intrinsic's name, without "States."
	Err error
}

// Want records, unless ok, that the argument at this position (from 1) is not what is wanted.
func (a *Arguments) Want(ok bool, position int, want string, got value.Value) {
	if ok || a.Err != nil {
		return
	}
	const longestShown = 80
	shown := got.Kind().String() + " too long to show"
	if got.Size() <= longestShown {
		shown = got.String()
	}
	a.Err = fault.New(IntrinsicFailure, "", "argument %d of States.%s must be %s, not %s", position, a.Of, want, shown)
}

// ShortText returns an argument that is to be encoded, decoded or hashed.
func (a *Arguments) ShortText(position int, v value.Value) string {
	const most = 10_000
	text := a.text(position, v)
	a.Want(len(text) <= most || utf8.RuneCountInString(text) <= most, position, "at most 10000 characters long", v)
	return text
}

func (a *Arguments) text(position int, v value.Value) string {
	text, ok := v.Text()
	a.Want(ok, position, "a string", v)
	return text
}

// array checks the first argument.
func (a *Arguments) array(v value.Value) { a.Want(v.Kind() == value.KindArray, 1, "an array", v) }

// integer rounds half up.
func (a *Arguments) integer(position int, v value.Value) int64 {
	if n, ok := v.Int(); ok {
		return n
	}
	n, ok := v.Float()
	a.Want(ok, position, "a number", v)
	a.Want(math.Abs(n) < 1<<63, position, "within 64 bits", v)
	return int64(math.Floor(n + 0.5))
}
