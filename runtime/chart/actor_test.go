package chart_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
)

type kioskActor = chart.Actor[charts.KioskSnapshot, *charts.Prices, *charts.KioskResult]

func pay(s charts.KioskSnapshot, prices *charts.Prices, now float64, out *charts.KioskResult) (charts.KioskSnapshot, error) {
	return s.SendPay(payment, prices, now, out)
}

func startKiosk(t *testing.T, store chart.Store[charts.KioskSnapshot], handle func(*charts.KioskResult, error)) *kioskActor {
	actor, err := chart.StartActor(charts.KioskMachine{}, store, prices, handle)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, actor.Stop(context.WithoutCancel(t.Context()))) })
	return actor
}

func TestActorFiresTimersAndHandsOutEffectsInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		var effects []charts.KioskEffect
		entered := map[charts.KioskState]time.Duration{}
		actor := startKiosk(t, nil, func(out *charts.KioskResult, err error) {
			require.NoError(t, err)
			for _, call := range out.Effects {
				effects = append(effects, call.Run)
			}
			for _, state := range out.Entered {
				entered[state] = time.Since(began)
			}
		})
		require.NoError(t, actor.Apply(pay))
		time.Sleep(time.Second)
		require.NoError(t, actor.Apply(charts.KioskSnapshot.SendClose))
		<-actor.Done()

		assert.Equal(t, []charts.KioskEffect{charts.KioskEffectGreet, charts.KioskEffectCharge, charts.KioskEffectPrint}, effects)
		assert.Equal(t, 100*time.Millisecond, entered[charts.KioskStateDark])
		assert.Equal(t, 250*time.Millisecond, entered[charts.KioskStateIdle])
		assert.Equal(t, time.Second, entered[charts.KioskStateClosed])
	})
}

func TestActorResumesAndFiresOverdueTimersBeforeAnEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &journal[charts.KioskSnapshot]{}
		first := startKiosk(t, store, nil)
		require.NoError(t, first.Apply(pay))
		require.NoError(t, first.Stop(t.Context()))
		require.ErrorIs(t, first.Send("close", value.Value{}), chart.ErrStopped)
		time.Sleep(time.Hour)
		assert.True(t, first.Snapshot().In(charts.KioskStatePaid))

		// Were it still paid, another payment would lead to the audit.
		second := startKiosk(t, store, nil)
		require.NoError(t, second.Apply(pay))
		assert.True(t, second.Snapshot().In(charts.KioskStatePaid))
	})
}

func TestActorRetriesATimerWhoseSaveFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &journal[charts.KioskSnapshot]{}
		var failures []error
		actor := startKiosk(t, store, func(_ *charts.KioskResult, err error) {
			if err != nil {
				failures = append(failures, err)
			}
		})
		breakStore := func(err error) {
			actor.Update(func(p *charts.Prices) *charts.Prices { store.broken = err; return p })
		}
		require.NoError(t, actor.Apply(pay))
		breakStore(errors.New("disk full"))
		time.Sleep(1500 * time.Millisecond)
		breakStore(nil)
		assert.True(t, actor.Snapshot().In(charts.KioskStateLit))
		time.Sleep(time.Second)
		assert.True(t, actor.Snapshot().In(charts.KioskStateIdle))
		require.Len(t, failures, 2)
		assert.ErrorIs(t, failures[0], fault.StoreFailed)
	})
}

func TestActorMayBeUsedByItsHandlerAndManyGoroutines(t *testing.T) {
	var (
		actor            *kioskActor
		audits, resumes  int
		senders, started sync.WaitGroup
	)
	started.Add(1)
	actor = startKiosk(t, nil, func(out *charts.KioskResult, _ error) {
		started.Wait()
		switch out.Entered[0] {
		case charts.KioskStateAudit:
			audits++
			assert.NoError(t, actor.Send("resume", value.Value{}))
		case charts.KioskStateOpen:
			resumes++
		default:
		}
	})
	started.Done()
	for range 8 {
		senders.Go(func() {
			for range 200 {
				assert.NoError(t, actor.Send("refund", value.MustParse(`{"amount":1,"reason":"late"}`)))
			}
		})
	}
	senders.Wait()
	require.Eventually(t, func() bool { return actor.Snapshot().In(charts.KioskStateOpen) }, 10*time.Second, time.Millisecond)
	require.NoError(t, actor.Stop(t.Context()))
	assert.Positive(t, audits)
	assert.Equal(t, audits+1, resumes)
}

func TestActorRefusesEventsWhileItsHandlerIsFarBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, handled := make(chan struct{}), 0
		actor := startKiosk(t, nil, func(*charts.KioskResult, error) { <-gate; handled++ })
		taken := 0
		for ; actor.Send([]string{"refund", "resume"}[taken%2], value.MustParse(`{"amount":1,"reason":"late"}`)) == nil; taken++ {
			require.Less(t, taken, 10_000)
		}
		require.ErrorIs(t, actor.Send("close", value.Value{}), chart.ErrBusy)
		close(gate)
		synctest.Wait()
		assert.Equal(t, taken+1, handled)
		assert.NoError(t, actor.Send("close", value.Value{}))
	})
}
