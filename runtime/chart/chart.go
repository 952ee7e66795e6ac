// Package chart is what every generated statechart and flat machine has in common: the result of
// a step, a generic way to drive one, a session that saves its snapshot, and a live actor.
package chart

import (
	"github.com/jarengen/jarengen/runtime/value"
)

// Snapshot is the control state of a generated chart.
type Snapshot interface {
	comparable
	// Final reports whether the chart has completed.
	Final() bool
	// Portable returns the snapshot as the format's JSON.
	Portable() value.Value
}

// Outcome is a pointer to the result type of a generated chart, which embeds [Result].
type Outcome interface {
	Reset()
	Portable() (value.Value, error)
	changed() bool
	empty() bool
}

// Machine drives a generated chart without naming its events. C is a pointer to the bound
// context type, or else value.Value. A call that fails returns the snapshot that it was given.
//
// The generated type NMachine implements it.
type Machine[S Snapshot, C any, R Outcome] interface {
	// Flat reports whether the document is a flat machine, which has no time.
	Flat() bool
	// NewResult returns an empty result.
	NewResult() R
	// Start enters the initial state.
	Start(in Input[C], out R) (S, error)
	// Send delivers an event, which the chart need not name.
	Send(s S, event string, in Input[C], out R) (S, error)
	// SendInPlace is Send that replaces *s, and leaves it as it was on failure. It spares a large snapshot its copies.
	SendInPlace(s *S, event string, in Input[C], out R) error
	// Advance fires the timers that are due, or only the first of them.
	Advance(s S, in Input[C], one bool, out R) (S, error)
	// Restore checks a portable snapshot. That of a flat machine is {"state": id}.
	Restore(portable value.Value) (S, error)
}

// Input is what a call on a [Machine] brings.
type Input[C any] struct {
	Now     *float64 // in milliseconds; nil keeps the snapshot's time, which starts at 0
	Payload value.Value
	Context C
}

// Time returns the time of a call on a snapshot whose time is current.
func (in Input[C]) Time(current float64) float64 {
	if in.Now == nil {
		return current
	}
	return *in.Now
}
