package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

type stateMachine = *workflow.Workflow[value.Value, value.Value]

func newTimed(do task, options ...workflow.Option) stateMachine {
	return machines.NewTimed(machines.Task(do), options...).Workflow
}

func newCallback(do task) stateMachine { return machines.NewCallback(machines.Task(do)).Workflow }

func newBulk(do task) stateMachine { return machines.NewBulk(machines.Task(do)).Workflow }

func newSpread(do task) stateMachine { return machines.NewSpread(machines.Task(do)).Workflow }

var errBusy = &asl.Error{Name: "Busy", Cause: "try later"}

// launch starts the run "r" on a new engine.
func (r *rig) launch(m stateMachine, input string) (*engine.Engine, handle) {
	r.Helper()
	e := r.engine(m)
	run, err := m.Start(r.ctx, e, "r", value.MustParse(input))
	require.NoError(r, err)
	return e, run
}

// restart crashes an engine after a while, and hands the run "r" to a new one.
func (r *rig) restart(e *engine.Engine, after time.Duration, m stateMachine) (*engine.Engine, handle) {
	r.Helper()
	time.Sleep(after)
	r.crash(e)
	e = r.engine(m)
	return e, m.Handle(e, "r")
}

// player takes a run to its end.
type player func(m stateMachine, input string) (result string, err error)

// onBothHosts runs a test under Run, which goes through a snapshot at each wait, and on the engine.
func onBothHosts(t *testing.T, test func(r *rig, play player)) {
	t.Run("Run", func(t *testing.T) { bubble(t, func(r *rig) { test(r, r.playByRun) }) })
	t.Run("engine", func(t *testing.T) { bubble(t, func(r *rig) { test(r, r.playOnEngine) }) })
}

func (r *rig) playByRun(m stateMachine, input string) (string, error) {
	result, err := m.Run(r.ctx, "r", value.MustParse(input), workflow.AtTime(time.Now()))
	for err == nil && result.Status == workflow.Waiting {
		deadline, ok := result.Deadline()
		require.True(r, ok)
		time.Sleep(time.Until(time.UnixMilli(int64(deadline))))
		result, err = m.Resume(r.ctx, "r", stored(result.Progress), workflow.AtTime(time.Now()))
	}
	return result.Value.OrNull().String(), err
}

func stored(progress workflow.Progress) workflow.RunOption {
	return workflow.From(value.MustParse(progress.Snapshot().String()))
}

func (r *rig) playOnEngine(m stateMachine, input string) (string, error) {
	_, run := r.launch(m, input)
	result, err := run.Wait(r.ctx)
	return result.OrNull().String(), err
}

// took asserts the time since the test began, but for the lateness of a few timers.
func (r *rig) took(want time.Duration) {
	r.Helper()
	require.Equal(r, want, r.elapsed().Truncate(10*tick))
}

func (r *rig) statesError(err error) asl.Error {
	r.Helper()
	var named *asl.Error
	require.ErrorAs(r, err, &named)
	return asl.Error{Name: named.Name, Cause: named.Cause}
}

// at returns a task that does one thing for a state, reader or writer, and another for the rest.
func at(place string, there, elsewhere task) task {
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		if call, _ := workflow.CallOf(ctx); call.State == place || call.Node == place {
			return there(ctx, input)
		}
		return elsewhere(ctx, input)
	}
}

func giving(result string) task {
	return func(context.Context, value.Value) (value.Value, error) { return value.MustParse(result), nil }
}

func throwing(err error) task {
	return func(_ context.Context, input value.Value) (value.Value, error) { return input, err }
}

// first returns a task that does one thing at its first call, and another later.
func first(once, then task) task {
	var calls list[struct{}]
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		if calls.add(struct{}{}) == 1 {
			return once(ctx, input)
		}
		return then(ctx, input)
	}
}
