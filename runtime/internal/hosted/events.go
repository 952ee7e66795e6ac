package hosted

import (
	"context"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// What becomes of an event.
const (
	Pending  = "pending"
	Accepted = "accepted"
	Ignored  = "ignored"
	Rejected = "rejected"
)

// EndedFirst is why an event that was pending at the run's end is ignored.
const EndedFirst = "the run ended first"

// Verdict is what became of an event, and why unless it was accepted.
type Verdict struct{ Outcome, Reason string }

// CheckEvent says why an event cannot be stored under an id.
func CheckEvent(id string, event stepper.Event, maxPayload int) error {
	return errors.Join(storable.CheckName("an event's id", id),
		stepper.CheckPayload("an event's type", value.String(event.Type), 64<<10),
		stepper.CheckPayload("the payload", event.Payload, maxPayload))
}

// OtherEvent refuses an event whose id another one has.
func OtherEvent(key workflow.Key, id string) error {
	return fault.New(fault.Conflict, "", "%s has another event with the id %q", Name(key), id)
}

// NotTaken is the error of a confirmed send whose event was ignored or rejected.
func NotTaken(key workflow.Key, reason string) error {
	return fmt.Errorf("%s: %w: %s", Name(key), workflow.ErrIgnored, reason)
}

// KeptForRetry is the error of a confirmed send to a run that has failed before it took the event.
func KeptForRetry(failed error) error {
	return fmt.Errorf("the event is kept for a retry of %w", failed)
}

// BeatsTimer reports whether a run takes an event before its timer. The event counts from its receipt
// or the wait's entry, whichever is later.
func BeatsTimer(receipt int64, position stepper.Position) bool {
	return !position.HasTimer || max(float64(receipt), position.Armed) < position.Deadline
}

// Deliver hands a message to a run that is listening. One that the run cannot handle is rejected,
// so that it blocks neither later events nor the timer. But one that no longer fits its Go type
// is the code's fault: that error fails the run, and the message stays for the retry.
func Deliver(ctx context.Context, program stepper.Program, run stepper.Run, message workflow.Message) (Verdict, error) {
	position := run.Position()
	if message.Wait != "" && (message.Wait != position.State || message.Visit != position.Visit) {
		return Verdict{Ignored, fmt.Sprintf("it answers visit %d to %s, and met visit %d to %s",
			message.Visit, message.Wait, position.Visit, position.State)}, nil
	}
	err := program.Admit(message.Event)
	if errors.Is(err, fault.TypeMismatch) {
		return Verdict{}, err
	}
	var accepted bool
	if err == nil {
		accepted, err = run.Deliver(ctx, message.Event)
	}
	switch {
	case err != nil:
		return Verdict{Rejected, Reason(err.Error())}, run.SetTime(position.Time) // it is at rest again
	case accepted:
		return Verdict{Outcome: Accepted}, nil
	}
	return Verdict{Ignored, Reason("no transition of " + position.State + " takes it")}, nil
}
