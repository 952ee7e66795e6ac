package engine_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestShutdownLetsTasksFinishAndStartsNoOthers(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{Draft: taking(time.Minute)}
		review := fixture.NewReview(tasks)
		e := r.engine(review)
		run := r.startReview(e, review, "r")
		var waiter sync.WaitGroup
		waiter.Go(func() { assert.ErrorIs(r, errorOf(run.Wait(r.ctx)), engine.ErrShutdown) })
		synctest.Wait()

		require.NoError(r, e.Shutdown(r.ctx))
		waiter.Wait()
		assert.Equal(r, time.Minute, r.elapsed())
		r.at(run, workflow.Running, fixture.ReviewStateCheck)
		assert.Zero(r, tasks.Calls("left"))
		require.NoError(r, e.Shutdown(r.ctx))
		stored := r.startReview(e, review, "stored")
		r.at(stored, workflow.Running, fixture.ReviewStateDraft)
		assert.Equal(r, 1, tasks.Calls("draft"))

		r.engine(review)
		r.at(run, workflow.Waiting, fixture.ReviewStateReview)
		assert.Equal(r, 2, tasks.Calls("draft"), "once for each run")
	})
}

func TestShutdownIsNeverAFailureOrCaught(t *testing.T) {
	retry := workflow.WithRetry(workflow.Retry{Attempts: 2, Delay: day})
	for name, test := range map[string]struct {
		poller *flows.PollerWorkflow
		err    error
		took   time.Duration
	}{
		"in a task":              {newPoller(taking(day)), context.DeadlineExceeded, time.Second},
		"in a task with a limit": {newPoller(taking(day), workflow.WithTimeout(time.Hour), retry), context.DeadlineExceeded, time.Second},
		"between attempts":       {newPoller(failing(1, errBroken), retry), nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				e := r.engine(test.poller)
				run := r.startPoller(e, test.poller, "r")
				synctest.Wait()
				ctx, cancel := context.WithTimeout(r.ctx, time.Second)
				defer cancel()
				require.ErrorIs(r, e.Shutdown(ctx), test.err)
				assert.Equal(r, test.took, r.elapsed())
				assert.Equal(r, []string{"started ask"}, r.history(e, run))

				r.engine(newPoller(echo))
				r.at(run, workflow.Done, flows.PollerStateDone)
			})
		})
	}
}

func TestShutdownHandsOverEachRunAsItStops(t *testing.T) {
	bubble(t, func(r *rig) {
		review, poller := fixture.NewReview(&fixture.Tasks{Draft: taking(time.Second)}), newPoller(taking(time.Minute))
		e := r.engine(review, poller)
		quick, slow := r.startReview(e, review, "quick"), r.startPoller(e, poller, "slow")
		r.config.Poll = time.Second
		r.engine(review, newPoller(failing(1, errBroken)))
		var shutdown sync.WaitGroup
		shutdown.Go(func() { assert.NoError(r, e.Shutdown(r.ctx)) })
		time.Sleep(3 * time.Second)
		r.at(quick, workflow.Waiting, fixture.ReviewStateReview)
		shutdown.Wait()
		r.at(slow, workflow.Done, flows.PollerStateDone)
	})
}

func TestShutdownKeepsItsDeadlineWhenAStartHangs(t *testing.T) {
	bubble(t, func(r *rig) {
		poller := newPoller(echo)
		e := r.engine(poller)
		r.store.intercept(func(method string, call func() error) error {
			if method == "Create" {
				time.Sleep(time.Hour)
			}
			return call()
		})
		var starter sync.WaitGroup
		starter.Go(func() { assert.NoError(r, errorOf(poller.Start(r.ctx, e, "r", text))) })
		synctest.Wait()
		abort(e)
		assert.Equal(r, time.Second, r.elapsed())

		starter.Wait()
		r.at(poller.Handle(r.engine(poller), "r"), workflow.Done, flows.PollerStateDone)
	})
}
