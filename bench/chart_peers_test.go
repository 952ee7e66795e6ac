package bench

import (
	"context"
	"testing"

	"github.com/looplab/fsm"
	"github.com/qmuntal/stateless"

	"github.com/jarengen/jarengen/bench/limit"
)

func statelessRing(tb testing.TB) machine {
	m := stateless.NewStateMachineWithMode(ringState(0), stateless.FiringImmediate)
	for i := range limit.RingSize {
		m.Configure(ringState(i)).Permit("next", ringState(i+1))
	}
	return machine{
		run: func(n int) {
			for range n {
				if err := m.Fire("next"); err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return m.MustState().(string) },
	}
}

func statelessGuarded(tb testing.TB) machine {
	account := guarded.context
	var charges []limit.Charge
	when := func(guard func(*limit.Payload) bool) stateless.GuardFunc {
		return func(_ context.Context, args ...any) bool { return guard(args[0].(*limit.Payload)) }
	}
	m := stateless.NewStateMachineWithMode("cart", stateless.FiringImmediate)
	m.OnUnhandledTrigger(func(context.Context, stateless.State, stateless.Trigger, []string) error { return nil })
	m.Configure("cart").
		Permit("submit", "review", when(account.NeedsReview)).
		Permit("submit", "approved", when(func(p *limit.Payload) bool { return !account.NeedsReview(p) && p.Amount > 0 }))
	m.Configure("review").Permit("approve", "approved", when(func(p *limit.Payload) bool { return p.Role == "manager" }))
	m.Configure("approved").Permit("pay", "paid", when(func(p *limit.Payload) bool { return p.Covers(account) }))
	m.Configure("paid").
		OnEntry(func(_ context.Context, args ...any) error {
			charges = append(charges, limit.Charge{Order: account.ID, Amount: args[0].(*limit.Payload).Amount})
			return nil
		}).
		Permit("ship", "shipped", when(func(*limit.Payload) bool { return account.Stock > 0 }))
	m.Configure("shipped").Permit("reset", "cart")

	type firing struct {
		trigger stateless.Trigger
		args    []any
	}
	events := cycle(guarded, func(e chartEvent) firing { return firing{e.Event, []any{e.Payload}} })
	return machine{
		run: func(n int) {
			for range n {
				charges = charges[:0]
				e := events.next()
				if err := m.Fire(e.trigger, e.args...); err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: func() string { return describeGuarded(tb, m.MustState().(string), charges) },
	}
}

func looplabRing(tb testing.TB) machine {
	var events fsm.Events
	for i := range limit.RingSize {
		events = append(events, fsm.EventDesc{Name: "next", Src: []string{ringState(i)}, Dst: ringState(i + 1)})
	}
	m := fsm.NewFSM(ringState(0), events, nil)
	return machine{
		run: func(n int) {
			for range n {
				if err := m.Event(context.Background(), "next"); err != nil {
					tb.Fatal(err)
				}
			}
		},
		describe: m.Current,
	}
}

func looplabGuarded(tb testing.TB) machine {
	account := guarded.context
	var charges []limit.Charge
	when := func(guard func(*limit.Payload) bool) fsm.Callback {
		return func(_ context.Context, e *fsm.Event) {
			if !guard(e.Args[0].(*limit.Payload)) {
				e.Cancel()
			}
		}
	}
	m := fsm.NewFSM("cart", fsm.Events{
		{Name: "escalate", Src: []string{"cart"}, Dst: "review"},
		{Name: "submit", Src: []string{"cart"}, Dst: "approved"},
		{Name: "approve", Src: []string{"review"}, Dst: "approved"},
		{Name: "pay", Src: []string{"approved"}, Dst: "paid"},
		{Name: "ship", Src: []string{"paid"}, Dst: "shipped"},
		{Name: "reset", Src: []string{"shipped"}, Dst: "cart"},
	}, fsm.Callbacks{
		"before_submit":  when(func(p *limit.Payload) bool { return p.Amount > 0 }),
		"before_approve": when(func(p *limit.Payload) bool { return p.Role == "manager" }),
		"before_pay":     when(func(p *limit.Payload) bool { return p.Covers(account) }),
		"before_ship":    when(func(*limit.Payload) bool { return account.Stock > 0 }),
		"enter_paid": func(_ context.Context, e *fsm.Event) {
			charges = append(charges, limit.Charge{Order: account.ID, Amount: e.Args[0].(*limit.Payload).Amount})
		},
	})

	type firing struct {
		chartEvent
		args []any
	}
	events := cycle(guarded, func(e chartEvent) firing { return firing{e, []any{e.Payload}} })
	return machine{
		run: func(n int) {
			for range n {
				charges = charges[:0]
				e := events.next()
				name := e.Event
				if name == "submit" && account.NeedsReview(e.Payload) { // an event has one target
					name = "escalate"
				}
				// A guard's refusal is an error here; the check of the states covers any other.
				_ = m.Event(context.Background(), name, e.args...)
			}
		},
		describe: func() string { return describeGuarded(tb, m.Current(), charges) },
	}
}
