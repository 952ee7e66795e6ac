package workflow

import (
	"context"
	"errors"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	errNoRunID          = errors.New("a run needs an id")
	errStoreAndSnapshot = errors.New("a workflow with a store cannot resume from a snapshot; save the snapshot in the store")
)

// call is one call of Run or Resume. It is the [drive.Host] of its run.
type call struct {
	*runner
	id    string
	input value.Value // absent for Resume

	now       float64
	timed     bool
	event     Event
	hasEvent  bool // until it is delivered
	snapshot  value.Value
	expected  int64
	expecting bool
	observer  func(Trace)

	origin     stepper.Origin
	driver     drive.Driver
	generation int64
	accepted   bool
	wasEnded   bool
	notices    []stepper.Notice // for the program's observer
}

func (r *runner) call(ctx context.Context, runID string, input value.Value, options []RunOption) (Progress, error) {
	c := &call{runner: r, id: runID, input: input, origin: stepper.Origin{Workflow: r.Name(), RunID: runID}}
	for _, option := range options {
		option(c)
	}
	if err := c.check(); err != nil {
		return Progress{}, err
	}
	if !r.claim(runID) {
		return Progress{}, fault.New(fault.Conflict, "", "run %q is busy with another call", runID)
	}
	defer r.release(runID)

	run, err := c.driver.Drive(ctx, c, drive.Settings{Stored: r.store != nil, Tracing: c.observer != nil})
	if run == nil {
		return Progress{}, err
	}
	position := run.Position()
	if r.program.Observer != nil {
		c.noteEnd(ctx, position, err)
		c.notify(ctx)
	}
	if err == nil {
		settled := stepper.Record{Type: stepper.RecordType(position.Status)}
		settled.State, settled.Visit = position.State, position.Visit
		c.trace(settled)
	}
	return Progress{position.Status, position.State, c.generation, c.accepted, run}, err
}

func (c *call) check() error {
	switch {
	case c.err != nil:
		return c.err
	case strings.TrimSpace(c.id) == "":
		return errNoRunID
	case c.store != nil && c.snapshot.Exists():
		return errStoreAndSnapshot
	case c.hasEvent:
		return c.program.Admit(c.event)
	}
	return nil
}

func (r *runner) claim(runID string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, busy := r.busy[runID]
	r.busy[runID] = struct{}{}
	return !busy
}

func (r *runner) release(runID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.busy, runID)
}

func (c *call) key() Key { return Key{c.origin.Workflow, c.id} }

// Open implements [drive.Host].
func (c *call) Open(ctx context.Context) (stepper.Run, error) {
	if c.store != nil {
		var err error
		if c.snapshot, err = c.store.Load(ctx, c.key()); err != nil {
			return nil, fault.Wrap(err, fault.StoreFailed, "", "loading run %q failed", c.id)
		}
	}
	run, err := c.open()
	if err != nil {
		return nil, err
	}
	if c.expecting && c.expected != c.generation {
		return nil, fault.New(fault.Conflict, "", "run %q is at generation %d, not %d", c.id, c.generation, c.expected)
	}
	// At a wait the time moves on only as timers fire, and at the end not at all. It never moves back.
	position := run.Position()
	if c.timed && (position.Status == Running || c.now < position.Time) {
		err = run.SetTime(c.now)
	}
	if c.generation == 0 {
		c.note(stepper.Notice{Type: stepper.RunStarted, State: position.State})
	} else {
		c.wasEnded = position.Status == Done || position.Status == Failed
	}
	return run, err
}

func (c *call) open() (stepper.Run, error) {
	switch {
	case c.snapshot.Exists() && !c.snapshot.IsNull():
		c.generation = generation(c.snapshot)
		return c.program.Import(c.id, c.snapshot, c.input)
	case c.input.Exists():
		return c.program.Start(c.id, c.input, c.now)
	}
	return nil, fault.Wrap(ErrUnknownRun, fault.BadRun, "", "run %q cannot be resumed", c.id)
}

// Feed implements [drive.Host]: a timer that is due comes before the event.
func (c *call) Feed(ctx context.Context, run stepper.Run) (bool, error) {
	position := run.Position()
	if position.Status != Waiting {
		return false, nil
	}
	now := position.Time
	if c.timed {
		now = c.now
	}
	if position.HasTimer && position.Deadline <= now {
		c.note(drive.Fired(position, now))
		return true, run.Fire()
	}
	deliver := c.hasEvent && position.Listening
	if c.timed || !deliver {
		if err := run.SetTime(now); err != nil || !deliver {
			return false, err
		}
	}
	var err error
	c.hasEvent = false
	c.accepted, err = run.Deliver(ctx, c.event)
	c.noteEvent(position.State, err)
	return true, err
}

// Commit implements [drive.Host].
func (c *call) Commit(ctx context.Context, run stepper.Run, _ error) error {
	if c.program.Observer != nil {
		return c.observeCommit(ctx, run)
	}
	return c.commit(ctx, run)
}

func (c *call) commit(ctx context.Context, run stepper.Run) error {
	if c.store != nil {
		switch saved, err := c.store.Save(ctx, c.key(), run.Export(c.generation+1), c.generation); {
		case err != nil:
			return fault.Wrap(err, fault.StoreFailed, "", "saving run %q failed", c.id)
		case !saved:
			return fault.New(fault.Conflict, "", "run %q has been changed by another call", c.id)
		}
	}
	c.generation++
	return nil
}

// Report implements [drive.Host].
func (c *call) Report(records []stepper.Record) {
	for _, record := range records {
		c.trace(record)
	}
}

func (c *call) trace(record stepper.Record) {
	if c.observer != nil {
		info := c.program.Info()
		crew.Observe(c.observer, Trace{record, c.id, info.Label, info.Fingerprints, c.generation})
	}
}

// Perform implements [drive.Host].
func (c *call) Perform(ctx context.Context, call stepper.Call) (value.Value, error) {
	return drive.Perform(ctx, &c.program, &c.origin, call, nil)
}
