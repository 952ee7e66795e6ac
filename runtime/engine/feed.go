package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// hear notes that a run has at least this many events.
func (w *worker) hear(received int64) (news bool) {
	for {
		known := w.received.Load()
		if received <= known || w.received.CompareAndSwap(known, received) {
			return received > known
		}
	}
}

// fetch fills an empty inbox.
func (w *worker) fetch(ctx context.Context) (err error) {
	const page = 32
	if len(w.inbox) > 0 || w.received.Load() <= w.record.Handled {
		return nil
	}
	err = w.persist(ctx, func(ctx context.Context) error {
		w.inbox, err = w.engine.store.Events(ctx, w.record.ID, w.record.Handled, page)
		return err
	})
	complete := len(w.inbox) > 0 && w.inbox[len(w.inbox)-1].Number == w.record.Handled+int64(len(w.inbox))
	if err == nil && !complete {
		return corrupt(&w.record, errors.New("events are missing"))
	}
	return err
}

// timerIsDue goes by the run's last write and not by the clock, since only the events
// from before that write are known.
func (w *worker) timerIsDue(position stepper.Position) bool {
	return position.HasTimer && (position.Deadline < float64(w.record.Updated) || position.Deadline <= position.Armed)
}

// Feed implements [drive.Host]. An event counts from its receipt or the wait's entry, whichever is later.
func (w *worker) Feed(ctx context.Context, run stepper.Run) (bool, error) {
	if w.resting {
		return false, nil
	}
	position, plan := run.Position(), run.Plan()
	hasEvent := position.Listening && len(w.inbox) > 0
	unread := position.Listening && !hasEvent && w.received.Load() > w.record.Handled
	switch {
	case hasEvent && (!position.HasTimer || max(float64(w.inbox[0].Receipt), position.Armed) < position.Deadline):
		return true, w.deliver(ctx, run)
	case hasEvent, w.timerIsDue(position) && !unread:
		w.history.addRecords(plan)
		w.history.add(Entry{Type: TimerFired, State: position.State, Visit: position.Visit})
		w.note(ctx, drive.Fired(position, clock()))
		return true, run.Fire()
	case position.Status != workflow.Running, unread, len(w.verdicts) > 0, position.HasTimer && position.Deadline < clock():
		plan.Changed = true
	case position.HasTimer:
		w.setAlarm(time.Duration(min(position.Deadline+1-clock(), 1e9)) * time.Millisecond)
	}
	return false, nil
}

// setAlarm serves a timer that runs while tasks do.
func (w *worker) setAlarm(delay time.Duration) {
	if w.alarm == nil {
		w.alarm = time.AfterFunc(delay, w.driver.Poke)
		return
	}
	w.alarm.Reset(delay)
}

// deliver hands over the first event of the inbox. One that the run cannot handle is rejected,
// so that it blocks neither later events nor the timer. But one that no longer fits its Go type
// is the code's fault: it fails the run, and stays for the retry.
func (w *worker) deliver(ctx context.Context, run stepper.Run) error {
	stored, position := w.inbox[0], run.Position()
	w.history.addRecords(run.Plan())
	outcome := Ignored
	message, err := decodeMessage(stored.Body)
	if err == nil {
		err = w.program.Admit(message.Event)
	}
	why := "no transition of " + position.State + " takes it"
	switch {
	case message.Wait != "" && (message.Wait != position.State || message.Visit != position.Visit):
		err = nil
		why = fmt.Sprintf("it answers visit %d to %s, and met visit %d to %s", message.Visit, message.Wait, position.Visit, position.State)
	case errors.Is(err, fault.TypeMismatch):
		return err
	case err == nil:
		var accepted bool
		if accepted, err = run.Deliver(ctx, message.Event); accepted {
			outcome, why = Accepted, ""
		}
	}
	if err != nil {
		outcome, why = Rejected, err.Error()
	}
	w.inbox, w.record.Handled = w.inbox[1:], stored.Number
	w.verdicts = append(w.verdicts, store.Verdict{Number: stored.Number, Outcome: string(outcome), Reason: reason(why)})
	w.history.add(Entry{Type: EventHandled, State: position.State, Visit: position.Visit, Detail: message.Type + ": " + string(outcome)})
	w.note(ctx, stepper.Notice{Type: stepper.EventHandled, State: position.State, Outcome: string(outcome)})
	if err != nil {
		return run.SetTime(position.Time) // it is at rest again
	}
	return nil
}
