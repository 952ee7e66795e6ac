// Package fault defines the coded errors of charts, graphs, workflows and queries.
//
// A [Code] is itself an error, so errors.Is(err, fault.VisitLimit) asks for one
// condition, and errors.As with an [*Error] gives the place in the document.
package fault

import (
	"cmp"
	"fmt"
	"strings"
)

// Code is the stable identifier of a condition, such as JF2006.
type Code string

func (c Code) Error() string { return string(c) }

// The run-time conditions of the Jaren flow formats.
const (
	UnknownState    Code = "JF2001" // a flat machine was given a state that it does not declare
	BadEvent        Code = "JF2002" // an event has no name
	GuardFailed     Code = "JF2003" // a chart's guard failed and counted as false
	EffectFailed    Code = "JF2004" // an effect's `with` failed and the effect was dropped
	NoStartState    Code = "JF2005" // a flat machine has no initial state and was given none
	NodeFailed      Code = "JF2006" // a task or query of a graph failed
	Canceled        Code = "JF2007" // the caller's context ended
	NotJSON         Code = "JF2008" // a value must be stored and JSON cannot hold it
	StoreFailed     Code = "JF2009" // the store failed
	BadSnapshot     Code = "JF2010" // a snapshot's control state is illegal
	BadTime         Code = "JF2011" // time moved backwards or left its range
	MicrostepLimit  Code = "JF2012" // a chart did not settle
	IdentityChanged Code = "JF2013" // the stored run has another document, input or task version
	Conflict        Code = "JF2014" // the run is busy, or a generation is stale
	VisitLimit      Code = "JF2015" // a state was entered more often than its limit
	BadRun          Code = "JF2016" // a run's snapshot is malformed, or its guard or input query failed
)

// The run-time conditions that jarengen adds. No catch handles them, and no policy retries them.
const (
	TypeMismatch Code = "JG2001" // a JSON value does not fit the Go type bound to it
	TooLarge     Code = "JG2002" // a value is larger or more deeply nested than a run may store
)

// StatesError means that a States Language run has ended with an error, which is a [*Named].
const StatesError Code = "JG2003"

// Named is an error of the States Language.
type Named struct { //nolint:errname // applications know it as asl.Error
	Name  string
	Cause string
	Err   error // optional: what it unwraps to. It is not stored.
}

func (e *Named) Error() string {
	if e.Name == "" || e.Cause == "" {
		return cmp.Or(e.Name, e.Cause, "an error without a name")
	}
	return e.Name + ": " + e.Cause
}

func (e *Named) Unwrap() error { return e.Err }

// Error is a failure with its code and its place in the document.
type Error struct {
	Code    Code
	Pointer string // JSON Pointer into the document; empty when no part is to blame
	Node    string // the graph node that failed, for NodeFailed
	Message string
	Cause   error // the task's, query's or store's own error
}

// New returns an error whose message is formatted as by fmt.Sprintf.
func New(code Code, pointer, format string, args ...any) *Error {
	return &Error{Code: code, Pointer: pointer, Message: fmt.Sprintf(format, args...)}
}

// Wrap is like [New] for an error that cause explains.
func Wrap(cause error, code Code, pointer, format string, args ...any) *Error {
	err := New(code, pointer, format, args...)
	err.Cause = cause
	return err
}

func (e *Error) Error() string {
	var text strings.Builder
	text.WriteString(string(e.Code) + ": " + e.Message)
	if e.Cause != nil {
		text.WriteString(": " + e.Cause.Error())
	}
	if e.Pointer != "" {
		text.WriteString(" at " + e.Pointer)
	}
	return text.String()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is reports whether target is the error's code.
func (e *Error) Is(target error) bool { return target == error(e.Code) }
