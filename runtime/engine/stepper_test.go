package engine_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// siege is a workflow of a kind that no Jaren document gives. While its one task runs it counts events
// and has a timer, which fails it for good. Its result is the count.
type siege struct{ task task }

func (s siege) Program() (*stepper.Deployment, error) { return &stepper.Deployment{Program: s}, nil }

func (siege) Info() *stepper.Info {
	return &stepper.Info{Name: "siege", Revision: "1", Identity: value.Null(), OwnRetries: true}
}

func (s siege) Start(id string, _ value.Value, now float64) (stepper.Run, error) {
	return s.Resume(id, value.Array(value.String(string(stepper.Running)), value.Float(now), value.Int(0)))
}

func (siege) Resume(_ string, state value.Value) (stepper.Run, error) {
	r := &siegeRun{}
	status, _ := state.Index(0).Text()
	r.status = stepper.Status(status)
	r.armed, _ = state.Index(1).Float()
	r.events, _ = state.Index(2).Int()
	return r, nil
}

func (s siege) Import(id string, snapshot, _ value.Value) (stepper.Run, error) {
	return s.Resume(id, snapshot)
}

func (siege) Input(input value.Value) (value.Value, error) { return input, nil }

func (siege) Watch(func(stepper.Transition)) {}

func (siege) Admit(stepper.Event) error { return nil }

func (s siege) Perform(ctx context.Context, _ int, input, _ value.Value) (value.Value, error) {
	return s.task(ctx, input)
}

type siegeRun struct {
	status      stepper.Status
	armed, time float64
	events      int64
	called      bool
	plan        stepper.Plan
}

func (r *siegeRun) Settle(stepper.CallID, value.Value, error, time.Duration) {
	r.status, r.plan.Changed = stepper.Done, true
}

func (r *siegeRun) SetTime(now float64) error {
	r.time = now
	return nil
}

func (r *siegeRun) Fire() error {
	r.status, r.plan.Changed = stepper.Failed, true
	return nil
}

func (r *siegeRun) Deliver(context.Context, stepper.Event) (bool, error) {
	r.events, r.plan.Changed = r.events+1, true
	return true, nil
}

func (r *siegeRun) Advance(context.Context) error {
	if r.status == stepper.Failed {
		return errors.New("out of time")
	}
	if r.status == stepper.Running && !r.called {
		r.called, r.plan.Calls = true, []stepper.Call{{Task: &graph.Task{}, Input: null, Cancelable: true}}
	}
	return nil
}

func (r *siegeRun) Position() stepper.Position {
	live := r.status == stepper.Running
	return stepper.Position{
		Status: r.status, State: "siege", Visit: 1, Time: r.time, Listening: live, HasTimer: live, Armed: r.armed, Deadline: r.armed + 60_000,
	}
}

func (r *siegeRun) State() value.Value {
	return value.Array(value.String(string(r.status)), value.Float(r.armed), r.Result())
}

func (r *siegeRun) Edits(dst []stepper.Edit) []stepper.Edit {
	return append(dst, stepper.Edit{Value: r.State()})
}

func (r *siegeRun) Plan() *stepper.Plan         { return &r.plan }
func (r *siegeRun) Visits(string) (int64, bool) { return 0, false }
func (r *siegeRun) Input() value.Value          { return null }
func (r *siegeRun) Result() value.Value         { return value.Int(r.events) }
func (r *siegeRun) Export(int64) value.Value    { return r.State() }

var (
	siegeKey = workflow.Key{Workflow: "siege", RunID: "r"}
	knock    = workflow.Message{Event: workflow.Event{Type: "knock"}, Confirm: true}
)

func TestARunMayTakeEventsWhileItsTaskRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		e := r.engine(siege{noting(&calls, itsInput, taking(30*time.Second))})
		require.NoError(r, e.Start(r.ctx, siegeKey, null))
		for range 3 {
			require.NoError(r, e.Send(r.ctx, siegeKey, knock))
		}
		assert.Zero(r, r.elapsed())
		require.NoError(r, r.passive(siege{}).Send(r.ctx, siegeKey, knock))
		assert.Less(r, r.elapsed(), 10*time.Second, "another process's event is found when the lease is renewed")

		result, err := e.Wait(r.ctx, siegeKey)
		require.NoError(r, err)
		assert.Equal(r, "4", result.String())
		assert.Len(r, calls.all(), 1)
	})
}

func TestATimerMayFireWhileATaskRunsAndFailTheRunForGood(t *testing.T) {
	bubble(t, func(r *rig) {
		var contexts list[context.Context]
		e := r.engine(siege{noting(&contexts, func(ctx context.Context, _ value.Value) context.Context { return ctx }, taking(day))})
		require.NoError(r, e.Start(r.ctx, siegeKey, null))

		_, err := e.Wait(r.ctx, siegeKey)
		require.ErrorIs(r, err, workflow.ErrFailed)
		require.ErrorContains(r, err, "out of time")
		assert.Equal(r, time.Minute+tick, r.elapsed())
		synctest.Wait()
		require.Error(r, contexts.all()[0].Err())

		require.ErrorIs(r, e.Retry(r.ctx, siegeKey), workflow.ErrFinished)
		require.ErrorIs(r, e.Send(r.ctx, siegeKey, knock), workflow.ErrFinished)
		pruned, err := e.Prune(r.ctx, time.Now().Add(tick))
		require.NoError(r, err)
		assert.Equal(r, 1, pruned)
	})
}
