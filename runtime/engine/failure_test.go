package engine_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestARetryRepeatsOnlyTheUnfinishedPartOfAFanOut(t *testing.T) {
	bubble(t, func(r *rig) {
		uncatchable := failing(1, fault.TooLarge)
		tasks := &fixture.Tasks{Right: func(ctx context.Context, input value.Value) (value.Value, error) {
			time.Sleep(time.Second)
			return uncatchable(ctx, input)
		}}
		review := fixture.NewReview(tasks)
		e := r.engine(review)
		run := r.startReview(e, review, "r")
		require.ErrorIs(r, r.failure(run), fault.TooLarge)
		require.NoError(r, e.Retry(r.ctx, run.Key()))
		r.result(run)
		assert.Equal(r, []int{1, 1, 2}, []int{tasks.Calls("draft"), tasks.Calls("left"), tasks.Calls("right")})
		assert.Contains(r, r.history(e, run), "node check left restored")
	})
}

func TestAFailedRunRestsUntilItIsRetried(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{Publish: failing(1, errBroken)}
		review := fixture.NewReview(tasks)
		e := r.engine(review)
		run := r.startReview(e, review, "r")
		require.ErrorIs(r, e.Retry(r.ctx, run.Key()), fault.Conflict)
		require.NoError(r, run.SendApprove(r.ctx, accept))

		err := r.failure(run)
		var coded *fault.Error
		require.ErrorAs(r, err, &coded)
		assert.Equal(r, fault.NodeFailed, coded.Code)
		assert.Equal(r, "/states/publish/work", coded.Pointer)
		require.EqualError(r, coded.Cause, "broken")
		require.NotErrorIs(r, err, errBroken, "only its text is stored")

		require.NoError(r, e.Shutdown(r.ctx))
		e = r.engine(review)
		run = review.Handle(e, "r")
		time.Sleep(day)
		info := r.at(run, workflow.Failed, fixture.ReviewStatePublish)
		assert.False(r, info.Ended)
		require.ErrorIs(r, info.Err, fault.NodeFailed)
		assert.Equal(r, 1, tasks.Calls("publish"), "there is no retry policy until one is set")

		require.NoError(r, e.Retry(r.ctx, run.Key()))
		require.NoError(r, r.at(run, workflow.Done, fixture.ReviewStateDone).Err)
		assert.Equal(r, []int{1, 1, 2}, []int{tasks.Calls("draft"), tasks.Calls("left"), tasks.Calls("publish")})
		require.ErrorIs(r, e.Retry(r.ctx, run.Key()), workflow.ErrFinished)
	})
}

func TestARetryPolicyRunsBeforeCatch(t *testing.T) {
	const s = time.Second
	for name, test := range map[string]struct {
		task  task
		calls []time.Duration
		state string
	}{
		"mended":    {failing(2, errBroken), []time.Duration{0, s, 4 * s}, flows.PollerStateDone},
		"exhausted": {failing(9, errBroken), []time.Duration{0, s, 4 * s, 9 * s}, flows.PollerStateCaught},
		"permanent": {failing(1, fmt.Errorf("wrapped: %w", workflow.Permanent(errBroken))), []time.Duration{0}, flows.PollerStateCaught},
		"timed out": {taking(day), []time.Duration{0, 21 * s, 44 * s, 69 * s}, flows.PollerStateCaught},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				var calls list[time.Duration]
				poller := newPoller(noting(&calls, r.itsTime, test.task), workflow.WithTimeout(20*s, "step"),
					workflow.WithRetry(workflow.Retry{Attempts: 4, Delay: s, Factor: 3, MaxDelay: 5 * s}))
				run := r.startPoller(r.engine(poller), poller, "r")
				r.result(run)
				r.at(run, workflow.Done, test.state)
				assert.Equal(r, test.calls, calls.all())
			})
		})
	}
}

func TestJitterShortensDelaysAtRandom(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[time.Duration]
		poller := newPoller(noting(&calls, r.itsTime, failing(20, errBroken)),
			workflow.WithRetry(workflow.Retry{Attempts: 21, Delay: time.Second, Factor: 1, Jitter: 0.5}))
		r.result(r.startPoller(r.engine(poller), poller, "r"))
		delays := map[time.Duration]bool{}
		for i, at := range calls.all()[1:] {
			delay := at - calls.all()[i]
			assert.InDelta(r, 0.75, delay.Seconds(), 0.25)
			delays[delay] = true
		}
		assert.Greater(r, len(delays), 10)
	})
}

func TestATimeoutDoesNotWaitForATaskThatIgnoresIt(t *testing.T) {
	bubble(t, func(r *rig) {
		poller := newPoller(func(_ context.Context, input value.Value) (value.Value, error) {
			return taking(day)(r.ctx, input)
		}, workflow.WithTimeout(time.Second))
		assert.Contains(r, r.result(r.startPoller(r.engine(poller), poller, "r")), "deadline exceeded")
		assert.Equal(r, time.Second, r.elapsed())
	})
}

type pointerError struct{ text string }

func (e *pointerError) Error() string { return e.text }

func TestATaskThatMisbehavesFailsOnlyItself(t *testing.T) {
	for want, misbehave := range map[string]func() error{
		"panic: oops":          func() error { panic("oops") },
		"the goroutine exited": func() error { runtime.Goexit(); return nil },
		"nil pointer":          func() error { return (*pointerError)(nil) },
		"a\uFFFDb":             func() error { return errors.New("a\xffb\x00") },
	} {
		t.Run(want, func(t *testing.T) {
			bubble(t, func(r *rig) {
				step := func(context.Context, value.Value) (value.Value, error) { return text, misbehave() }
				desk, poller := newDesk(step), newPoller(step)
				e := r.engine(desk, poller)
				assert.Contains(r, r.result(r.startPoller(e, poller, "caught")), want)
				run := r.startDesk(e, desk, "uncaught")
				require.NoError(r, run.SendNote(r.ctx, text))
				require.ErrorContains(r, r.failure(run), want)
			})
		})
	}
}

func TestIdempotencyKeysDifferByWorkflowRunStateVisitAndNode(t *testing.T) {
	bubble(t, func(r *rig) {
		var keys list[string]
		step := noting(&keys, itsKey, echo)
		review, poller := fixture.NewReview(&fixture.Tasks{Draft: step, Left: step, Right: step, Join: step}), newPoller(step)
		e := r.engine(review, poller)
		for _, id := range []string{"a", "b"} {
			require.NoError(r, r.startReview(e, review, id).SendRedo(r.ctx))
		}
		r.result(r.startPoller(e, poller, "a"))
		time.Sleep(time.Second)
		require.NoError(r, errorOf(e.Prune(r.ctx, time.Now())))
		r.result(r.startPoller(e, poller, "a"))

		assert.Len(r, keys.all(), 18)
		assert.Len(r, slices.Compact(slices.Sorted(slices.Values(keys.all()))), 18)
	})
}

func TestAnIdempotencyKeySurvivesAttemptsRetriesAndCrashes(t *testing.T) {
	bubble(t, func(r *rig) {
		var keys list[string]
		broken := newDesk(noting(&keys, itsKey, failing(2, errBroken)), workflow.WithRetry(workflow.Retry{Attempts: 2}))
		e := r.engine(broken)
		run := r.startDesk(e, broken, "r")
		require.NoError(r, run.SendNote(r.ctx, text))
		require.ErrorIs(r, r.failure(run), fault.NodeFailed)
		require.NoError(r, e.Shutdown(r.ctx))

		e = r.engine(newDesk(noting(&keys, itsKey, taking(day))))
		require.NoError(r, e.Retry(r.ctx, run.Key()))
		synctest.Wait()
		r.crash(e)
		mended := newDesk(noting(&keys, itsKey, echo))
		r.result(mended.Handle(r.engine(mended), "r"))
		assert.Equal(r, slices.Repeat(keys.all()[:1], 4), keys.all())
	})
}
