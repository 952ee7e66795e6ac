package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads"
	"github.com/jarengen/jarengen/bench/workloads/typed"
	"github.com/jarengen/jarengen/runtime/chart"
	"github.com/jarengen/jarengen/runtime/value"
)

func describeGenerated[S fmt.Stringer, C chart.Call](tb testing.TB, active []S, effects []C) string {
	return describe(each(active, S.String), each(effects, func(call C) string {
		effect, err := call.Portable()
		require.NoError(tb, err)
		name, _ := effect.Member("run").Text()
		if with := effect.Member("with"); with.Exists() {
			return name + with.String()
		}
		return name
	})...)
}

func generatedRing(tb testing.TB) machine {
	var out workloads.RingResult
	s, err := workloads.StartRing(0, &out)
	require.NoError(tb, err)
	return machine{
		run: func(n int) {
			for range n {
				var err error
				if s, err = s.Send(workloads.RingEventNext, 0, &out); err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return describeGenerated(tb, s.Active(), out.Effects) },
	}
}

func generatedPlayer(tb testing.TB) machine {
	type step struct {
		event   workloads.PlayerEvent
		advance float64
	}
	events := cycle(player, func(e chartEvent) (next step) {
		if next.advance = e.Advance; e.Advance == 0 {
			require.NoError(tb, next.event.UnmarshalText([]byte(e.Event)))
		}
		return next
	})
	var out workloads.PlayerResult
	now := 0.0
	s, err := workloads.StartPlayer(now, &out)
	require.NoError(tb, err)
	return machine{
		run: func(n int) {
			for range n {
				var err error
				if e := events.next(); e.advance > 0 {
					now += e.advance
					s, err = s.Advance(now, &out)
				} else {
					s, err = s.Send(e.event, now, &out)
				}
				if err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return describeGenerated(tb, s.Active(), out.Effects) },
	}
}

func generatedGuarded(tb testing.TB) machine {
	type step struct {
		event   workloads.GuardedEvent
		payload value.Value
	}
	events := cycle(guarded, func(e chartEvent) step {
		next := step{payload: dynamic(tb, e.Payload)}
		require.NoError(tb, next.event.UnmarshalText([]byte(e.Event)))
		return next
	})
	var out workloads.GuardedResult
	account := dynamic(tb, guarded.context)
	s, err := workloads.StartGuarded(account, 0, &out)
	require.NoError(tb, err)
	return machine{
		run: func(n int) {
			for range n {
				var err error
				e := events.next()
				if s, err = s.Send(e.event, e.payload, account, 0, &out); err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return describeGenerated(tb, s.Active(), out.Effects) },
	}
}

func typedGuarded(tb testing.TB) machine {
	var out typed.GuardedResult
	events, account := cycle(guarded, toLimit), guarded.context
	s, err := typed.StartGuarded(account, 0, &out)
	require.NoError(tb, err)
	return machine{
		run: func(n int) {
			for range n {
				var err error
				switch e := events.next(); e.event {
				case limit.Submit:
					s, err = s.SendSubmit(*e.Payload, account, 0, &out)
				case limit.Approve:
					s, err = s.SendApprove(*e.Payload, account, 0, &out)
				case limit.Pay:
					s, err = s.SendPay(*e.Payload, account, 0, &out)
				case limit.Ship:
					s, err = s.SendShip(account, 0, &out)
				case limit.Reset:
					s, err = s.SendReset(account, 0, &out)
				}
				if err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return describeGenerated(tb, s.Active(), out.Effects) },
	}
}
