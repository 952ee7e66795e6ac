package chart_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	prices  = &charts.Prices{Ticket: 3, Currency: "EUR"}
	payment = charts.Payment{Amount: 4, Card: charts.Card{Number: math.MaxInt64}}
)

// paidKiosk has just been paid at time 10, so both its timers run.
func paidKiosk(t *testing.T) (charts.KioskSnapshot, *charts.KioskResult) {
	t.Helper()
	out := &charts.KioskResult{}
	s, err := charts.StartKiosk(prices, 0, out)
	require.NoError(t, err)
	s, err = s.SendPay(payment, prices, 10, out)
	require.NoError(t, err)
	return s, out
}

type till struct {
	calls  []string
	broken error
}

func (h *till) note(format string, args ...any) error {
	h.calls = append(h.calls, fmt.Sprintf(format, args...))
	return h.broken
}

func (h *till) Greet(context.Context) error                   { return h.note("greet") }
func (h *till) Log(_ context.Context, with value.Value) error { return h.note("log %s", with) }
func (h *till) Print(_ context.Context, amount float64) error { return h.note("print %g", amount) }
func (h *till) Charge(_ context.Context, with charts.KioskWithCharge) error {
	return h.note("charge %d %s", with.Card.Number, with.Currency)
}

func TestDispatchRunsTypedEffectsInOrderUntilOneFails(t *testing.T) {
	_, out := paidKiosk(t)
	var working till
	require.NoError(t, out.Dispatch(t.Context(), &working))
	assert.Equal(t, []string{"charge 9223372036854775807 EUR", "print 4"}, working.calls)

	failing := till{broken: errors.New("no paper")}
	err := out.Dispatch(t.Context(), &failing)
	require.ErrorIs(t, err, failing.broken)
	require.EqualError(t, err, `effect "charge": no paper`)
	assert.Len(t, failing.calls, 1)

	require.EqualError(t, charts.KioskCall{}.Dispatch(t.Context(), &working), "KioskEffect(0) is not an effect")
}

func TestPortableResultConvertsTypedEffects(t *testing.T) {
	_, out := paidKiosk(t)
	portable, err := out.Portable()
	require.NoError(t, err)
	assert.Equal(t, `{"changed":true,"effects":[{"run":"charge","with":{"card":{"number":9223372036854775807},"currency":"EUR"}},`+
		`{"run":"print","with":4}],"errors":[],"entered":["paid","lit"],"exited":["dark","idle"],"transitions":[0,1]}`, portable.String())
}

func TestQueryOfSeveralEventsSeesEachTypedPayload(t *testing.T) {
	s, out := paidKiosk(t)
	_, err := s.SendPay(payment, prices, 10, out)
	require.NoError(t, err)
	assert.JSONEq(t, `["pay",4]`, out.Effects[0].With.String())

	_, err = s.SendRefund(charts.Refund{Amount: 2}, prices, 10, out)
	require.NoError(t, err)
	assert.JSONEq(t, `["refund",2]`, out.Effects[0].With.String())
}

func TestDeliverDecodesThePayload(t *testing.T) {
	want, out := paidKiosk(t)
	s, err := charts.StartKiosk(prices, 0, out)
	require.NoError(t, err)

	got, err := s.Deliver("pay", value.MustParse(`{"amount":4,"card":{"number":1}}`), prices, 10, out)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	got, err = s.Deliver("unheard of", value.Value{}, prices, 0, out)
	require.NoError(t, err)
	assert.Equal(t, s, got)
	assert.False(t, out.Changed)
}

func TestFailedCallCommitsNothing(t *testing.T) {
	type (
		snapshot = charts.KioskSnapshot
		result   = *charts.KioskResult
	)
	for name, test := range map[string]struct {
		call func(snapshot, result) (snapshot, error)
		code fault.Code
		text string
	}{
		"earlier time": {func(s snapshot, out result) (snapshot, error) { return s.SendClose(prices, 9, out) }, fault.BadTime, "from 10 to 9"},
		"NaN":          {func(s snapshot, out result) (snapshot, error) { return s.Advance(prices, math.NaN(), out) }, fault.BadTime, "finite"},
		"infinity":     {func(s snapshot, out result) (snapshot, error) { return s.Advance(prices, math.Inf(1), out) }, fault.BadTime, "finite"},
		"nil context":  {func(s snapshot, out result) (snapshot, error) { return s.SendClose(nil, 10, out) }, fault.TypeMismatch, "nil"},
		"endless loop": {func(s snapshot, out result) (snapshot, error) { return s.SendSpin(prices, 10, out) }, fault.MicrostepLimit, "1000"},
		"lower limit": {func(s snapshot, out result) (snapshot, error) {
			out.MaxMicrosteps = 1
			return s.Advance(prices, 500, out)
		}, fault.MicrostepLimit, "within 1 "},
		"no such constant": {func(s snapshot, out result) (snapshot, error) {
			return s.Send(200, value.Value{}, prices, 10, out)
		}, fault.BadEvent, "KioskEvent(200)"},
		"unfit payload": {func(s snapshot, out result) (snapshot, error) {
			return s.Send(charts.KioskEventPay, value.MustParse(`{"amount":"4","card":{"number":1}}`), prices, 10, out)
		}, fault.TypeMismatch, "amount"},
	} {
		t.Run(name, func(t *testing.T) {
			s, out := paidKiosk(t)
			next, err := test.call(s, out)
			require.ErrorIs(t, err, test.code)
			require.ErrorContains(t, err, test.text)
			assert.Equal(t, s, next)
			assert.False(t, out.Changed)
			assert.Empty(t, out.Effects)
			assert.Empty(t, out.Entered)
		})
	}
}

func TestZeroSnapshotIsAnError(t *testing.T) {
	var s charts.KioskSnapshot
	_, err := s.SendClose(prices, 0, &charts.KioskResult{})
	require.ErrorIs(t, err, fault.BadSnapshot)
	_, err = json.Marshal(s)
	require.ErrorIs(t, err, fault.BadSnapshot)
	assert.Empty(t, s.Active())
	assert.False(t, s.Final())
	assert.False(t, s.In(charts.KioskStateOpen))
}

func TestObservers(t *testing.T) {
	s, out := paidKiosk(t)
	assert.Equal(t, []charts.KioskState{charts.KioskStatePaid, charts.KioskStateLit}, s.Active())
	var in []string
	for state := range charts.KioskState(math.MaxUint8) {
		if s.In(state) {
			in = append(in, state.String())
		}
	}
	assert.Equal(t, []string{"open", "sale", "paid", "lamp", "lit"}, in)

	deadline, ok := s.DeadlineTime()
	require.True(t, ok)
	s, err := s.AdvanceOne(prices, 1000, out)
	require.NoError(t, err)
	assert.Equal(t, time.UnixMilli(110), deadline)
	assert.Equal(t, deadline, chart.Time(s.Time()))

	s, err = s.SendClose(prices, 1000, out)
	require.NoError(t, err)
	_, ok = s.Deadline()
	assert.False(t, ok)
	assert.True(t, s.Final())
}

func TestTimeRoundsUpAndStaysInRange(t *testing.T) {
	assert.Equal(t, time.UnixMilli(3), chart.Time(2.25))
	assert.Equal(t, time.UnixMilli(1<<53), chart.Time(math.MaxFloat64))
	assert.Zero(t, chart.Millis(time.Unix(0, 999_999)))
}

func TestConstantsMarshalAsText(t *testing.T) {
	visits := map[charts.KioskState]charts.KioskEvent{charts.KioskStateAudit: charts.KioskEventRefund}
	text, err := json.Marshal(visits)
	require.NoError(t, err)
	assert.JSONEq(t, `{"audit":"refund"}`, string(text))

	var read map[charts.KioskState]charts.KioskEvent
	require.NoError(t, json.Unmarshal(text, &read))
	assert.Equal(t, visits, read)
	require.ErrorContains(t, json.Unmarshal([]byte(`{"audit":"steal"}`), &read), `"steal" is not a KioskEvent`)
	_, err = charts.KioskEffect(0).MarshalText()
	require.EqualError(t, err, "KioskEffect(0) is not declared")
}

func TestTypedStepsDoNotAllocate(t *testing.T) {
	s, out := paidKiosk(t)
	var paid, idle error
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		s, idle = s.Advance(prices, s.Time()+1000, out)
		s, paid = s.SendPay(payment, prices, s.Time(), out)
	}))
	require.NoError(t, errors.Join(idle, paid))
	assert.Len(t, out.Effects, 2)
}

func TestFlatMachineStartsAtAnyDeclaredState(t *testing.T) {
	s, err := charts.StartGateAt(charts.GateStateUnlocked)
	require.NoError(t, err)
	assert.Equal(t, charts.GateStateUnlocked, s.State())
	assert.JSONEq(t, `{"state":"unlocked"}`, s.Portable().String())

	_, err = charts.StartGateAt(3)
	require.ErrorIs(t, err, fault.UnknownState)
	_, err = charts.RestoreGate(value.MustParse(`{"state":7}`))
	require.ErrorIs(t, err, fault.UnknownState)
}
