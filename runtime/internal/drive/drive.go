// Package drive carries out a run's plans in this process: it stores, then calls tasks, and
// feeds their outcomes back. Where time and events come from, and what storing means, is up to the host.
package drive

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Host is a run's surroundings. Only Perform is called concurrently with the other methods.
type Host interface {
	// Open starts or loads the run.
	Open(ctx context.Context) (stepper.Run, error)
	// Feed may give the run a timer or an event, and says whether it did. It must not block.
	// A host that wants a commit in any case marks the plan as changed.
	Feed(ctx context.Context, run stepper.Run) (bool, error)
	// Commit stores the run. If failure is not nil, the drive ends with it afterwards.
	Commit(ctx context.Context, run stepper.Run, failure error) error
	// Report tells of what has been committed. It must not block.
	Report(records []stepper.Record)
	// Perform calls a task.
	Perform(ctx context.Context, call stepper.Call) (value.Value, error)
}

// ErrWithdrawn from Perform leaves a call without an outcome for a later driver, and drains this one.
var ErrWithdrawn = errors.New("the call was withdrawn")

// Settings describe a host.
type Settings struct {
	Stored  bool // Open and Commit may block
	Tracing bool
	// Clock, if set, makes the host a live one. It has claimed the run before Open, its time passes
	// while tasks run, and it commits every failure.
	Clock func() float64
}

// Driver drives one run, once.
type Driver struct {
	Settings
	ctx  context.Context
	host Host
	crew crew.Crew[job]
	run  stepper.Run

	drained atomic.Bool // no more calls are started

	claimed bool // this driver has committed, and so fenced off any other
	storing bool // an Open or Commit has the run, and outcomes have to wait
	poked   bool // the host had news meanwhile
	waiting []outcome
	running map[stepper.CallID]context.CancelCauseFunc // the calls that can be canceled
	calls   int                                        // all that are under way
	err     error
	unsure  bool // the run in memory may not be what is stored
}

type job struct {
	kind  jobKind
	ctx   context.Context
	call  stepper.Call
	began time.Time

	failure error // for a commit
}

type jobKind uint8

const (
	taskJob jobKind = iota
	openJob
	commitJob
)

type outcome struct {
	call   stepper.CallID
	result value.Value
	err    error
	took   time.Duration
}

// Drive returns when the run is done, waits or fails, or at once when ctx ends. The run that it
// returns is as it was last committed, or nil if that is not known.
func (d *Driver) Drive(ctx context.Context, host Host, settings Settings) (stepper.Run, error) {
	d.ctx, d.host, d.Settings, d.claimed = ctx, host, settings, settings.Clock != nil
	d.crew.Run(ctx, d)
	for _, cancel := range d.running {
		cancel(d.err)
	}
	if d.storing || d.unsure {
		return nil, d.err
	}
	return d.run, d.err
}

// Poke makes the driver ask its host for timers and events again. Any goroutine may call it,
// at any time, but not from Feed or Report.
func (d *Driver) Poke() {
	d.crew.Locked(func() {
		if d.storing || d.run == nil {
			d.poked = true
			return
		}
		d.tick()
		d.advance()
	})
}

// Drain lets the calls that are under way finish and be committed, and starts no others.
// Any goroutine may call it, and it does not block.
func (d *Driver) Drain() { d.drained.Store(true) }

// tick moves a live run's clock. That alone is not worth a commit.
func (d *Driver) tick() {
	if d.Clock != nil {
		plan := d.run.Plan()
		changed := plan.Changed
		d.err = d.run.SetTime(max(d.Clock(), d.run.Position().Time))
		plan.Changed = changed
	}
}

// Begin implements [crew.Work].
func (d *Driver) Begin() {
	if d.ctx.Err() != nil {
		d.Abort()
		return
	}
	d.store(openJob)
}

// Abort implements [crew.Work].
func (d *Driver) Abort() {
	d.err = graph.Canceled(d.ctx)
	d.crew.Finish()
}

// store opens or commits the run, as a job if that may block.
func (d *Driver) store(kind jobKind) {
	d.storing = true
	if d.Stored {
		d.crew.Start(job{kind: kind, failure: d.err})
		return
	}
	_, err := d.Do(job{kind: kind, failure: d.err})
	d.stored(kind, err)
}

// Do implements [crew.Work].
func (d *Driver) Do(j job) (_ value.Value, err error) {
	switch j.kind {
	case openJob:
		d.run, err = d.host.Open(d.ctx)
	case commitJob:
		err = d.host.Commit(d.ctx, d.run, j.failure)
	case taskJob:
		if err = j.ctx.Err(); err == nil {
			return d.host.Perform(j.ctx, j.call)
		}
	}
	return value.Value{}, err
}

// Settle implements [crew.Work].
func (d *Driver) Settle(j job, result value.Value, err error) {
	if j.kind != taskJob {
		d.stored(j.kind, err)
		return
	}
	if d.ctx.Err() != nil {
		d.Abort()
		return
	}
	if j.call.Cancelable && !d.end(j.call.ID, nil) {
		return
	}
	d.calls--
	if err == ErrWithdrawn { //nolint:errorlint // a task's own error may wrap it
		if d.Drain(); d.calls == 0 && !d.storing {
			d.crew.Finish()
		}
		return
	}
	settled := outcome{call: j.call.ID, result: result, err: err}
	if d.Tracing {
		settled.took = time.Since(j.began)
	}
	if d.storing {
		d.waiting = append(d.waiting, settled)
		return
	}
	d.tick()
	d.run.Settle(settled.call, settled.result, settled.err, settled.took)
	d.advance()
}

// end cancels the context of a call, and reports whether it was still under way.
func (d *Driver) end(call stepper.CallID, cause error) bool {
	cancel, ok := d.running[call]
	if ok {
		cancel(cause)
		delete(d.running, call)
	}
	return ok
}

func (d *Driver) stored(kind jobKind, err error) {
	d.storing, d.unsure = false, err != nil
	if _, panicked := errors.AsType[*crew.PanicError](err); panicked {
		err = fault.Wrap(err, fault.StoreFailed, "", "the store failed")
	}
	switch {
	case d.ctx.Err() != nil:
		d.Abort()
	case err != nil:
		d.err = err
		d.crew.Finish()
	case kind == openJob:
		d.run.Plan().Tracing = d.Tracing
		d.tick()
		d.advance()
	default:
		d.claimed = true
		d.carryOut()
	}
}

// advance takes the run as far as it goes, and commits that.
func (d *Driver) advance() {
	plan := d.run.Plan()
	d.poked = false
	for fed := true; fed && d.err == nil; {
		if d.err = d.run.Advance(d.ctx); d.err != nil {
			break
		}
		if fed, d.err = d.host.Feed(d.ctx, d.run); fed && d.ctx.Err() != nil {
			break
		}
	}
	switch {
	case d.ctx.Err() != nil:
		d.unsure = d.Stored
		d.Abort()
	case plan.Changed, !d.claimed && len(plan.Calls) > 0, d.err != nil && d.Clock != nil:
		d.store(commitJob)
	default:
		d.carryOut()
	}
}

// carryOut does the part of the plan that follows its commit.
func (d *Driver) carryOut() {
	plan := d.run.Plan()
	if len(plan.Records) > 0 {
		d.host.Report(plan.Records)
	}
	if d.err != nil {
		d.crew.Finish()
		return
	}
	for _, call := range plan.Cancel {
		if d.end(call, nil) {
			d.calls--
		}
	}
	for i := 0; i < len(plan.Calls) && !d.drained.Load(); i++ {
		d.start(&plan.Calls[i])
	}
	plan.Reset()
	switch {
	case len(d.waiting) > 0, d.poked && (d.calls > 0 || !d.drained.Load()):
		d.tick()
		for _, settled := range d.waiting {
			d.run.Settle(settled.call, settled.result, settled.err, settled.took)
		}
		d.waiting = d.waiting[:0]
		d.advance()
	case d.calls == 0:
		d.crew.Finish()
	}
}

func (d *Driver) start(call *stepper.Call) {
	j := job{ctx: d.ctx, call: *call}
	if d.Tracing {
		j.began = time.Now()
	}
	if call.Cancelable {
		if d.running == nil {
			d.running = map[stepper.CallID]context.CancelCauseFunc{}
		}
		j.ctx, d.running[call.ID] = context.WithCancelCause(d.ctx)
	}
	d.calls++
	d.crew.Start(j)
}
