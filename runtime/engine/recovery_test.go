package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestAfterACrashNoCheckpointedTaskRunsAgain(t *testing.T) {
	bubble(t, func(r *rig) {
		doomed := fixture.NewReview(&fixture.Tasks{Right: taking(day)})
		e := r.engine(doomed)
		require.NoError(r, r.startReview(e, doomed, "r").SendApprove(r.ctx, accept))
		synctest.Wait()
		r.crash(e)

		tasks := &fixture.Tasks{}
		review := fixture.NewReview(tasks)
		assert.Equal(r, `{"key":"[\"r\",\"/states/publish\",1]","text":"text"}`, r.result(review.Handle(r.engine(review), "r")))
		assert.Equal(r, 10*time.Second, r.elapsed(), "the lease")
		assert.Equal(r, []int{0, 0, 1}, []int{tasks.Calls("draft"), tasks.Calls("left"), tasks.Calls("right")})
	})
}

func TestALeaseLastsAsLongAsItsTask(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		poller := newPoller(noting(&calls, itsInput, taking(time.Minute)))
		run := r.startPoller(r.engine(poller), poller, "r")
		r.config.Poll = time.Second
		r.engine(poller)
		r.result(run)
		assert.Len(r, calls.all(), 1)
	})
}

func TestAPausedReplicaThatLostItsLeaseWritesNothing(t *testing.T) {
	bubble(t, func(r *rig) {
		stale := &fixture.Tasks{Draft: func(ctx context.Context, _ value.Value) (value.Value, error) {
			return taking(time.Second)(ctx, value.String("stale"))
		}}
		paused := fixture.NewReview(stale)
		r.startReview(r.engine(paused), paused, "r")
		synctest.Wait()
		r.store.intercept(func(method string, call func() error) error {
			if method == "Commit" {
				time.Sleep(20*time.Second - r.elapsed())
				return call()
			}
			return errDown
		})

		r.store = &spy{Store: r.file}
		review := fixture.NewReview(&fixture.Tasks{Draft: taking(20 * time.Second)})
		run := review.Handle(r.engine(review), "r")
		require.NoError(r, run.SendApprove(r.ctx, accept))
		assert.Contains(r, r.result(run), `"text":"text"`)
		assert.Equal(r, []int{1, 0}, []int{stale.Calls("draft"), stale.Calls("left")})
	})
}

func TestConcurrencyIsBoundedAndWaitingRunsDoNotCount(t *testing.T) {
	bubble(t, func(r *rig) {
		r.config.Concurrency = 3
		var calls list[time.Duration]
		desk, poller := newDesk(echo), newPoller(noting(&calls, r.itsTime, taking(time.Second)))
		e := r.engine(desk, poller)
		for i := range 8 {
			r.startDesk(e, desk, fmt.Sprint(i))
			r.startPoller(e, poller, fmt.Sprint(i))
		}
		time.Sleep(3 * time.Second)
		const s = time.Second
		assert.Equal(r, []time.Duration{0, 0, 0, s, s, s, 2 * s, 2 * s}, calls.all())
	})
}

func TestWorkInHandOutlastsAnOutage(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		desk, poller := newDesk(echo), newPoller(noting(&calls, itsInput, taking(time.Second)))
		e := r.engine(desk, poller)
		working, waiting := r.startPoller(e, poller, "working"), r.startDesk(e, desk, "waiting")
		synctest.Wait()
		r.store.intercept(down)
		time.AfterFunc(2*time.Minute, r.store.restore)

		for _, err := range []error{errorOf(desk.Start(r.ctx, e, "new", text)), waiting.SendClose(r.ctx, null), waiting.Cancel(r.ctx)} {
			require.ErrorIs(r, err, fault.StoreFailed)
			require.ErrorIs(r, err, errDown)
		}
		assert.Equal(r, `"text"`, r.result(working))
		time.Sleep(time.Second)
		assert.Less(r, r.elapsed(), 2*time.Minute+3*time.Second)
		r.at(waiting, workflow.Done, flows.DeskStateExpired)
		assert.Len(r, calls.all(), 1)
		assert.Contains(r, r.logged(), "code=JF2009")
		assert.LessOrEqual(r, len(r.log.all()), 25, "a line in five seconds")
	})
}

func TestAFullDiskDoesNotMakeTheEngineSpin(t *testing.T) {
	bubble(t, func(r *rig) {
		r.config.Concurrency = 1
		poller := newPoller(taking(time.Second))
		e := r.engine(poller)
		r.startPoller(e, poller, "first")
		second := r.startPoller(e, poller, "second")
		synctest.Wait()
		r.store.intercept(refusing("Claim"))
		time.Sleep(10 * time.Second)
		assert.Less(r, r.store.calls.Load(), int64(100))
		r.store.restore()
		assert.Equal(r, `"text"`, r.result(second))
	})
}

func TestAWriteWhoseAnswerIsLostTakesEffectOnce(t *testing.T) {
	for _, method := range []string{"Create", "Post", "Claim", "Commit", "Intervene"} {
		t.Run(method, func(t *testing.T) {
			bubble(t, func(r *rig) {
				r.config.Poll = 5 * tick // so that the run moves on before the write is repeated
				var calls list[string]
				desk := newDesk(noting(&calls, itsInput, failing(2, errBroken)))
				e := r.engine(desk)
				r.store.intercept(losing(method))

				run := r.startDesk(e, desk, "r")
				require.NoError(r, run.SendNote(r.ctx, text))
				for failures := 1; failures <= 2; failures++ {
					require.ErrorIs(r, r.failure(run), fault.NodeFailed)
					require.Len(r, calls.all(), failures)
					require.NoError(r, e.Retry(r.ctx, run.Key()))
				}
				require.NoError(r, run.SendClose(r.ctx, null, workflow.Confirm()))
				assert.Equal(r, []string{"note accepted", "close accepted"}, r.outcomes(e, run))
				assert.Len(r, calls.all(), 3)
			})
		})
	}
}

func TestATimerIsKeptThoughARenewalOvertakesTheAnswerToItsCommit(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[time.Duration]
		poller := newPoller(noting(&calls, r.itsTime, echo))
		e := r.engine(poller)
		r.store.intercept(func(method string, call func() error) error {
			if err := call(); method != "Commit" {
				return err
			}
			r.store.restore()
			time.Sleep(8 * time.Second)
			return errDown
		})
		require.NoError(r, errorOf(poller.Start(r.ctx, e, "r", later)))
		time.Sleep(11 * time.Second)
		assert.Equal(r, []time.Duration{0, 10*time.Second + tick}, calls.all())
	})
}

func TestEveryAcknowledgedEventTakesEffectOnceOnAnUnreliableStore(t *testing.T) {
	bubble(t, func(r *rig) {
		const runs, notes = 8, 12
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(1, 2))
		r.store.intercept(func(_ string, call func() error) error {
			mu.Lock()
			luck, before, after := random.IntN(10), random.IntN(5), random.IntN(5)
			mu.Unlock()
			time.Sleep(time.Duration(before) * tick)
			defer time.Sleep(time.Duration(after) * tick)
			if luck == 0 {
				return errDown
			}
			if err := call(); luck != 1 {
				return err
			}
			return errDown
		})
		insist := func(call func() error) {
			err := call()
			for errors.Is(err, fault.StoreFailed) {
				err = call()
			}
			assert.NoError(r, err)
		}

		r.config.Poll, r.config.Lease, r.config.Concurrency = 100*tick, time.Second, 3
		var calls [runs]list[int64]
		desk := newDesk(func(ctx context.Context, note value.Value) (value.Value, error) {
			n, _ := note.Int()
			calls[n/notes].add(n % notes)
			return taking(3*tick)(ctx, note)
		})
		replicas := []*engine.Engine{r.engine(desk), r.engine(desk)}
		var senders sync.WaitGroup
		for i := range int64(runs) {
			senders.Go(func() {
				id := fmt.Sprint(i)
				insist(func() error { return errorOf(desk.Start(r.ctx, replicas[i%2], id, text)) })
				for n := range int64(notes) {
					run := desk.Handle(replicas[n%2], id)
					insist(func() error { return run.SendNote(r.ctx, value.Int(i*notes+n), workflow.EventID(fmt.Sprint(n))) })
				}
				insist(func() error {
					return desk.Handle(replicas[0], id).SendClose(r.ctx, null, workflow.EventID("end"), workflow.Confirm())
				})
			})
		}
		senders.Wait()

		r.store.restore()
		for i := range runs {
			run := desk.Handle(replicas[0], fmt.Sprint(i))
			assert.Equal(r, append(slices.Repeat([]string{"note accepted"}, notes), "close accepted"), r.outcomes(replicas[0], run))
			assert.Equal(r, []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, slices.Compact(calls[i].all()), "a task is at least once")
		}
	})
}
