package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// request is the argument of an activity.
type request struct {
	RunID       string        `json:"runId"`
	Incarnation string        `json:"incarnation"`
	State       string        `json:"state"`
	Visit       int64         `json:"visit"`
	Node        string        `json:"node"`
	Timeout     time.Duration `json:"timeout,omitempty"`
	Heartbeat   time.Duration `json:"heartbeat,omitempty"`
	Input       value.Value   `json:"input,omitzero"`
	With        value.Value   `json:"with,omitzero"`
}

// performer is the activity of one task. It applies retries, timeouts and heartbeats as the engine does,
// so that Temporal's own only ever tell of a lost worker.
type performer struct {
	program *stepper.Deployment
	task    *graph.Task
}

func (p performer) perform(ctx context.Context, argument converter.RawValue) (packed converter.RawValue, _ error) {
	r, err := unpack[request](argument)
	if err != nil {
		return packed, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go renewLease(ctx)

	origin := &stepper.Origin{Workflow: p.program.Info().Name, RunID: r.RunID, Incarnation: r.Incarnation}
	call := stepper.Call{
		Task: p.task, Input: r.Input, With: r.With, Timeout: r.Timeout, Heartbeat: r.Heartbeat,
		Place: stepper.Place{State: r.State, Visit: r.Visit, Node: r.Node},
	}
	result, err := crew.Await(ctx, func(ctx context.Context) (value.Value, error) {
		return drive.Perform(ctx, p.program, origin, call, nil)
	})
	if err != nil && ctx.Err() != nil {
		return packed, ctx.Err() // the task has not failed: the call is withdrawn, or another worker repeats it
	}
	if err == nil {
		err = stepper.CheckPayload("the task's result", result, maxPayload)
	}
	if err == nil {
		packed, err = pack(result.OrNull())
	}
	if err != nil {
		failure := newTaskError(err)
		return packed, finalError(taskFailure, failure.Text, failure)
	}
	return packed, nil
}

// renewLease shows that the worker is alive. The answer to a heartbeat is also what cancels an activity.
func renewLease(ctx context.Context) {
	for interval := activity.GetInfo(ctx).HeartbeatTimeout / 4; interval > 0 && drive.Sleep(ctx, interval) == nil; {
		activity.RecordHeartbeat(ctx)
	}
}

// taskError is all that a run can tell of its task's error.
type taskError struct {
	Text     string     `json:"text"`
	Code     fault.Code `json:"code"`
	TimedOut bool       `json:"timedOut,omitempty"`
	Silent   bool       `json:"silent,omitempty"`
	Name     string     `json:"name,omitempty"` // of a States error
	Cause    string     `json:"cause,omitempty"`
}

func newTaskError(err error) *taskError {
	e := &taskError{Text: hosted.Reason(err.Error()), Code: graph.FailureCode(err)}
	e.TimedOut, e.Silent = err == stepper.ErrTimeout, err == stepper.ErrSilent //nolint:errorlint // the driver's own, not a task's
	if named, ok := errors.AsType[*fault.Named](err); ok && named != nil {
		if e.Name, e.Cause = hosted.Reason(named.Name), hosted.Reason(named.Cause); e.Cause == "" && named.Err != nil {
			e.Cause = hosted.Reason(named.Err.Error())
		}
	}
	return e
}

func (e *taskError) Error() string { return e.Text }

func (e *taskError) Unwrap() []error {
	return []error{e.Code, &fault.Named{Name: e.Name, Cause: e.Cause}}
}

func (e *taskError) restore() error {
	switch {
	case e.TimedOut:
		return stepper.ErrTimeout
	case e.Silent:
		return stepper.ErrSilent
	}
	return e
}
