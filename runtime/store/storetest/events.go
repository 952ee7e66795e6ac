package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func (p probe) event(run store.Run, id string) (store.Event, bool) {
	event, found, err := p.store.Event(p.ctx, run.Key, id)
	p.NoError(err)
	return event, found
}

func (p probe) posting() {
	_, found, err := p.store.Post(p.ctx, newRun("unknown").Key, store.Event{ID: "a"})
	p.NoError(err)
	p.False(found)
	_, found = p.event(newRun("unknown"), "a")
	p.False(found)

	run, other := p.held("a"), p.held("b")
	want := []store.Event{
		{Verdict: store.Verdict{Number: 1}, ID: "z", Body: "body of z", Receipt: epoch + 9},
		{Verdict: store.Verdict{Number: 2}, ID: "y", Body: "body of y", Receipt: run.Updated},
		{Verdict: store.Verdict{Number: 3}, ID: "x", Body: "body of x", Receipt: epoch + 5},
	}
	p.Equal(want, []store.Event{p.post(run, "z", epoch+9), p.post(run, "y", epoch-9), p.post(run, "x", epoch+5)})
	p.Equal(int64(3), p.get(run).Received)
	p.Equal(want, p.events(run, 0, 10))
	p.Equal(want[1:2], p.events(run, 1, 1))
	p.Empty(p.events(run, 3, 10))
	event, found := p.event(run, "y")
	p.True(found)
	p.Equal(want[1], event)
	_, found = p.event(other, "y")
	p.False(found)
	p.Equal(int64(1), p.post(other, "y", epoch).Number, "event IDs are each run's own")

	repeat := func() {
		event, found, err := p.store.Post(p.ctx, run.Key, store.Event{ID: "y", Body: "another body", Receipt: epoch + 99})
		p.NoError(err)
		p.True(found)
		p.Equal(want[1], event)
	}
	change := park(run, workflow.Waiting)
	change.Handled = 3
	p.commit(change)
	p.leaves(run, "a repeated event", repeat)
	p.intervene(run, workflow.Canceled, "operator", epoch)
	p.leaves(run, "an event repeated after the end", repeat)
}

func (p probe) postWakes() {
	for due, run := range map[int64]store.Run{
		epoch + 7:    p.parked("waiting", workflow.Waiting, false),
		epoch + 3:    p.sleeper("due already", epoch+3),
		epoch + 1000: p.held("running"),
		store.Never:  p.parked("failed", workflow.Failed, false),
	} {
		p.post(run, "event", epoch+7)
		run.Received, run.Due = 1, due
		p.Equal(run, p.get(run))
	}

	run := p.held("about to wait")
	p.post(run, "event", epoch)
	change := park(run, workflow.Waiting)
	p.Equal(int64(1), p.commit(change))
	p.Equal(change.Updated, p.get(run).Due, "a run must not sleep on an event")
}

func (p probe) postRace() {
	const senders, each = 8, 10
	run := p.held("a")
	// Senders come in pairs that post the same events.
	answers := atOnce(p.Assertions, senders, func(sender int) (events []store.Event, err error) {
		for i := range each {
			event, _, err := p.store.Post(p.ctx, run.Key, store.Event{ID: fmt.Sprint(sender/2, "/", i), Body: fmt.Sprint(sender)})
			if err != nil {
				return nil, err
			}
			events = append(events, event)
		}
		return events, nil
	})
	stored := p.events(run, 0, 1000)
	p.Len(stored, senders/2*each)
	p.Equal(int64(len(stored)), p.get(run).Received)
	for i, event := range stored {
		p.Equal(int64(i+1), event.Number)
	}
	for _, events := range answers {
		p.Subset(stored, events)
		p.True(slices.IsSortedFunc(events, func(a, b store.Event) int { return int(a.Number - b.Number) }), "a sender's events are out of order")
	}
}

// wakeRace posts to runs as they go to sleep.
func (p probe) wakeRace() {
	runs := make([]store.Run, 30)
	for i := range runs {
		runs[i] = p.held(fmt.Sprint(i))
	}
	seen := atOnce(p.Assertions, 2*len(runs), func(i int) (int64, error) {
		run := runs[i/2]
		if i%2 == 0 {
			return p.store.Commit(p.ctx, park(run, workflow.Waiting))
		}
		event, _, err := p.store.Post(p.ctx, run.Key, store.Event{ID: "event", Receipt: epoch})
		return event.Receipt, err
	})
	for i, run := range runs {
		received, receipt, after := seen[2*i], seen[2*i+1], p.get(run)
		p.LessOrEqual(after.Due, after.Updated, "a run sleeps on an event")
		p.True(received == 1 || receipt == after.Updated, "an owner does not know of an event from before its write")
	}
}

func (p probe) verdicts() {
	run, other := p.held("a"), p.held("b")
	want := []store.Event{p.post(run, "a", epoch), p.post(run, "b", epoch), p.post(run, "c", epoch)}
	p.post(other, "a", epoch)
	want[0].Outcome, want[1].Outcome, want[1].Reason = "accepted", "ignored", "nothing takes it"
	change := next(run)
	change.Handled, change.Verdicts = 2, []store.Verdict{want[0].Verdict, want[1].Verdict}
	p.leaves(other, "another run's verdicts", func() { p.Equal(int64(3), p.commit(change)) })
	p.Equal(want, p.events(run, 0, 10))
	p.Equal(want[1], p.post(run, "b", epoch))
}

// verdictRace cancels runs as they commit. A commit has its verdicts stored, or is fenced whole.
func (p probe) verdictRace() {
	runs := make([]store.Run, 30)
	for i := range runs {
		runs[i] = p.held(fmt.Sprint(i))
		p.post(runs[i], "event", epoch)
	}
	outcomes := atOnce(p.Assertions, 2*len(runs), func(i int) (string, error) {
		run := runs[i/2]
		if i%2 == i/2%2 {
			_, err := p.store.Intervene(p.ctx, store.Intervention{Key: run.Key, Status: workflow.Canceled, Owner: "operator"})
			return "", err
		}
		change := next(run)
		change.Handled, change.Verdicts = 1, []store.Verdict{{Number: 1, Outcome: "accepted"}}
		_, err := p.store.Commit(p.ctx, change)
		if errors.Is(err, store.ErrFenced) {
			return "", nil
		}
		return "accepted", err
	})
	for i, run := range runs {
		p.Equal(outcomes[2*i]+outcomes[2*i+1], p.events(run, 0, 1)[0].Outcome)
	}
}

func (p probe) watching() {
	const patience = 10 * time.Second
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	notices, ended := make(chan int64, 100), make(chan struct{})
	var err error
	go func() {
		defer close(ended)
		err = p.store.Watch(ctx, func(run int64) { notices <- run })
	}()
	select {
	case <-ended:
		p.NoError(err, "a store that cannot watch returns nil")
		return
	case run := <-notices:
		p.Zero(run)
	case <-time.After(patience):
		p.FailNow("Watch has neither begun nor returned")
	}
	expect := func(run store.Run, after string) {
		for timeout := time.After(patience); ; {
			select {
			case id := <-notices:
				if id == run.ID {
					return
				}
			case <-timeout:
				p.FailNow("no notice after " + after)
			}
		}
	}
	expect(p.create(newRun("created")), "Create")
	posted := p.held("posted to")
	p.post(posted, "event", epoch)
	expect(posted, "Post")
	expect(p.intervene(p.held("canceled"), workflow.Canceled, "operator", epoch), "Intervene")

	cancel()
	select {
	case <-ended:
	case <-time.After(patience):
		p.FailNow("Watch outlasts its context")
	}
}
