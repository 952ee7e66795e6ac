package engine_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// beating returns a task that sends so many heartbeats, 9 s apart, and then does next.
func beating(beats int, next task) task {
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		for range beats {
			if _, err := taking(9*time.Second)(ctx, input); err != nil {
				return input, err
			}
			asl.Heartbeat(ctx)
		}
		return next(ctx, input)
	}
}

func TestAStatesLimitsAreRealTime(t *testing.T) {
	for name, c := range map[string]struct {
		work   task
		result string
		took   time.Duration
	}{
		"alive":            {beating(6, echo), `0`, 54 * time.Second},
		"alive but slow":   {beating(100, echo), `"slow"`, time.Minute},
		"silent":           {taking(day), `"silent"`, 10 * time.Second},
		"silent after two": {beating(2, taking(day)), `"silent"`, 28 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			onBothHosts(t, func(r *rig, play player) {
				result, err := play(newTimed(at("Work", c.work, echo)), `0`)
				require.NoError(r, err)
				assert.Equal(r, c.result, result)
				r.took(c.took)
			})
		})
	}
}

func TestWithTimeoutServesStatesThatHaveNoneOfTheirOwn(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		result, err := play(newTimed(at("Work", taking(5*time.Second), taking(day)), workflow.WithTimeout(time.Second)), `0`)
		require.NoError(r, err)
		assert.JSONEq(r, `{"Error": "States.Timeout", "Cause": ""}`, result)
		r.took(6 * time.Second)
	})
}

func TestAMachineTakesNoRetryPolicy(t *testing.T) {
	bubble(t, func(r *rig) {
		m := newTimed(echo, workflow.WithRetry(workflow.Retry{Attempts: 2}))
		_, err := m.Run(r.ctx, "r", null)
		require.ErrorContains(r, err, "use Retry in the document")
		_, err = r.config.New(r.store, m)
		require.ErrorContains(r, err, "use Retry in the document")
	})
}

func TestAMachinesTimeoutEndsAWait(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		_, err := play(newTimed(echo), `7200`)
		assert.Equal(r, asl.Error{Name: "States.Timeout"}, r.statesError(err))
		r.took(time.Hour)
	})
}

func TestAMachinesTimeoutCancelsItsTaskAndIsNotCaught(t *testing.T) {
	bubble(t, func(r *rig) {
		var ends list[time.Duration]
		_, err := r.playOnEngine(newTimed(at("Work", echo, func(ctx context.Context, input value.Value) (value.Value, error) {
			<-ctx.Done()
			ends.add(r.elapsed())
			return input, nil
		})), `0`)
		assert.Equal(r, asl.Error{Name: "States.Timeout"}, r.statesError(err))
		synctest.Wait()
		assert.Equal(r, []time.Duration{time.Hour + tick}, ends.all())
	})
}

func TestAMachinesTimeoutPassesWhileNoEngineRuns(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		m := newTimed(noting(&calls, itsInput, echo))
		e, run := r.launch(m, `60`)
		r.at(run, workflow.Waiting, "Rest")
		r.crash(e)
		time.Sleep(day)
		assert.Equal(r, asl.Error{Name: "States.Timeout"}, r.statesError(r.failure(m.Handle(r.engine(m), "r"))))
		assert.Len(r, calls.all(), 1, "the task after the wait is too late")
	})
}

func TestRetryDelaysAndWaitsKeepTheirTimeAcrossRestarts(t *testing.T) {
	bubble(t, func(r *rig) {
		var times list[time.Duration]
		m := newTimed(noting(&times, r.itsTime, failing(2, errBusy)))
		e, run := r.launch(m, `1000`)
		for range 5 {
			e, run = r.restart(e, 70*time.Second, m)
		}
		assert.Equal(r, `1000`, r.result(run))
		assert.Equal(r, []time.Duration{0, 100*time.Second + tick, 300*time.Second + 2*tick, 1300*time.Second + 3*tick}, times.all())
	})
}

func TestRetriesAreCountedAcrossRestarts(t *testing.T) {
	bubble(t, func(r *rig) {
		var keys list[string]
		m := newTimed(noting(&keys, itsKey, throwing(errBusy)))
		e, _ := r.launch(m, `0`)
		e, _ = r.restart(e, 50*time.Second, m)
		_, run := r.restart(e, 100*time.Second, m)
		assert.Equal(r, *errBusy, r.statesError(r.failure(run)))
		assert.Len(r, keys.all(), 3)
	})
}

func TestChanceAndClocksStayAfterACrashAndChangeWithARetry(t *testing.T) {
	bubble(t, func(r *rig) {
		var inputs, keys list[string]
		work := noting(&inputs, itsInput, noting(&keys, itsKey, first(taking(day), failing(1, errBusy))))
		m := newTimed(at("Work", work, echo))
		e, _ := r.launch(m, `0`)
		_, run := r.restart(e, time.Second, m)
		r.result(run)

		require.Len(r, inputs.all(), 3)
		assert.Equal(r, inputs.all()[0], inputs.all()[1])
		assert.Equal(r, keys.all()[0], keys.all()[1])
		assert.NotEqual(r, keys.all()[1], keys.all()[2])
		before, retried := value.MustParse(inputs.all()[1]), value.MustParse(inputs.all()[2])
		for member, stays := range map[string]bool{"entered": true, "started": true, "id": false, "dice": false, "retries": false} {
			assert.Equal(r, stays, before.Member(member).String() == retried.Member(member).String(), member)
		}
		assert.Equal(r, `"2000-01-01T00:00:00.000Z"`, retried.Member("started").String())
	})
}

func TestAGoErrorKeepsItsStatesName(t *testing.T) {
	for name, c := range map[string]struct {
		work task
		want asl.Error
	}{
		"plain":    {throwing(errBroken), asl.Error{Name: "States.TaskFailed", Cause: "broken"}},
		"wrapped":  {throwing(fmt.Errorf("paying: %w", &asl.Error{Name: "Declined", Cause: "no funds"})), asl.Error{Name: "Declined", Cause: "no funds"}},
		"nameless": {throwing(&asl.Error{Cause: "why"}), asl.Error{Name: "States.TaskFailed", Cause: "why"}},
		"inner":    {throwing(&asl.Error{Name: "Declined", Err: errBroken}), asl.Error{Name: "Declined", Cause: "broken"}},
		"deadline": {throwing(context.DeadlineExceeded), asl.Error{Name: "States.TaskFailed", Cause: "context deadline exceeded"}},
		"panic":    {func(context.Context, value.Value) (value.Value, error) { panic("oops") }, asl.Error{Name: "States.TaskFailed", Cause: "panic: oops"}},
	} {
		t.Run(name, func(t *testing.T) {
			onBothHosts(t, func(r *rig, play player) {
				_, err := play(newTimed(c.work), `0`)
				require.ErrorIs(r, err, fault.StatesError)
				assert.Equal(r, c.want, r.statesError(err))
			})
		})
	}
}

func TestAnUnhandledErrorEndsTheRunForGood(t *testing.T) {
	bubble(t, func(r *rig) {
		e, run := r.launch(newTimed(failing(1, errBroken)), `0`)
		assert.True(r, r.at(run, workflow.Failed, "Work").Ended)
		require.ErrorIs(r, e.Retry(r.ctx, run.Key()), workflow.ErrFinished)
	})
}
