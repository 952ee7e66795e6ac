package chart_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

var thirdSlot = value.MustParse(`{"slot": 3}`)

func idleAlarm(t *testing.T) (charts.AlarmSnapshot, *charts.AlarmResult) {
	t.Helper()
	out := &charts.AlarmResult{}
	s, err := charts.StartAlarm(thirdSlot, 0, out)
	require.NoError(t, err)
	return s, out
}

func TestWideChartStepsByValueAndInPlaceAlike(t *testing.T) {
	idle, out := idleAlarm(t)
	armed, err := idle.SendSet(value.Null(), thirdSlot, 10, out)
	require.NoError(t, err)
	ringing, err := armed.AdvanceOne(thirdSlot, 1000, out)
	require.NoError(t, err)
	assert.InDelta(t, 110, ringing.Time(), 0)
	ringing, err = ringing.Advance(thirdSlot, 1000, out)
	require.NoError(t, err)
	assert.Equal(t, []int{5}, out.Transitions)
	assert.True(t, idle.In(charts.AlarmStateIdle) && armed.In(charts.AlarmStateArmed) && ringing.In(charts.AlarmStateRinging))

	session := chart.ResumeSession(charts.AlarmMachine{}, nil, thirdSlot, idle)
	require.NoError(t, session.Send("set", value.Null(), 10, out))
	assert.Equal(t, armed, session.Snapshot())
	assert.Equal(t, []int{0}, out.Transitions)
}

func TestFailedStepLeavesAWideSnapshotAsItWas(t *testing.T) {
	for name, test := range map[string]struct {
		serial string
		now    float64
	}{
		"time goes back":     {"0", -1},
		"deadline overflows": {"0", 1e308},
		"tokens run out":     {"9007199254740981", 0},
	} {
		s, err := charts.RestoreAlarm(value.MustParse(`{"active": ["idle"], "history": {}, "timers": [], "time": 0, "serial": ` + test.serial + `}`))
		require.NoError(t, err)
		out := &charts.AlarmResult{}
		same, err := s.SendSet(value.Null(), thirdSlot, test.now, out)
		require.ErrorIs(t, err, fault.BadTime, name)
		assert.Equal(t, s, same, name)

		session := chart.ResumeSession(charts.AlarmMachine{}, nil, thirdSlot, s)
		require.ErrorIs(t, session.Send("set", value.Null(), test.now, out), fault.BadTime, name)
		assert.Equal(t, s, session.Snapshot(), name)
		assert.Empty(t, out.Effects, name)
	}
}

func TestWideChartStepsWithoutAllocating(t *testing.T) {
	idle, out := idleAlarm(t)
	session := chart.ResumeSession(charts.AlarmMachine{}, nil, thirdSlot, idle)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, err := idle.SendSet(thirdSlot, thirdSlot, 0, out)
		require.NoError(t, err)
		require.NoError(t, session.Send("set", thirdSlot, 0, out))
		require.NoError(t, session.Send("clear", thirdSlot, 0, out))
	}))
}
