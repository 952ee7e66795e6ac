package engine

import (
	"context"
	"errors"
	"time"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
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

// Feed implements [drive.Host].
func (w *worker) Feed(ctx context.Context, run stepper.Run) (bool, error) {
	if w.resting {
		return false, nil
	}
	position, plan := run.Position(), run.Plan()
	hasEvent := position.Listening && len(w.inbox) > 0
	unread := position.Listening && !hasEvent && w.received.Load() > w.record.Handled
	switch {
	case hasEvent && hosted.BeatsTimer(w.inbox[0].Receipt, position):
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

// deliver hands over the first event of the inbox, and rejects a corrupt one.
func (w *worker) deliver(ctx context.Context, run stepper.Run) error {
	stored, position := w.inbox[0], run.Position()
	w.history.addRecords(run.Plan())
	var verdict hosted.Verdict
	message, err := decodeMessage(stored.Body)
	if err != nil {
		verdict = hosted.Verdict{Outcome: hosted.Rejected, Reason: hosted.Reason(err.Error())}
	} else if verdict, err = hosted.Deliver(ctx, w.program, run, message); err != nil {
		return err
	}
	w.inbox, w.record.Handled = w.inbox[1:], stored.Number
	w.verdicts = append(w.verdicts, store.Verdict{Number: stored.Number, Outcome: verdict.Outcome, Reason: hosted.Reason(verdict.Reason)})
	w.history.add(Entry{Type: EventHandled, State: position.State, Visit: position.Visit, Detail: message.Type + ": " + verdict.Outcome})
	w.note(ctx, stepper.Notice{Type: stepper.EventHandled, State: position.State, Outcome: verdict.Outcome})
	return nil
}
