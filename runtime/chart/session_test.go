package chart_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

type journal[S chart.Snapshot] struct {
	saved  []S
	broken error
}

func (j *journal[S]) Load() (last S, found bool, err error) {
	if len(j.saved) > 0 {
		last, found = j.saved[len(j.saved)-1], true
	}
	return last, found, j.broken
}

func (j *journal[S]) Save(snapshot S) error {
	if j.broken == nil {
		j.saved = append(j.saved, snapshot)
	}
	return j.broken
}

func TestSessionSavesEveryStepAndResumes(t *testing.T) {
	store, out := &journal[charts.KioskSnapshot]{}, &charts.KioskResult{}
	session, err := chart.OpenSession(charts.KioskMachine{}, store, prices, 5, out)
	require.NoError(t, err)
	assert.False(t, session.Resumed())
	assert.Equal(t, []charts.KioskCall{{Run: charts.KioskEffectGreet}}, out.Effects)

	require.NoError(t, session.Send("ignored", value.Value{}, 6, out))
	require.NoError(t, session.Apply(out, func(s charts.KioskSnapshot) (charts.KioskSnapshot, error) {
		return s.SendPay(payment, session.Context, 7, out)
	}))
	require.NoError(t, session.Advance(107, out))
	assert.Equal(t, []int{2}, out.Transitions)
	assert.Len(t, store.saved, 4)

	resumed, err := chart.OpenSession(charts.KioskMachine{}, store, prices, 0, out)
	require.NoError(t, err)
	assert.True(t, resumed.Resumed())
	assert.Equal(t, session.Snapshot(), resumed.Snapshot())
	assert.Empty(t, out.Transitions)
	assert.Len(t, store.saved, 4)
}

func TestFailedSaveLeavesTheSessionAsItWas(t *testing.T) {
	s, out := paidKiosk(t)
	store := &journal[charts.KioskSnapshot]{broken: errors.New("disk full")}
	session := chart.ResumeSession(charts.KioskMachine{}, store, prices, s)

	err := session.Send("close", value.Value{}, 20, out)
	require.ErrorIs(t, err, fault.StoreFailed)
	require.ErrorIs(t, err, store.broken)
	assert.Equal(t, s, session.Snapshot())
	assert.False(t, out.Changed)

	_, err = chart.OpenSession(charts.KioskMachine{}, store, prices, 0, out)
	require.ErrorIs(t, err, store.broken)

	store.broken = nil
	require.NoError(t, session.Send("close", value.Value{}, 20, out))
	assert.True(t, session.Done())
}

func TestCanIsADryRun(t *testing.T) {
	s, _ := paidKiosk(t)
	store := &journal[charts.KioskSnapshot]{}
	session := chart.ResumeSession(charts.KioskMachine{}, store, prices, s)
	for event, want := range map[string]bool{"close": true, "resume": false} {
		can, err := session.Can(event, value.Value{})
		require.NoError(t, err)
		assert.Equal(t, want, can, event)
	}
	_, err := session.Can("spin", value.Value{})
	require.ErrorIs(t, err, fault.MicrostepLimit)
	assert.Equal(t, s, session.Snapshot())
	assert.Empty(t, store.saved)
}

func TestFlatSessionSavesOnlyWhenATransitionFires(t *testing.T) {
	store, out := &journal[charts.GateSnapshot]{}, &charts.GateResult{}
	session, err := chart.OpenSession(charts.GateMachine{}, store, value.Value{}, 0, out)
	require.NoError(t, err)
	for _, step := range []struct{ coin, saves int }{{1, 1}, {2, 2}, {1, 3}} {
		require.NoError(t, session.Send("coin", value.Int(int64(step.coin)), 0, out))
		assert.Len(t, store.saved, step.saves)
	}
}

func TestSessionNeedsNoStore(t *testing.T) {
	out := &charts.GateResult{}
	session, err := chart.OpenSession(charts.GateMachine{}, nil, value.Value{}, 0, out)
	require.NoError(t, err)
	require.NoError(t, session.Send("coin", value.Int(2), 0, out))
	assert.Equal(t, charts.GateStateUnlocked, session.Snapshot().State())
}
