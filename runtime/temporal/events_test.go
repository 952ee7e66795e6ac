package temporal_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func noting(notes *journal) flows.Step {
	return func(_ context.Context, input value.Value) (value.Value, error) {
		notes.note(input.String())
		return input, nil
	}
}

func TestSendOptions(t *testing.T) {
	var notes journal
	desk := flows.NewDesk(noting(&notes))
	r := working(t, desk)
	run, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	const open = "/states/open"

	for range 2 {
		require.NoError(t, run.SendNote(r.ctx, value.Int(1), workflow.EventID("one"), workflow.Answering(open, 1)))
	}
	require.ErrorIs(t, run.SendNote(r.ctx, value.Int(2), workflow.EventID("one")), fault.Conflict)
	require.ErrorIs(t, run.SendNote(r.ctx, value.Int(2), workflow.EventID("two"), workflow.Answering(open, 1)), workflow.ErrLate)
	require.NoError(t, run.SendNote(r.ctx, value.Int(2), workflow.EventID("two"), workflow.Confirm()), "a late event leaves its id free")
	require.ErrorContains(t, run.SendNote(r.ctx, value.Int(3), workflow.Answering("nowhere", 1)), "must name the id of a wait")
	require.ErrorIs(t, run.SendNote(r.ctx, value.Int(3), workflow.Answering(open, 9), workflow.Confirm()), workflow.ErrIgnored)
	require.ErrorIs(t, run.Send(r.ctx, workflow.Event{Type: "unheard"}, workflow.Confirm()), workflow.ErrIgnored)
	require.ErrorContains(t, run.SendWeigh(r.ctx, value.String("heavy"), workflow.Confirm()), "a guard failed")
	require.ErrorIs(t, run.Send(r.ctx, workflow.Event{}), fault.BadEvent)

	info, err := run.Settled(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, workflow.Waiting, info.Status)
	assert.Equal(t, int64(3), info.Visit)
	for range 2 {
		require.NoError(t, run.SendClose(r.ctx, value.Null(), workflow.EventID("last"), workflow.Confirm()))
	}
	require.ErrorIs(t, run.SendClose(r.ctx, value.Null(), workflow.EventID("more")), workflow.ErrFinished)
	assert.Equal(t, []string{"1", "2"}, notes.read())
	r.replay(run.Key())
}

// It runs alone, since it has only three seconds to stop its worker.
func TestReceiptDecidesWhileNoWorkerRuns(t *testing.T) {
	desk := flows.NewDesk(echo)
	r := newRig(t, temporal.Config{}, desk)
	stop := r.work()
	var (
		runs      [2]flows.DeskRun
		deadlines [2]time.Time
		err       error
	)
	for i := range runs {
		runs[i], err = desk.Start(r.ctx, r, r.id+strconv.Itoa(i), value.Null())
		require.NoError(t, err)
		require.NoError(t, runs[i].SendHurry(r.ctx, value.Null()))
	}
	for i, run := range runs {
		info, err := run.Settled(r.ctx)
		require.NoError(t, err)
		deadlines[i] = info.Deadline
	}
	stop()
	inTime := time.Now().Before(deadlines[0].Add(-100 * time.Millisecond))
	require.NoError(t, runs[0].SendClose(r.ctx, value.Null()))
	time.Sleep(time.Until(deadlines[1]) + 10*time.Millisecond)
	require.NoError(t, runs[1].SendClose(r.ctx, value.Null()))
	require.True(t, inTime, "the machine was too slow for this test")

	r.work()
	for i, want := range []string{"/states/closed", "/states/expired"} {
		_, err := runs[i].Wait(r.ctx)
		require.NoError(t, err)
		info, err := runs[i].Get(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, want, info.State)
		r.replay(runs[i].Key())
	}
}

func TestEventsKeepTheirOrderAndIDsAcrossExecutions(t *testing.T) {
	var notes journal
	desk := flows.NewDesk(noting(&notes))
	r := working(t, desk)
	run, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	require.NoError(t, run.SendNote(r.ctx, value.Int(0), workflow.EventID("first")))
	want := []string{"0"}
	for i := 1; i < 40; i++ {
		require.NoError(t, run.SendNote(r.ctx, value.Int(int64(i))))
		want = append(want, strconv.Itoa(i))
	}
	_, err = run.Settled(r.ctx)
	require.NoError(t, err)
	require.NoError(t, run.SendNote(r.ctx, value.Int(0), workflow.EventID("first"), workflow.Confirm()))
	require.NoError(t, run.SendClose(r.ctx, value.Null(), workflow.Confirm()))
	assert.Equal(t, want, notes.read())
	assert.Greater(t, len(r.replay(run.Key())), 2)
	_, err = desk.Start(r.ctx, r, r.id, value.Int(1))
	require.ErrorIs(t, err, fault.IdentityChanged)
}

func TestTaskTokens(t *testing.T) {
	tokens := make(chan asl.Token, 2)
	callback := machines.NewCallback(machines.Task(func(ctx context.Context, _ value.Value) (value.Value, error) {
		tokens <- asl.TokenOf(ctx)
		return value.Null(), nil
	}))
	r := working(t, callback)
	run, err := callback.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	first := receive(r, tokens)
	require.NoError(t, first.SendHeartbeat(r.ctx, r))
	require.NoError(t, first.SendFailure(r.ctx, r, "Busy", ""))
	second := receive(r, tokens)
	require.ErrorIs(t, first.SendSuccess(r.ctx, r, value.Int(1)), workflow.ErrIgnored)
	require.NoError(t, second.SendSuccess(r.ctx, r, value.Int(2)))
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "2", result.String())
	require.ErrorIs(t, second.SendHeartbeat(r.ctx, r), workflow.ErrFinished)
	r.replay(run.Key()) // with another seed, no token would be taken
}
