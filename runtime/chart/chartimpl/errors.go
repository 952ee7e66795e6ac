package chartimpl

import (
	"fmt"
	"strconv"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// NotStarted is the error of using a zero snapshot.
func NotStarted() error {
	return fault.New(fault.BadSnapshot, "", "the snapshot is a zero value: start the chart or restore one")
}

// NilContext is the error of passing no context to a chart whose queries read it.
func NilContext() error {
	return fault.New(fault.TypeMismatch, "", "the context is nil, and the chart's queries read it")
}

// NoStartState is the error of starting a flat machine that has no initial state.
func NoStartState() error {
	return fault.New(fault.NoStartState, "/initial", "the machine has no initial state: start it at one")
}

// UnknownState is the error of starting a flat machine at a state that it does not declare.
func UnknownState(id string) error {
	return fault.New(fault.UnknownState, "", "the machine has no state %q", id)
}

// UnknownEvent is the error of sending a number that is none of the event constants.
func UnknownEvent(event string) error {
	return fault.New(fault.BadEvent, "", "%s is not an event", event)
}

// BadPayload is the error of sending by name a payload that the event's Go type cannot hold.
func BadPayload(event string, cause error) error {
	return fault.Wrap(cause, fault.TypeMismatch, "", "event %q has an unfit payload", event)
}

// UnknownEffect is the error of dispatching a call that no step made.
func UnknownEffect(effect string) error { return fmt.Errorf("%s is not an effect", effect) }

// HandlerFailed names the effect whose handler failed.
func HandlerFailed(effect string, cause error) error {
	return fmt.Errorf("effect %q: %w", effect, cause)
}

// Overflow is the error of a timer that [Clock.Arm] refused.
func Overflow(transition int) error {
	return fault.New(fault.BadTime, "/transitions/"+strconv.Itoa(transition)+"/after",
		"the timer's deadline or token is out of range")
}

// CheckMicrosteps fails when count is over the caller's limit.
func CheckMicrosteps(count, limit int) error {
	if limit <= 0 {
		limit = chart.DefaultMaxMicrosteps
	}
	if count > limit {
		return unsettled(limit)
	}
	return nil
}

func unsettled(limit int) error {
	return fault.New(fault.MicrostepLimit, "", "the chart did not settle within %d microsteps", limit)
}

// GuardFailed records a guard that failed.
func GuardFailed(pointer string, cause error) *fault.Error {
	return fault.Wrap(cause, fault.GuardFailed, pointer, "the guard failed and counts as false")
}

// EffectFailed records an effect whose `with` failed.
func EffectFailed(pointer string, cause error) *fault.Error {
	return fault.Wrap(cause, fault.EffectFailed, pointer, "the effect is dropped because its argument failed")
}

func number(n float64) string { return value.Float(n).String() }
