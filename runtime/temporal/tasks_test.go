package temporal_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestACatchSeesWhatItDoesUnderRun(t *testing.T) {
	var attempts journal
	loop := flows.NewLoop(flows.Step(func(ctx context.Context, input value.Value) (value.Value, error) {
		call, _ := workflow.CallOf(ctx)
		attempts.note(call.RunID + strconv.Itoa(call.Attempt))
		switch how, _ := input.Text(); how {
		case "permanent":
			return value.Value{}, workflow.Permanent(errors.New("never"))
		case "panic":
			panic("dropped")
		case "exit":
			runtime.Goexit()
		case "slow":
			<-ctx.Done()
		}
		return value.Value{}, context.Canceled
	}), workflow.WithRetry(workflow.Retry{Attempts: 2, Delay: time.Millisecond}), workflow.WithTimeout(500*time.Millisecond))
	r := working(t, loop)
	var want []string
	for how, tries := range map[string]int{"error": 2, "permanent": 1, "panic": 2, "exit": 2, "slow": 2} {
		run, err := loop.Start(r.ctx, r, r.id+how, value.String(how))
		require.NoError(t, err)
		direct, err := loop.Run(r.ctx, r.id+how, value.String(how))
		require.NoError(t, err)
		result, err := run.Wait(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, direct.Value.String(), result.String())
		for i := range 2 * tries {
			want = append(want, r.id+how+strconv.Itoa(1+i%tries))
		}
	}
	assert.ElementsMatch(t, want, attempts.read())
}

func TestTimeoutsAndHeartbeatsOfAStateMachine(t *testing.T) {
	watched := flows.NewWatched(flows.Step(func(ctx context.Context, _ value.Value) (value.Value, error) {
		for call, _ := workflow.CallOf(ctx); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			if call.RunID[0] == 'b' {
				asl.Heartbeat(ctx)
			}
		}
		return value.Value{}, ctx.Err()
	}))
	r := working(t, watched)
	endings := map[string]string{"beating": `"slow"`, "mute": `"silent"`}
	for id := range endings {
		_, err := watched.Start(r.ctx, r, id+r.id, value.Object())
		require.NoError(t, err)
	}
	for id, want := range endings {
		result, err := watched.Handle(r, id+r.id).Wait(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, want, result.String())
	}
}

func TestAFailingBranchCancelsItsSibling(t *testing.T) {
	began, ended := make(chan struct{}), make(chan struct{})
	spread := machines.NewSpread(machines.Task(func(ctx context.Context, _ value.Value) (value.Value, error) {
		if call, _ := workflow.CallOf(ctx); call.State == "Side" {
			close(began)
			<-ctx.Done()
			close(ended)
			return value.Value{}, ctx.Err()
		}
		<-began
		return value.Value{}, fmt.Errorf("wrapped: %w", &asl.Error{Name: "Broken", Cause: "in two"})
	}))
	r := working(t, spread)
	run, err := spread.Start(r.ctx, r, r.id, value.MustParse("[1]"))
	require.NoError(t, err)
	_, err = run.Wait(r.ctx)
	var named *asl.Error
	require.ErrorAs(t, err, &named)
	assert.Equal(t, &asl.Error{Name: "Broken", Cause: "in two"}, named)
	receive(r, ended)
	require.ErrorIs(t, r.Retry(r.ctx, run.Key()), workflow.ErrFinished)
}

func TestATaskOutlastsItsLeaseButNotItsWorker(t *testing.T) {
	t.Parallel()
	var keys journal
	outlasted := make(chan struct{})
	loop := flows.NewLoop(flows.Step(func(ctx context.Context, _ value.Value) (value.Value, error) {
		if keys.note(workflow.IdempotencyKey(ctx)) > 1 {
			return value.String("again"), nil
		}
		time.Sleep(4 * time.Second)
		close(outlasted)
		<-ctx.Done()
		return value.Value{}, ctx.Err()
	}))
	r := newRig(t, temporal.Config{Lease: 3 * time.Second}, loop)
	stop := r.work()
	run, err := loop.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	receive(r, outlasted)
	assert.Len(t, keys.read(), 1)
	stop()
	r.work()
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, `"again"`, result.String(), "a shutdown reaches no catch")
	assert.Equal(t, 1, distinct(keys.read()))
}

// ponderous stands for a document whose queries outlast the deadlock detector's second.
type ponderous struct{ stepper.Program }

func (p ponderous) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	run, err := p.Program.Start(runID, input, now)
	return ponderousRun{run}, err
}

type ponderousRun struct{ stepper.Run }

func (r ponderousRun) Advance(ctx context.Context) error {
	if r.Position().Status == workflow.Running {
		time.Sleep(1100 * time.Millisecond)
	}
	return r.Run.Advance(ctx)
}

func TestLongQueriesAreNoDeadlock(t *testing.T) {
	loop := flows.NewLoop(echo)
	deployment, err := loop.Program()
	require.NoError(t, err)
	deployment.Program = ponderous{deployment.Program}
	r := working(t, loop)
	run, err := loop.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	_, err = run.Wait(r.ctx)
	require.NoError(t, err)
	deployment.Program = deployment.Program.(ponderous).Program
	assert.Zero(t, count(r.replay(run.Key())[0], enums.EVENT_TYPE_WORKFLOW_TASK_FAILED))
}
