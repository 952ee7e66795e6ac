package workflowtest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
	"github.com/jarengen/jarengen/runtime/workflowtest"
)

type (
	dynamic = *workflow.Workflow[value.Value, value.Value]
	handle  = workflow.Handle[value.Value]
)

var (
	errDown = errors.New("down")
	approve = workflow.Event{Type: "approve", Payload: value.MustParse(`{"accept": true}`)}
	redo    = workflow.Event{Type: "redo"}
)

func start(t *testing.T, host *workflowtest.Host, flow dynamic, id, input string) handle {
	t.Helper()
	run, err := flow.Start(t.Context(), host, id, value.MustParse(input))
	require.NoError(t, err)
	return run
}

func info(t *testing.T, run handle) workflow.Info {
	t.Helper()
	info, err := run.Settled(t.Context())
	require.NoError(t, err)
	return info
}

func TestTimersOfAllRunsFireAtTheirOwnDeadlines(t *testing.T) {
	review := fixture.NewReview(&fixture.Tasks{}).Workflow
	host := workflowtest.NewHost(t, review)
	began := host.Now()
	first := start(t, host, review, "first", "1")
	host.Advance(30 * time.Second)
	second := start(t, host, review, "second", "2")
	assert.Equal(t, began.Add(90*time.Second), info(t, second).Deadline)

	host.Advance(30*time.Second - time.Millisecond)
	assert.Equal(t, workflow.Waiting, info(t, first).Status)
	host.Advance(time.Hour)
	assert.Equal(t, began.Add(60*time.Second), info(t, first).Updated)
	assert.Equal(t, began.Add(90*time.Second), info(t, second).Updated)
	assert.Equal(t, fixture.ReviewStateExpired, info(t, second).State)
}

func TestSendsAreAnsweredAsOnTheEngine(t *testing.T) {
	review, ctx := fixture.NewReview(&fixture.Tasks{}).Workflow, t.Context()
	host := workflowtest.NewHost(t, review)
	require.ErrorIs(t, review.Handle(host, "r").Send(ctx, redo), workflow.ErrUnknownRun)
	run := start(t, host, review, "r", "1")
	start(t, host, review, "r", "1")
	_, err := review.Start(ctx, host, "r", value.Int(2))
	require.ErrorIs(t, err, fault.IdentityChanged)

	require.ErrorIs(t, run.Send(ctx, workflow.Event{}), fault.BadEvent)
	require.ErrorIs(t, run.Send(ctx, workflow.Event{Type: "other"}, workflow.Confirm()), workflow.ErrIgnored)
	for range 2 {
		require.NoError(t, run.Send(ctx, redo, workflow.EventID("a"), workflow.Confirm()))
	}
	assert.EqualValues(t, 2, info(t, run).Visit)
	require.ErrorIs(t, run.Send(ctx, approve, workflow.EventID("a")), fault.Conflict)
	require.ErrorIs(t, run.Send(ctx, approve, workflow.Answering(fixture.ReviewStateReview, 1)), workflow.ErrLate)
	require.NoError(t, run.Send(ctx, redo))
	require.ErrorIs(t, run.Send(ctx, redo, workflow.Confirm()), workflow.ErrIgnored, "the draft is at its limit")
	require.NoError(t, run.Send(ctx, approve, workflow.Answering(fixture.ReviewStateReview, 3)))
	assert.Equal(t, fixture.ReviewStateDone, info(t, run).State)
	require.ErrorIs(t, run.Send(ctx, approve), workflow.ErrFinished)
	require.ErrorIs(t, run.Cancel(ctx), workflow.ErrFinished)
}

func TestAFailedRunKeepsItsEventsForARetry(t *testing.T) {
	review := fixture.NewReview(&fixture.Tasks{}).Workflow
	workflowtest.Script(t, review).On("draft").Fail(errDown).Return("text")
	host := workflowtest.NewHost(t, review)
	run := start(t, host, review, "r", "1")
	_, err := run.Wait(t.Context())
	require.ErrorIs(t, err, workflow.ErrFailed)
	require.ErrorIs(t, run.Send(t.Context(), approve, workflow.Confirm()), workflow.ErrFailed)

	require.NoError(t, host.Retry(t.Context(), run.Key()))
	result, err := run.Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, `"text"`, result.Member("text").String())
}

func TestATaskCanCancelItsRunAndWaitForAnother(t *testing.T) {
	var host *workflowtest.Host
	child := machines.NewTimed(machines.Task(func(_ context.Context, in value.Value) (value.Value, error) { return in, nil }))
	review := fixture.NewReview(&fixture.Tasks{
		Draft: func(ctx context.Context, input value.Value) (value.Value, error) {
			run, err := child.Start(ctx, host, "child", input)
			if err != nil {
				return input, err
			}
			return run.Wait(ctx)
		},
		Publish: func(ctx context.Context, input value.Value) (value.Value, error) {
			call, _ := workflow.CallOf(ctx)
			return input, host.Cancel(ctx, call.Key)
		},
	}).Workflow
	host = workflowtest.NewHost(t, review, child)
	began := host.Now()
	run := start(t, host, review, "r", "100")
	assert.Equal(t, began.Add(160*time.Second), info(t, run).Deadline)
	require.NoError(t, run.Send(t.Context(), approve))
	_, err := run.Wait(t.Context())
	require.ErrorIs(t, err, workflow.ErrCanceled)
}

func TestPolicyDelaysTakeNoTimeAndTimeoutsPassUnderSynctest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := func(ctx context.Context, input value.Value) (value.Value, error) {
			<-ctx.Done()
			return input, ctx.Err()
		}
		review := fixture.NewReview(&fixture.Tasks{Draft: hang},
			workflow.WithTimeout(time.Minute), workflow.WithRetry(workflow.Retry{Attempts: 3, Delay: time.Hour})).Workflow
		tasks, host, began := workflowtest.Script(t, review), workflowtest.NewHost(t, review), time.Now()
		assert.True(t, began.Equal(host.Now()))
		_, err := start(t, host, review, "r", "1").Wait(t.Context())
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, 3*time.Minute, time.Since(began))

		calls := tasks.Calls()
		require.Len(t, calls, 3)
		assert.Equal(t, 3, calls[2].Attempt)
		assert.Equal(t, calls[0].IdempotencyKey, calls[2].IdempotencyKey)
	})
}

func TestAMachinesRetriesMoveTheClock(t *testing.T) {
	timed := machines.NewTimed(nil).Workflow
	workflowtest.Script(t, timed).On("Do").Fail(&asl.Error{Name: "Busy"}).Fail(&asl.Error{Name: "Busy"}).TimeOut()
	host := workflowtest.NewHost(t, timed)
	began := host.Now()
	result, err := start(t, host, timed, "r", "1").Wait(t.Context())
	require.NoError(t, err)
	assert.Equal(t, `"slow"`, result.String())
	assert.Equal(t, 300*time.Second, host.Now().Sub(began))
}

func TestAWaitThatNothingCanEndIsAnError(t *testing.T) {
	var host *workflowtest.Host
	review := fixture.NewReview(&fixture.Tasks{Draft: func(ctx context.Context, _ value.Value) (value.Value, error) {
		call, _ := workflow.CallOf(ctx)
		return host.Wait(ctx, call.Key)
	}}).Workflow
	host = workflowtest.NewHost(t, review)
	require.ErrorIs(t, info(t, start(t, host, review, "r", "1")).Err, workflowtest.ErrStuck)
}

// spy keeps the failures of a test.
type spy struct {
	testing.TB
	failures []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, args...))
}

func (s *spy) Fatalf(format string, args ...any) {
	s.Errorf(format, args...)
	runtime.Goexit()
}

func TestMistakesFailTheTest(t *testing.T) {
	for want, mistake := range map[string]func(testing.TB, dynamic){
		`has no task "drafts"; its tasks are ["draft" "join"`: func(tb testing.TB, flow dynamic) {
			workflowtest.Script(tb, flow).On("drafts")
		},
		`the reply of task "draft" has no JSON form`: func(tb testing.TB, flow dynamic) {
			workflowtest.Script(tb, flow).On("draft").Return(make(chan int))
		},
		`task "left" has no scripted reply`: func(tb testing.TB, flow dynamic) {
			workflowtest.Script(tb, flow).On("draft").Return(1)
			_, _ = flow.Start(t.Context(), workflowtest.NewHost(tb, flow), "r", value.Null())
		},
		`task "draft" has no scripted reply, and its method panicked: broken`: func(tb testing.TB, _ dynamic) {
			flow := fixture.NewReview(&fixture.Tasks{Draft: func(context.Context, value.Value) (value.Value, error) { panic("broken") }})
			workflowtest.Script(tb, flow)
			_, _ = flow.Start(t.Context(), workflowtest.NewHost(tb, flow), "r", value.Null())
		},
		`the clock cannot advance by -1s`: func(tb testing.TB, flow dynamic) {
			workflowtest.NewHost(tb, flow).Advance(-time.Second)
		},
	} {
		tb, done := &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			mistake(tb, fixture.NewReview(nil).Workflow)
		}()
		<-done
		require.NotEmpty(t, tb.failures, want)
		assert.Contains(t, tb.failures[0], want)
	}
}
