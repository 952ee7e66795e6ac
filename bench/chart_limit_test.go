package bench

import (
	"testing"

	"github.com/jarengen/jarengen/bench/limit"
)

type limitEvent struct {
	chartEvent
	event limit.Event
}

func toLimit(e chartEvent) limitEvent {
	return limitEvent{e, map[string]limit.Event{
		"submit": limit.Submit, "approve": limit.Approve, "pay": limit.Pay, "ship": limit.Ship, "reset": limit.Reset,
		"power": limit.Power, "play": limit.Play, "pause": limit.Pause, "stop": limit.Stop, "mute": limit.Mute,
	}[e.Event]}
}

func limitRing(testing.TB) machine {
	var s limit.Ring
	var out limit.Step[limit.Ring, string]
	return machine{
		run: func(n int) {
			for range n {
				s = s.Send(limit.Next, &out)
			}
		},
		describe: func() string { return ringState(int(s)) },
	}
}

func limitPlayer(testing.TB) machine {
	s, events, now := limit.NewPlayer(), cycle(player, toLimit), 0.0
	var out limit.PlayerStep
	return machine{
		run: func(n int) {
			for range n {
				if e := events.next(); e.Advance > 0 {
					now += e.Advance
					s = s.Advance(now, &out)
				} else {
					s = s.Send(e.event, now, &out)
				}
			}
		},
		describe: func() string {
			return describe(each(s.Active(), limit.PlayerState.String), each(out.Effects, limit.PlayerEffect.String)...)
		},
	}
}

func limitGuarded(tb testing.TB) machine {
	s, events := limit.Cart, cycle(guarded, toLimit)
	var out limit.Step[limit.Guarded, limit.Charge]
	return machine{
		run: func(n int) {
			for range n {
				e := events.next()
				s = s.Send(e.event, e.Payload, guarded.context, &out)
			}
		},
		describe: func() string { return describeGuarded(tb, s.String(), out.Effects) },
	}
}

func describeGuarded(tb testing.TB, state string, charges []limit.Charge) string {
	return describe([]string{state}, each(charges, func(c limit.Charge) string { return "charge" + marshal(tb, c) })...)
}
