package temporal

import (
	"cmp"
	"slices"
	"time"

	"go.temporal.io/sdk/converter"
	sdkerrors "go.temporal.io/sdk/temporal"
	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// forever stands in where Temporal insists on a limit.
const forever = 10 * 365 * 24 * time.Hour

// calls are the activities of an execution.
type calls struct {
	queued   []stepper.Call
	flying   []flight
	outcomes []outcome // that the run has not been told
}

type flight struct {
	call   stepper.CallID
	future sdk.Future
	cancel sdk.CancelFunc
}

type outcome struct {
	call   stepper.CallID
	result value.Value
	err    error
}

func (f flight) landed() bool { return f.future.IsReady() }

// follow queues and cancels what a plan asks for.
func (c *calls) follow(plan *stepper.Plan) {
	if c.queued = append(c.queued, plan.Calls...); len(plan.Cancel) == 0 {
		return
	}
	canceled := map[stepper.CallID]bool{}
	for _, call := range plan.Cancel {
		canceled[call] = true
	}
	c.queued = slices.DeleteFunc(c.queued, func(call stepper.Call) bool { return canceled[call.ID] })
	for _, f := range c.flying {
		if canceled[f.call] {
			f.cancel()
		}
	}
	c.flying = slices.DeleteFunc(c.flying, func(f flight) bool { return canceled[f.call] })
}

// collect takes the outcomes of the activities that have ended. Its error is no task's: Temporal gave one up.
func (c *calls) collect(ctx sdk.Context) (trouble error) {
	for _, f := range c.flying {
		if !f.landed() {
			continue
		}
		var packed converter.RawValue
		settled := outcome{call: f.call}
		err := f.future.Get(ctx, &packed)
		if err == nil {
			settled.result, err = unpack[value.Value](packed)
		} else if failure, ok := detailOf[taskError](taskFailure, err); ok {
			settled.err, err = failure.restore(), nil
		}
		if f.cancel(); err != nil {
			trouble = fault.Wrap(err, fault.StoreFailed, "", "Temporal gave up a task")
			continue
		}
		c.outcomes = append(c.outcomes, settled)
	}
	c.flying = slices.DeleteFunc(c.flying, flight.landed)
	return trouble
}

// start schedules queued calls, and reports whether more could start in a further workflow task.
// The commands of one must fit Temporal's 4 MiB for a transaction.
func (c *calls) start(ctx sdk.Context, info *stepper.Info, run *beginning) (more bool) {
	for budget := maxBlob; len(c.queued) > 0 && len(c.flying) < run.Concurrency; c.queued = c.queued[1:] {
		call := &c.queued[0]
		argument, err := packCall(call, run)
		if err != nil {
			c.outcomes, c.queued = append(c.outcomes, outcome{call: call.ID, err: err}), c.queued[1:]
			return false // it fails the run
		}
		if budget -= len(argument.Payload().GetData()); budget < 0 {
			return true
		}
		own, cancel := sdk.WithCancel(sdk.WithActivityOptions(ctx, sdk.ActivityOptions{
			StartToCloseTimeout: forever,
			HeartbeatTimeout:    run.Lease,
			// A task's own error is final. Without end, this repeats a call whose worker was lost.
			RetryPolicy: &sdkerrors.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: run.Lease},
		}))
		c.flying = append(c.flying, flight{call.ID, sdk.ExecuteActivity(own, activityType(info, call.Task), argument), cancel})
	}
	return false
}

func packCall(call *stepper.Call, run *beginning) (converter.RawValue, error) {
	err := cmp.Or(stepper.CheckPayload("the task's input", call.Input, maxPayload), stepper.CheckPayload("the task's `with`", call.With, maxPayload))
	if err != nil {
		return converter.RawValue{}, err
	}
	return pack(request{
		RunID: run.RunID, Incarnation: run.Incarnation, State: call.Place.State, Visit: call.Place.Visit, Node: call.Place.Node,
		Timeout: call.Timeout, Heartbeat: call.Heartbeat, Input: call.Input, With: call.With,
	})
}
