package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"iter"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Outcome is what became of an event.
type Outcome string

// The outcomes.
const (
	Pending  Outcome = hosted.Pending
	Accepted Outcome = hosted.Accepted
	Ignored  Outcome = hosted.Ignored  // no transition took it, or the run ended first
	Rejected Outcome = hosted.Rejected // handling it failed; the run went on waiting
)

// Event is an event that a run has received.
type Event struct {
	workflow.Message
	Received time.Time
	Outcome  Outcome
	Reason   string // why it was ignored or rejected
}

var messageShape = value.NewShape("type", "payload", "wait", "visit")

func encodeMessage(message workflow.Message) string {
	var payload, wait, visit value.Value
	if message.Payload.Exists() {
		payload, _ = value.Storable(message.Payload) // it has been admitted
	}
	if message.Wait != "" {
		wait, visit = value.String(message.Wait), value.Int(message.Visit)
	}
	return messageShape.Of(value.String(message.Type), payload, wait, visit).String()
}

func decodeMessage(text string) (message workflow.Message, err error) {
	body, err := value.Parse(text)
	if err != nil {
		return message, fmt.Errorf("the stored event is corrupt: %w", err)
	}
	message.Type, _ = body.Member("type").Text()
	message.Payload = body.Member("payload")
	message.Wait, _ = body.Member("wait").Text()
	message.Visit, _ = body.Member("visit").Int()
	return message, nil
}

func eventOf(stored store.Event, runEnded bool) Event {
	event := Event{Received: time.UnixMilli(stored.Receipt), Outcome: cmp.Or(Outcome(stored.Outcome), Pending), Reason: stored.Reason}
	event.Message, _ = decodeMessage(stored.Body) // the run rejects a corrupt one, and says why
	event.ID = stored.ID
	if event.Outcome == Pending && runEnded {
		event.Outcome, event.Reason = Ignored, hosted.EndedFirst
	}
	return event
}

// Send implements [workflow.Host].
func (e *Engine) Send(ctx context.Context, key workflow.Key, message workflow.Message) error {
	return e.client().send(ctx, key, message)
}

func (c client) send(ctx context.Context, key workflow.Key, message workflow.Message) error {
	// With an id of its own, even an anonymous event can be posted again after a lost answer.
	event := store.Event{ID: cmp.Or(message.ID, rand.Text()), Receipt: now()}
	if err := hosted.CheckEvent(event.ID, message.Event, c.config.MaxPayload); err != nil {
		return err
	}
	run, err := c.get(ctx, key)
	if err != nil {
		return err
	}
	var (
		stored store.Event
		found  bool
	)
	refusal := c.admit(ctx, &run, message)
	event.Body = encodeMessage(message)
	err = c.try(ctx, "sending to", key, func() error {
		if refusal == nil {
			stored, found, err = c.store.Post(ctx, key, event)
		} else if message.ID != "" { // a repetition gets the answer that the first send got
			stored, found, err = c.store.Event(ctx, key, event.ID)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case !found:
		return cmp.Or(refusal, finished(key))
	case stored.Body != event.Body && !sameJSON(stored.Body, event.Body):
		return hosted.OtherEvent(key, event.ID)
	}
	c.changed(&run)
	if message.Confirm {
		return c.confirm(ctx, key, event.ID)
	}
	return nil
}

func sameJSON(a, b string) bool {
	x, errX := value.Parse(a)
	y, errY := value.Parse(b)
	return errX == nil && errY == nil && value.Equal(x, y)
}

func finished(key workflow.Key) error { return hosted.Finished(key) }

// admit says why a run cannot take a message.
func (c client) admit(ctx context.Context, run *store.Run, message workflow.Message) error {
	if run.Ended {
		return finished(run.Key)
	}
	program, err := c.programOf(run)
	if err != nil {
		return err
	}
	if err := program.Admit(message.Event); err != nil || message.Wait == "" && message.Visit == 0 {
		return err
	}
	loaded, err := c.load(ctx, run)
	if err != nil {
		return err
	}
	return stepper.CheckAnswer(loaded, message.Wait, message.Visit)
}

func (c client) confirm(ctx context.Context, key workflow.Key, id string) error {
	return c.await(ctx, key, false, func(run *news) (bool, error) {
		stored, _, err := c.store.Event(ctx, key, id)
		if err != nil {
			return false, fault.Wrap(err, fault.StoreFailed, "", "reading an event of %s failed", hosted.Name(key))
		}
		switch event := eventOf(stored, run.Ended); event.Outcome {
		case Pending:
			if run.Status == workflow.Failed {
				return true, hosted.KeptForRetry(failed(&run.Run))
			}
			return false, nil
		case Accepted:
			return true, nil
		default:
			return true, hosted.NotTaken(key, event.Reason)
		}
	})
}

// Events yields the events that a run has received, in order. It stops after an error.
func (e *Engine) Events(ctx context.Context, key workflow.Key) iter.Seq2[Event, error] {
	const page = 64
	return func(yield func(Event, error) bool) {
		run, err := e.Inspect(ctx, key)
		for after := int64(0); err == nil && after < run.Received; after += page {
			var events []Event
			events, err = run.Events(ctx, after, page)
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Event{}, err)
		}
	}
}
