package engine_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestEachTimerFiresOnTimeWithoutPolling(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk)
		first := r.startDesk(e, desk, "first")
		time.Sleep(time.Second)
		second := r.startDesk(e, desk, "second")
		synctest.Wait()

		before := r.store.calls.Load()
		time.Sleep(59 * time.Second)
		assert.Equal(r, before, r.store.calls.Load())
		r.at(first, workflow.Waiting, flows.DeskStateOpen)
		time.Sleep(tick)
		r.at(first, workflow.Done, flows.DeskStateExpired)
		r.at(second, workflow.Waiting, flows.DeskStateOpen)
		time.Sleep(time.Second)
		r.at(second, workflow.Done, flows.DeskStateExpired)
	})
}

func TestAnIdleEngineLooksOnceASecondByDefault(t *testing.T) {
	bubble(t, func(r *rig) {
		r.config.Poll = 0
		desk := newDesk(echo)
		r.engine(desk)
		before := r.store.calls.Load()
		time.Sleep(time.Minute + tick)
		assert.EqualValues(r, 60, r.store.calls.Load()-before)

		run := r.startDesk(r.passive(desk), desk, "r")
		require.NoError(r, run.SendClose(r.ctx, null))
		r.at(run, workflow.Waiting, flows.DeskStateOpen)
		time.Sleep(time.Second)
		r.at(run, workflow.Done, flows.DeskStateClosed)
	})
}

func TestADelayCountsFromTheRealEntryOfItsWait(t *testing.T) {
	bubble(t, func(r *rig) {
		const work, pause = time.Minute, 10*time.Second + tick
		var calls list[time.Duration]
		poller := newPoller(noting(&calls, r.itsTime, taking(work)))
		e := r.engine(poller)
		require.NoError(r, errorOf(poller.Start(r.ctx, e, "r", later)))
		time.Sleep(2*work + pause + time.Second)
		require.NoError(r, e.Shutdown(r.ctx))
		assert.Equal(r, []time.Duration{0, work + pause}, calls.all())

		time.Sleep(3 * day)
		back := r.elapsed()
		r.engine(poller)
		time.Sleep(2 * (work + pause))
		synctest.Wait()
		assert.Equal(r, []time.Duration{back, back + work + pause, back + 2*(work+pause)}, calls.all()[2:], "it does not race to catch up")
	})
}

func TestAWaitingRunHoldsNoGoroutineAndNoMemory(t *testing.T) {
	bubble(t, func(r *rig) {
		const runs, size = 100, 64 << 10
		review := fixture.NewReview(&fixture.Tasks{Left: func(context.Context, value.Value) (value.Value, error) { return text, nil }})
		e := r.engine(review)
		use := func() (goroutines int, heap int64) {
			synctest.Wait()
			runtime.GC()
			runtime.GC() // pools are emptied by the second
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			return runtime.NumGoroutine(), int64(stats.HeapAlloc)
		}
		goroutinesBefore, heapBefore := use()
		for i := range runs {
			run, err := review.Start(r.ctx, e, fmt.Sprint(i), value.String(strings.Repeat("x", size)))
			require.NoError(r, err)
			r.at(run, workflow.Waiting, fixture.ReviewStateReview)
		}
		goroutines, heap := use()
		assert.Less(r, goroutines-goroutinesBefore, runs/10)
		assert.Less(r, heap-heapBefore, int64(runs*size/4))
	})
}
