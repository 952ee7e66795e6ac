package temporal

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"go.temporal.io/sdk/converter"
	sdkerrors "go.temporal.io/sdk/temporal"
	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// execution drives a run for the length of one Temporal history. All that it does follows from that history.
type execution struct {
	beginning
	ctx     sdk.Context
	program *stepper.Deployment
	signals sdk.ReceiveChannel

	run     stepper.Run // nil if it could not be loaded
	loaded  value.Value // the state that it was resumed from
	inbox   inbox
	calls   calls
	alarm   alarm
	now     int64
	stopped *standing

	// unsaved is set while a DAG holds results that are no checkpoints, and so no part of the run's state.
	unsaved bool
	// postponed is when to try again to carry over a state that was too large.
	postponed extent
}

func execute(ctx sdk.Context, program *stepper.Deployment, argument converter.RawValue) (converter.RawValue, error) {
	e := &execution{ctx: ctx, program: program, signals: sdk.GetSignalChannel(ctx, eventSignal), now: sdk.Now(ctx).UnixMilli()}
	err := errors.Join(
		sdk.SetQueryHandler(ctx, statusQuery, func() (converter.RawValue, error) { return pack(e.standing()) }),
		sdk.SetQueryHandler(ctx, eventQuery, func(id string) (converter.RawValue, error) { return pack(e.inbox.find(id)) }))
	if err == nil {
		err = unwatched(ctx, func() error { return e.open(argument) })
	}
	if err == nil {
		err = e.drive()
	}
	if sdk.IsContinueAsNewError(err) {
		return converter.RawValue{}, err
	}
	return e.stop(err)
}

func (e *execution) open(argument converter.RawValue) (err error) {
	e.inbox.reindex()
	if e.beginning, err = unpack[beginning](argument); err != nil {
		return err
	}
	if e.Incarnation == "" || e.Concurrency < 1 {
		return fault.New(fault.BadRun, "", "only a temporal.Host can start this workflow")
	}
	if e.Carried == nil {
		e.Created = sdk.GetInfo(e.ctx).WorkflowStartTime.UnixMilli()
		e.run, err = machine.StartSeeded(e.program.Program, e.RunID, e.Input, float64(e.Created), e.Seed)
		e.notify(stepper.Notice{Type: stepper.RunStarted, State: e.standing().State})
	} else {
		err = e.resume()
	}
	if err != nil {
		e.run = nil
		return err
	}
	return e.run.Advance(context.Background())
}

func (e *execution) resume() error {
	carried, err := decompress(e.Carried)
	if err != nil {
		return err
	}
	e.loaded, e.inbox = carried.State, carried.Inbox
	e.inbox.reindex()
	e.run, err = e.program.Resume(e.RunID, carried.State)
	return err
}

// drive takes a turn for each workflow task that brings news, until the run stops or continues as new.
func (e *execution) drive() error {
	for first := true; e.ctx.Err() == nil; first = false {
		e.now = sdk.Now(e.ctx).UnixMilli()
		e.receive()
		trouble := e.calls.collect(e.ctx)
		if err := cmp.Or(unwatched(e.ctx, e.advance), trouble); err != nil || e.run.Position().Status == workflow.Done {
			return err
		}
		e.calls.follow(e.run.Plan())
		e.run.Plan().Reset()

		var (
			draining bool
			err      error
		)
		if !first { // so that every execution gets something done
			if draining, err = e.renew(); err != nil {
				return err
			}
		}
		wake := math.Inf(1)
		if position := e.run.Position(); position.HasTimer {
			wake = position.Deadline
		}
		if !draining && e.calls.start(e.ctx, e.program.Info(), &e.beginning) {
			wake = float64(e.now + 1)
		}
		e.alarm.set(e.ctx, wake, e.now)
		_ = sdk.Await(e.ctx, e.hasNews) // it fails only when the run is canceled
	}
	return nil
}

func (e *execution) hasNews() bool {
	return len(e.calls.outcomes) > 0 || e.signals.Len() > 0 || e.alarm.rang() || slices.ContainsFunc(e.calls.flying, flight.landed)
}

// receive comes before any timer fires, so that an answer which came in time is not late.
func (e *execution) receive() {
	for packed := (converter.RawValue{}); e.signals.ReceiveAsync(&packed); {
		s, err := unpack[signal](packed)
		if err != nil {
			sdk.GetLogger(e.ctx).Warn("A signal that is no event was dropped.")
			continue
		}
		s.Receipt = min(cmp.Or(s.Receipt, e.now), e.now)
		e.inbox.admit(s, e.run)
	}
}

// advance tells the run all that has happened, and takes it as far as it goes.
func (e *execution) advance() error {
	before, plan := e.run.Position(), e.run.Plan()
	err := e.run.SetTime(max(float64(e.now), before.Time))
	for _, settled := range e.calls.outcomes {
		plan.Changed = false
		e.run.Settle(settled.call, settled.result, settled.err, 0)
		e.unsaved = e.unsaved || !plan.Changed
	}
	e.calls.outcomes = nil
	for fed := true; fed && err == nil; {
		if err = e.run.Advance(context.Background()); err == nil {
			fed, err = e.feed()
		}
	}
	after := e.run.Position()
	e.unsaved = e.unsaved && !after.Listening && after.State == before.State && after.Visit == before.Visit
	return err
}

// feed gives the run its next event or timer, and says whether there was one.
func (e *execution) feed() (bool, error) {
	position := e.run.Position()
	hasEvent := position.Listening && len(e.inbox.Pending) > 0
	switch {
	case hasEvent && hosted.BeatsTimer(e.inbox.Pending[0].Receipt, position):
		verdict, err := hosted.Deliver(context.Background(), e.program, e.run, e.inbox.Pending[0].message())
		if err == nil {
			e.inbox.settle(verdict)
			e.notify(stepper.Notice{Type: stepper.EventHandled, State: position.State, Outcome: verdict.Outcome})
		}
		return true, err
	case hasEvent, position.HasTimer && position.Deadline <= position.Time:
		e.notify(drive.Fired(position, position.Time))
		return true, e.run.Fire()
	}
	return false, nil
}

// renew continues as new, by its error, once the history is long and no activity is in flight.
// Until then it asks that no further one be started.
func (e *execution) renew() (draining bool, _ error) {
	history := historyOf(e.ctx)
	due := history.reaches(e.postponed) && (history.reaches(stride) || sdk.GetInfo(e.ctx).GetContinueAsNewSuggested())
	switch full := history.reaches(brim); {
	case full && e.unsaved:
		return false, fault.New(fault.TooLarge, e.run.Position().State, "the DAG outgrows a Temporal history; give its nodes checkpoints")
	case full: // what is still in flight is called again, which is better than being terminated
	case !due || e.unsaved:
		return false, nil
	case len(e.calls.flying) > 0:
		return true, nil
	}
	next, err := e.successor()
	if err != nil && !history.reaches(brim) {
		e.postponed = history.plus(stride) // the run may yet end, or shrink
		return false, nil
	}
	if err != nil {
		return false, err
	}
	argument, err := pack(next)
	if err != nil {
		return false, err
	}
	return false, sdk.NewContinueAsNewError(e.ctx, workflowType(e.program.Info()), argument)
}

// successor returns the argument of an execution that goes on from here.
func (e *execution) successor() (*beginning, error) {
	next := e.beginning
	next.Input, next.Seed = value.Value{}, machine.Seed{}
	return &next, unwatched(e.ctx, func() (err error) {
		state := e.loaded
		if e.run != nil {
			state = e.run.State()
		}
		next.Carried, err = carried{state, e.inbox.recent()}.compress()
		return err
	})
}

// stop ends the execution. The activities that are in flight learn of it from their next heartbeat.
func (e *execution) stop(err error) (packed converter.RawValue, _ error) {
	e.receive()
	last := e.standing()
	last.Deadline, e.stopped = 0, &last
	defer func() {
		e.notify(stepper.Notice{Type: stepper.RunEnded, State: last.State, Outcome: string(last.Status)})
	}()
	if e.ctx.Err() != nil {
		last.Status = workflow.Canceled
		packed, _ = pack(last) // it holds no data
		return converter.RawValue{}, sdkerrors.NewCanceledError(packed)
	}
	if err == nil {
		err = stepper.CheckPayload("the run's result", e.run.Result(), maxPayload)
	}
	if err == nil {
		last.Result = e.run.Result()
		return pack(last)
	}
	if last.Status != workflow.Failed && last.Status != workflow.Done && (e.run != nil || e.loaded.Exists()) {
		if next, err := e.successor(); err == nil {
			last.Retry = next
		}
	}
	last.Status, last.Failure = workflow.Failed, hosted.Store(err)
	return packed, finalError(runFailure, last.Failure.Text, last)
}

func (e *execution) standing() standing {
	if e.stopped != nil {
		return *e.stopped
	}
	s := standing{Status: workflow.Running, Pending: len(e.inbox.Pending), Created: e.Created, Updated: e.now}
	if e.run != nil {
		position := e.run.Position()
		s.Status, s.State, s.Visit = position.Status, position.State, position.Visit
		if position.HasTimer {
			s.Deadline = int64(min(position.Deadline, 1<<53))
		}
	}
	return s
}

func (e *execution) notify(notice stepper.Notice) {
	if e.program.Observer != nil && !sdk.IsReplaying(e.ctx) {
		notice.Origin = stepper.Origin{Workflow: e.program.Info().Name, RunID: e.RunID, Incarnation: e.Incarnation}
		drive.Notify(context.Background(), e.program.Observer, notice)
	}
}
