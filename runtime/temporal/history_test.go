package temporal_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func countdown(keys *journal) flows.Step {
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		keys.note(workflow.IdempotencyKey(ctx))
		n, _ := input.Int()
		return value.Int(n - 1), nil
	}
}

func TestALoopContinuesAsNewBetweenDAGs(t *testing.T) {
	var keys journal
	relay := flows.NewRelay(countdown(&keys))
	r := working(t, relay)
	run, err := relay.Start(r.ctx, r, r.id, value.Int(36))
	require.NoError(t, err)
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "0", result.String())
	assert.Len(t, keys.read(), 36, "no node is repeated, though none is a checkpoint")
	assert.Equal(t, 36, distinct(keys.read()))
	assert.Greater(t, len(r.replay(run.Key())), 2)
}

// Its state is more JSON than Temporal could carry uncompressed.
func TestALargeMapContinuesAsNewWithNothingInFlight(t *testing.T) {
	var keys journal
	spread := machines.NewSpread(machines.Task(func(ctx context.Context, input value.Value) (value.Value, error) {
		keys.note(workflow.IdempotencyKey(ctx))
		return input.Member("n").OrNull(), nil
	}))
	r := working(t, spread)
	const n = 200
	var items, want value.ArrayBuilder
	for i := range int64(n) {
		items.Add(value.Object().With("n", value.Int(i)).With("padding", value.String(strings.Repeat("x", 4000))))
		want.Add(value.Int(i))
	}
	run, err := spread.Start(r.ctx, r, r.id, items.Value())
	require.NoError(t, err)
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, want.Value().String(), result.Index(0).String())
	assert.Len(t, keys.read(), n+1)
	assert.Equal(t, n+1, distinct(keys.read()))
	histories := r.replay(run.Key())
	assert.Greater(t, len(histories), 2)
	for _, history := range histories {
		assert.Equal(t, count(history, enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED), count(history, enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED))
	}
}

// Together they are more than Temporal takes in one transaction.
func TestLargeCallsStartOverSeveralWorkflowTasks(t *testing.T) {
	wide := flows.NewWide(flows.Step(func(context.Context, value.Value) (value.Value, error) { return value.Int(1), nil }))
	r := working(t, wide)
	input := value.Object().With("items", value.Array(slices.Repeat([]value.Value{value.Null()}, 6)...))
	run, err := wide.Start(r.ctx, r, r.id, input.With("text", value.String(strings.Repeat("x", 400_000))))
	require.NoError(t, err)
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "[1,1,1,1,1,1]", result.String())

	run, err = wide.Start(r.ctx, r, r.id+"-wider", input.With("text", value.String(strings.Repeat("x", 600_000))))
	require.NoError(t, err)
	_, err = run.Wait(r.ctx)
	require.ErrorIs(t, err, fault.TooLarge)
	require.ErrorContains(t, err, "the task's input has more than 1048576 bytes")
}

// Temporal's test environment can pretend that a history is long.
func TestAtTheLimitsOfAHistory(t *testing.T) {
	for name, c := range map[string]struct {
		events  int
		relay   bool
		noisy   bool
		outcome string
	}{
		"a long history is continued":              {events: 5000, outcome: "continue as new"},
		"a state that is too large goes on":        {events: 5000, noisy: true},
		"until the history is full":                {events: 45_000, noisy: true, outcome: "JG2002: the run's state and pending events compress to"},
		"a DAG without checkpoints cannot be left": {events: 45_000, relay: true, outcome: "JG2002: the DAG outgrows a Temporal history"},
	} {
		t.Run(name, func(t *testing.T) {
			var calls journal
			step := flows.Step(func(context.Context, value.Value) (value.Value, error) {
				again := value.Object().With("again", value.Bool(calls.note("") < 3))
				if c.noisy {
					return again.With("noise", noise(900_000)), nil
				}
				return again, nil
			})
			var flow workflow.Revision = flows.NewLoop(step)
			if c.relay {
				flow = flows.NewRelay(step)
			}
			var suite testsuite.WorkflowTestSuite
			suite.SetLogger(devserver.Quiet)
			env := suite.NewTestWorkflowEnvironment()
			env.SetCurrentHistoryLength(c.events)
			require.NoError(t, temporal.Register(env, flow))
			program, err := flow.Program()
			require.NoError(t, err)
			first, err := converter.GetDefaultDataConverter().ToPayload(map[string]any{
				"runId": "r", "incarnation": "i", "concurrency": 1, "input": noise(900_000),
			})
			require.NoError(t, err)
			env.ExecuteWorkflow(program.Info().Name+"@"+program.Info().Revision, converter.NewRawValue(first))
			switch err := env.GetWorkflowError(); c.outcome {
			case "":
				require.NoError(t, err)
				assert.Len(t, calls.read(), 3)
			case "continue as new":
				assert.True(t, sdk.IsContinueAsNewError(err), err)
			default:
				require.ErrorContains(t, err, c.outcome)
			}
		})
	}
}
