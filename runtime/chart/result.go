package chart

import (
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// DefaultMaxMicrosteps applies when [Result.MaxMicrosteps] is not positive.
const DefaultMaxMicrosteps = 1000

// Call is an effect that a step asks its host to run.
type Call interface {
	// Portable returns the effect as the format's JSON: {"run", "with"?}.
	Portable() (value.Value, error)
}

// Result is what one call did. It belongs to the caller, and each call overwrites it and reuses
// its memory. After a call that failed it is empty.
type Result[State fmt.Stringer, C Call] struct {
	Changed     bool // a transition fired
	Entered     []State
	Exited      []State
	Transitions []int          // indexes into the document's transitions
	Effects     []C            // in the order to run them
	Errors      []*fault.Error // guards that failed and counted as false; effects that were dropped

	// MaxMicrosteps is the caller's to set. It bounds the timers and the rounds of automatic
	// transitions in one call.
	MaxMicrosteps int
}

// Reset empties the result, but keeps its memory and MaxMicrosteps.
func (r *Result[State, C]) Reset() {
	r.Changed = false
	r.Entered = r.Entered[:0]
	r.Exited = r.Exited[:0]
	r.Transitions = r.Transitions[:0]
	r.Effects = r.Effects[:0]
	r.Errors = r.Errors[:0]
}

func (r *Result[State, C]) changed() bool { return r.Changed }

var (
	resultShape = value.NewShape("changed", "effects", "errors", "entered", "exited", "transitions")
	errorShape  = value.NewShape("code", "docPath", "message")
)

// Portable returns the result as the format's JSON: changed, effects, errors (each with code,
// docPath and message), entered, exited and transitions. It fails for a typed effect whose
// argument has no JSON form.
func (r *Result[State, C]) Portable() (value.Value, error) {
	effects := value.NewArrayBuilder(len(r.Effects))
	for _, call := range r.Effects {
		effect, err := call.Portable()
		if err != nil {
			return value.Value{}, err
		}
		effects.Add(effect)
	}
	id := func(state State) value.Value { return value.String(state.String()) }
	return resultShape.Of(
		value.Bool(r.Changed),
		effects.Value(),
		arrayOf(r.Errors, func(err *fault.Error) value.Value {
			return errorShape.Of(value.String(string(err.Code)), value.String(err.Pointer), value.String(err.Error()))
		}),
		arrayOf(r.Entered, id),
		arrayOf(r.Exited, id),
		arrayOf(r.Transitions, func(index int) value.Value { return value.Int(int64(index)) }),
	), nil
}

func arrayOf[T any](items []T, convert func(T) value.Value) value.Value {
	array := value.NewArrayBuilder(len(items))
	for _, item := range items {
		array.Add(convert(item))
	}
	return array.Value()
}

func (r *Result[State, C]) empty() bool {
	return !r.Changed && len(r.Entered)+len(r.Effects)+len(r.Errors) == 0
}
