package workflow

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
)

// Handle refers to a run on a [Host], whose result is R. It holds nothing of the run,
// and is safe for concurrent use.
type Handle[R any] struct {
	host   Host
	key    Key
	decode func(value.Value) (R, error)
}

// Handle refers to the run with this id, which need not exist yet.
func (w *Workflow[I, R]) Handle(host Host, runID string) Handle[R] {
	return Handle[R]{host, Key{w.Name(), runID}, w.codec.Decode}
}

// Start begins a run on host, and returns once that is stored. Starting it again with the same
// input does nothing; another input is an error.
func (w *Workflow[I, R]) Start(ctx context.Context, host Host, runID string, input I) (Handle[R], error) {
	handle := w.Handle(host, runID)
	encoded, err := w.encode(input)
	if err != nil {
		return handle, err
	}
	return handle, host.Start(ctx, handle.key, encoded)
}

// Key names the run.
func (h Handle[R]) Key() Key { return h.key }

// Send stores an event for the run's present or next wait.
func (h Handle[R]) Send(ctx context.Context, event Event, options ...SendOption) error {
	message := Message{Event: event}
	for _, option := range options {
		option(&message)
	}
	return h.host.Send(ctx, h.key, message)
}

// Wait returns the run's result, or [ErrFailed] with the cause, or [ErrCanceled].
// The run goes on if ctx ends first.
func (h Handle[R]) Wait(ctx context.Context) (R, error) {
	result, err := h.host.Wait(ctx, h.key)
	if err != nil {
		var none R
		return none, err
	}
	return h.decode(result)
}

// Settled returns once the run has nothing to do at present: it waits with every event handled,
// has failed or has ended.
func (h Handle[R]) Settled(ctx context.Context) (Info, error) { return h.host.Settled(ctx, h.key) }

// Get says where the run stands.
func (h Handle[R]) Get(ctx context.Context) (Info, error) { return h.host.Get(ctx, h.key) }

// Cancel ends the run for good, and cancels the context of its tasks.
func (h Handle[R]) Cancel(ctx context.Context) error { return h.host.Cancel(ctx, h.key) }
