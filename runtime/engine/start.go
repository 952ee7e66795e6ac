package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Start implements [workflow.Host].
func (e *Engine) Start(ctx context.Context, key workflow.Key, input value.Value) error {
	return e.client().start(ctx, key, input)
}

func (c client) start(ctx context.Context, key workflow.Key, input value.Value) error {
	program, err := c.registry.Current(key.Workflow)
	if err != nil {
		return err
	}
	if input, err = hosted.Input(program, input, c.config.MaxPayload); err != nil {
		return err
	}
	run, err := program.Start(key.RunID, input, clock())
	if err != nil {
		return err
	}
	w := c.newborn(key, program, run, Started)
	// The first write holds the first activation too. An error comes again to whoever claims the run.
	run.Plan().Tracing = true
	sound := run.Advance(ctx) == nil
	if sound && run.Position().Status != workflow.Running {
		w.resting = true
	} else if sound && !c.inTx && c.scheduler.reserveNew() {
		defer c.scheduler.release(1)
		w.record.Owner, w.record.Due = w.record.Incarnation, c.scheduler.leaseEnd()
	}
	stored, err := c.create(ctx, w, run)
	if err == nil && stored.InputHash != w.record.InputHash {
		return hosted.OtherInput(key)
	}
	return err
}

// Import adds a run from its portable snapshot, on the registered revision that the snapshot is of.
// It counts as a new run: its tasks get new idempotency keys.
func (e *Engine) Import(ctx context.Context, workflowName string, snapshot value.Value) (workflow.Key, error) {
	key := workflow.Key{Workflow: workflowName}
	key.RunID, _ = snapshot.Member("runId").Text()
	program, run, err := e.importer(key, snapshot)
	if err != nil {
		return key, err
	}
	if err := stepper.CheckPayload("the input", run.Input(), e.config.MaxPayload); err != nil {
		return key, err
	}
	w, status := e.newborn(key, program, run, Imported), run.Position().Status
	w.resting = status == workflow.Waiting || status == workflow.Done
	stored, err := e.client().create(ctx, w, run)
	if err == nil && stored.Incarnation != w.record.Incarnation {
		err = fault.New(fault.Conflict, "", "%s exists already", hosted.Name(key))
	}
	return key, err
}

// importer finds the revision that takes a snapshot.
func (e *Engine) importer(key workflow.Key, snapshot value.Value) (*stepper.Deployment, stepper.Run, error) {
	refusal := workflow.ErrUnknownRevision
	for _, program := range e.registry.All {
		if program.Info().Name != key.Workflow {
			continue
		}
		run, err := program.Import(key.RunID, snapshot, value.Value{})
		if !errors.Is(err, fault.IdentityChanged) {
			return program, run, err
		}
		refusal = fmt.Errorf("%w; %q says %w", refusal, program.Info().Label, err)
	}
	return nil, nil, fault.Wrap(refusal, fault.IdentityChanged, "", "%s cannot be imported", hosted.Name(key))
}

// newborn returns the worker of a run that is not stored yet, and is due at once.
func (e *Engine) newborn(key workflow.Key, program *stepper.Deployment, run stepper.Run, how EntryType) *worker {
	at, position := now(), run.Position()
	w := newWorker(e, program, store.Run{
		Key: key, Incarnation: rand.Text(), Revision: program.Info().Revision, InputHash: hosted.InputHash(run.Input()), Created: at,
		Standing: store.Standing{Status: workflow.Running, Updated: at, Due: at},
	})
	w.history.add(Entry{Type: how, State: position.State, Visit: position.Visit})
	return w
}

// create stores a new run and sets it going. It returns the run that has the key, which may be an older one.
func (c client) create(ctx context.Context, w *worker, run stepper.Run) (stored store.Run, err error) {
	edits, err := w.advance(run, now())
	if err != nil {
		return stored, err
	}
	if w.resting {
		w.rest(run)
	}
	first := store.Entry{Generation: w.record.Generation, Edits: edits, History: w.history.take()}
	began := time.Now()
	err = c.try(ctx, "starting", w.record.Key, func() error {
		stored, err = c.store.Create(ctx, w.record, first)
		return err
	})
	if err != nil || stored.Incarnation != w.record.Incarnation {
		return stored, err
	}
	w.note(ctx, stepper.Notice{Type: stepper.RunStarted, State: stored.State})
	w.note(ctx, stepper.Notice{Type: stepper.Committed, State: stored.State, Duration: time.Since(began)})
	w.notifyWrite(ctx)
	switch {
	case c.inTx:
	case stored.Owner == w.record.Incarnation:
		w.record.ID, w.run, run.Plan().Changed = stored.ID, run, false
		c.scheduler.launch(w)
	default:
		c.scheduler.expect(stored.Due)
	}
	return stored, nil
}
