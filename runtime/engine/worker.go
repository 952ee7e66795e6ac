package engine

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// worker holds a run from its claim until it waits, ends or fails. It is the run's [drive.Host].
type worker struct {
	engine  *Engine
	program *stepper.Deployment
	origin  stepper.Origin
	driver  drive.Driver
	cancel  context.CancelCauseFunc

	lease      store.Lease
	leaseUntil int64        // the scheduler's to change
	received   atomic.Int64 // the number of the last event that is known to be stored

	// Only the driver's calls touch the rest.
	ledger
	run      stepper.Run // set before Open if it was started here, and need not be loaded
	inbox    []store.Event
	verdicts []store.Verdict
	notices  []stepper.Notice
	alarm    *time.Timer
	resting  bool // its last commit gave the run up
}

func newWorker(e *Engine, program *stepper.Deployment, record store.Run) *worker {
	w := &worker{engine: e, program: program}
	w.record, w.origin = record, originOf(&record)
	w.received.Store(record.Received)
	return w
}

func (w *worker) key() workflow.Key {
	return workflow.Key{Workflow: w.origin.Workflow, RunID: w.origin.RunID}
}

// work drives the run, and reports whether it may still hold the lease.
func (w *worker) work(ctx context.Context) (holding bool) {
	run, err := w.driver.Drive(ctx, w, drive.Settings{Stored: true, Tracing: true, Clock: clock})
	if w.alarm != nil {
		w.alarm.Stop()
	}
	if err == nil && w.resting && w.record.Status == workflow.Waiting {
		w.engine.shelf.put(&w.ledger, run)
	}
	// A run that cannot be loaded or stored fails with the data that it last had.
	if err != nil && ctx.Err() == nil && !w.resting {
		w.record.Generation++
		w.record.Updated = max(w.record.Updated, now())
		w.record.Handled, w.verdicts = w.record.Handled-int64(len(w.verdicts)), nil
		w.history.take() // it tells of what is now undone
		w.notices = nil
		w.failWith(ctx, err, false)
		_ = w.write(ctx, "") // it fails only once ctx has ended
	}
	if ctx.Err() != nil {
		return !errors.Is(context.Cause(ctx), store.ErrFenced)
	}
	return !w.resting
}

// persist repeats a call of the store until it succeeds, so that work in hand outlasts an outage.
func (w *worker) persist(ctx context.Context, call func(context.Context) error) error {
	for delay := 10 * time.Millisecond; ; delay = min(2*delay, time.Second) {
		err := call(ctx)
		if errors.Is(err, store.ErrFenced) {
			w.cancel(err)
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		w.engine.scheduler.trouble(err)
		if err := drive.Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

// Open implements [drive.Host].
func (w *worker) Open(ctx context.Context) (_ stepper.Run, err error) {
	if w.run != nil {
		return w.run, nil
	}
	if kept, ok := w.engine.shelf.take(&w.record); ok {
		w.run, w.journal = kept.run, kept.journal
		return w.run, w.fetch(ctx)
	}
	var entries []store.Entry
	err = w.persist(ctx, func(ctx context.Context) error {
		entries, err = w.engine.store.Journal(ctx, w.record.ID, w.record.Base, w.record.Generation)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		w.journal.length += int64(len(entry.Edits))
	}
	if w.run, err = resume(w.program, &w.record, entries); err != nil {
		return nil, err
	}
	return w.run, w.fetch(ctx)
}

// Commit implements [drive.Host].
func (w *worker) Commit(ctx context.Context, run stepper.Run, failure error) error {
	edits, err := w.advance(run, now())
	if err != nil {
		return err
	}
	position := run.Position()
	hasNews := w.received.Load() > w.record.Handled || w.timerIsDue(position)
	switch {
	case failure != nil:
		w.failWith(ctx, failure, position.Status == workflow.Failed)
	case position.Status == workflow.Done, position.Status == workflow.Waiting && !hasNews:
		w.rest(run)
	}
	if err := w.write(ctx, edits); err != nil || w.resting {
		return err
	}
	if err := w.fetch(ctx); err != nil {
		return err
	}
	if position.Listening || position.HasTimer {
		w.driver.Poke()
	}
	return nil
}

func (w *worker) failWith(ctx context.Context, failure error, forGood bool) {
	w.fail(failure, forGood)
	coded, ok := errors.AsType[*fault.Error](failure)
	if !ok {
		coded = &fault.Error{}
	}
	// The text of a task's error may quote the run's data.
	w.engine.log(ctx, slog.LevelWarn, "a run failed", w.origin, w.record.State,
		slog.String("node", coded.Node), slog.String("code", string(coded.Code)), slog.Bool("retryable", !forGood))
}

// write commits the record as it stands.
func (w *worker) write(ctx context.Context, edits string) error {
	change := store.Change{Lease: w.lease, Standing: w.record.Standing, Edits: edits, History: w.history.take(), Verdicts: w.verdicts}
	w.verdicts = nil
	began := time.Now()
	err := w.persist(ctx, func(ctx context.Context) error {
		received, err := w.engine.store.Commit(ctx, change)
		w.hear(received)
		return err
	})
	if err != nil {
		return err
	}
	w.note(ctx, stepper.Notice{Type: stepper.Committed, State: change.State, Duration: time.Since(began)})
	w.notifyWrite(ctx)
	if w.resting = change.Status != workflow.Running; change.Status == workflow.Waiting {
		if w.received.Load() > change.Handled {
			change.Due = change.Updated
		}
		w.engine.scheduler.expect(change.Due)
	}
	if w.resting || len(change.Verdicts) > 0 {
		w.record.Received = w.received.Load()
		w.engine.waiters.tell(news{w.record, w.result})
	}
	return nil
}

// Report implements [drive.Host].
func (w *worker) Report([]stepper.Record) {
	w.history.addRecords(w.run.Plan())
	w.history.taken = 0
}

// Perform implements [drive.Host].
func (w *worker) Perform(ctx context.Context, call stepper.Call) (value.Value, error) {
	result, err := drive.Perform(ctx, w.program, &w.origin, call, w)
	if err == nil {
		err = stepper.CheckPayload("the task's result", result, w.engine.config.MaxPayload)
	}
	return result, err
}

// Pause implements [drive.Pauser].
func (w *worker) Pause(ctx context.Context, failed stepper.Attempt, cause error, delay time.Duration) error {
	w.history.add(Entry{Type: AttemptFailed, State: failed.State, Visit: failed.Visit, Node: failed.Node, Detail: hosted.Reason(cause.Error())})
	w.engine.log(ctx, slog.LevelInfo, "a task will be retried", w.origin, failed.State,
		slog.String("node", failed.Node), slog.Int("attempt", failed.Number), slog.Duration("delay", delay))
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-w.engine.scheduler.draining:
		return drive.ErrWithdrawn
	}
}
