package workflowtest_test

import (
	"context"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
	"github.com/jarengen/jarengen/runtime/workflowtest"
)

func TestOnlyACrashBeforeAWriteRepeatsATask(t *testing.T) {
	var drafts []int
	workflowtest.CrashAtEveryWrite(t, func(t *testing.T, host *workflowtest.Host) {
		review := fixture.NewReview(&fixture.Tasks{}).Workflow
		draft := workflowtest.Script(t, review).On("draft").Return("first").Return("second").Return("third")
		host.Register(review)
		run := start(t, host, review, "r", "1")
		require.NoError(t, run.Send(t.Context(), redo, workflow.Confirm()))
		require.NoError(t, run.Send(t.Context(), approve, workflow.Confirm()))
		result, err := run.Wait(t.Context())
		require.NoError(t, err)
		assert.Equal(t, `"second"`, result.Member("text").String())
		drafts = append(drafts, len(draft.Calls()))
	})
	assert.Equal(t, []int{2, 2, 2, 3, 2}, drafts[:5], "undisturbed, and before and after the first two writes")
}

func TestAMachineWithChanceAndTokensEndsTheSame(t *testing.T) {
	workflowtest.CrashAtEveryWrite(t, func(t *testing.T, host *workflowtest.Host) {
		tangle := machines.NewTangle(machines.Task(func(ctx context.Context, input value.Value) (value.Value, error) {
			switch call, _ := workflow.CallOf(ctx); {
			case asl.TokenOf(ctx) != "":
				return input, asl.TokenOf(ctx).SendSuccess(ctx, host, value.String("yes"))
			case call.State == "Files":
				return value.MustParse("[1, 2, 3]"), nil
			case call.State == "Cell" && call.Node == "task":
				return input, &asl.Error{Name: "Busy"}
			}
			return input, nil
		})).Workflow
		workflowtest.Script(t, tangle)
		host.Register(tangle)
		result, err := start(t, host, tangle, "r", "[[1, 2], [3]]").Wait(t.Context())
		require.NoError(t, err)
		assert.Contains(t, result.String(), "dice")
	})
}

func TestATaskThatActsTwiceIsFound(t *testing.T) {
	const variable = "WORKFLOWTEST_ACT_TWICE"
	if os.Getenv(variable) == "" {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(cmd.Environ(), variable+"=1")
		output, err := cmd.CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), "/crash_before_write_2")
		assert.NotContains(t, string(output), "/crash_after_write_2")
		assert.Contains(t, string(output), "undisturbed: done in /states/expired with 1")
		assert.Contains(t, string(output), "after the crash: done in /states/expired with 2")
		return
	}
	workflowtest.CrashAtEveryWrite(t, func(t *testing.T, host *workflowtest.Host) {
		var count int64
		review := fixture.NewReview(&fixture.Tasks{Draft: func(context.Context, value.Value) (value.Value, error) {
			count++
			return value.Int(count), nil
		}}).Workflow
		host.Register(review)
		_, err := start(t, host, review, "r", "1").Wait(t.Context())
		require.NoError(t, err)
	})
}
