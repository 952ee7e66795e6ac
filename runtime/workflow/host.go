package workflow

import (
	"context"
	"errors"
	"time"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// What a [Host] answers, for errors.Is.
var (
	ErrUnknownRun      = errors.New("no such run")
	ErrUnknownRevision = errors.New("its revision is not registered")
	ErrFinished        = errors.New("the run has finished")
	ErrFailed          = errors.New("the run failed")
	ErrCanceled        = errors.New("the run was canceled")
	ErrLate            = stepper.ErrLate
	ErrIgnored         = errors.New("the event was ignored")
)

// Host keeps runs going by itself, as the engine does. Applications use it through a [Handle].
type Host interface {
	// Start begins a run of the workflow's current revision on a canonical input.
	// If the run exists with the same input, it does nothing.
	Start(ctx context.Context, key Key, input value.Value) error
	// Send returns once the message is stored or, if it asks for that, handled.
	Send(ctx context.Context, key Key, message Message) error
	// Wait returns the result of a run, once it has one.
	Wait(ctx context.Context, key Key) (value.Value, error)
	// Settled returns once the run has nothing to do at present: it waits, has failed or has ended.
	Settled(ctx context.Context, key Key) (Info, error)
	Get(ctx context.Context, key Key) (Info, error)
	Cancel(ctx context.Context, key Key) error
}

// Info says where a run on a [Host] stands.
type Info struct {
	Key
	Revision string
	Status   Status
	State    string // the id of the active state
	Visit    int64  // to that state, from 1
	Ended    bool   // it is done, canceled, or has failed for good
	Err      error  // why it failed

	Deadline         time.Time // of its next timer, or zero
	Created, Updated time.Time
}

// Message is an event with the sender's options.
type Message struct {
	Event
	ID      string // see [EventID]
	Wait    string // see [Answering]
	Visit   int64
	Confirm bool
}

// SendOption sets up one event.
type SendOption func(*Message)

// EventID makes a send safe to repeat: a run keeps only the first event with this id.
func EventID(id string) SendOption { return func(m *Message) { m.ID = id } }

// Answering names the wait, and the visit to it, that an event answers. No other wait takes it,
// and once the run has left that one the send fails with [ErrLate].
func Answering(wait string, visit int64) SendOption {
	return func(m *Message) { m.Wait, m.Visit = wait, visit }
}

// Confirm makes a send wait until the run has handled the event, and fail with [ErrIgnored]
// if no transition took it.
func Confirm() SendOption { return func(m *Message) { m.Confirm = true } }
