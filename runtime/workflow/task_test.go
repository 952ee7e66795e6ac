package workflow_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestRunRetriesATaskUnderOneIdempotencyKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts []int
		tasks := &fixture.Tasks{Draft: func(ctx context.Context, input value.Value) (value.Value, error) {
			assert.Equal(t, "0b121be3795914f7405ac36085a49499", workflow.IdempotencyKey(ctx))
			call, _ := workflow.CallOf(ctx)
			attempts = append(attempts, call.Attempt)
			return input, errBroken
		}}
		review := fixture.NewReview(tasks, workflow.WithStore(&workflow.MemoryStore{}), workflow.WithRetry(workflow.Retry{Attempts: 3}, "draft"))
		began := time.Now()
		for range 2 {
			_, err := review.Run(t.Context(), "r", text)
			require.ErrorIs(t, err, errBroken)
		}
		assert.Equal(t, []int{1, 2, 3, 1, 2, 3}, attempts)
		assert.Equal(t, 2*(100+200)*time.Millisecond, time.Since(began))
		assert.Empty(t, workflow.IdempotencyKey(t.Context()))
	})
}

func TestRunTimesATaskOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks := &fixture.Tasks{Draft: ignoring(time.Minute, nil), Publish: ignoring(time.Hour, nil)}
		began := time.Now()
		_, err := fixture.NewReview(tasks, workflow.WithTimeout(time.Second, "publish")).Run(t.Context(), "r", text, approve)
		require.ErrorIs(t, err, fault.NodeFailed)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, time.Minute+time.Second, time.Since(began))
		time.Sleep(time.Hour) // for the task
	})
}

func TestNilTasksAreNamedAsTheCause(t *testing.T) {
	_, err := fixture.NewReview(nil).Run(t.Context(), "r", text)
	assert.EqualError(t, err, "JF2006: task 'draft' failed: the constructor was given nil for its tasks at /states/draft/work")
}
