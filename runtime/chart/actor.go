package chart

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/value"
)

// What an [Actor] answers to an event that it has not taken.
var (
	ErrStopped = errors.New("the actor has been stopped")
	ErrBusy    = errors.New("the actor's handler is too far behind")
)

const (
	maxBacklog = 4096        // results that await the handler
	timerRetry = time.Second // after a timer's step has failed
)

// Actor is a chart on the wall clock. It fires its own timers, and is safe for concurrent use.
// While nothing happens it has no goroutine.
type Actor[S Snapshot, C any, R Outcome] struct {
	handle func(R, error)
	done   chan struct{}

	mu       sync.Mutex
	session  *Session[S, C, R]
	alarm    *time.Timer
	backlog  []delivery[R]
	behind   int // the backlog, and the results that the handler is working on
	spare    []R
	handling chan struct{} // closed when the backlog has been worked off; nil if there is none
	stopped  bool
	finished bool
}

type delivery[R any] struct {
	out R
	err error
}

// StartActor resumes a chart from the store, which may be nil, or else starts it.
//
// It calls handle, in order and on one goroutine at a time, with the result of each step that did
// anything. Handle may use the actor, and must not keep the result. It is given an error, and an
// empty result, when a timer's step has failed; that is tried again after a second.
func StartActor[S Snapshot, C any, R Outcome](machine Machine[S, C, R], store Store[S], context C, handle func(out R, err error)) (*Actor[S, C, R], error) {
	out := machine.NewResult()
	session, err := OpenSession(machine, store, context, Millis(time.Now()), out)
	if err != nil {
		return nil, err
	}
	a := &Actor[S, C, R]{handle: handle, done: make(chan struct{}), session: session}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.alarm = time.AfterFunc(time.Hour, a.ring)
	a.deliver(out, nil)
	a.arm()
	return a, nil
}

// Send delivers an event by name, after any timers that are due. It does not wait for the handler.
func (a *Actor[S, C, R]) Send(event string, payload value.Value) error {
	return a.Apply(func(s S, context C, now float64, out R) (S, error) {
		return a.session.machine.Send(s, event, Input[C]{Now: &now, Payload: payload, Context: context}, out)
	})
}

// Apply is like [Actor.Send] for any step, such as a typed Send method. The step must not use the actor.
func (a *Actor[S, C, R]) Apply(step func(s S, context C, now float64, out R) (S, error)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped {
		return ErrStopped
	}
	defer a.arm()
	now, err := a.catchUp()
	if err != nil {
		return err
	}
	return a.step(func(s S, out R) (S, error) { return step(s, a.session.Context, now, out) })
}

// Update lets change replace or alter the context while no step runs. It must not use the actor.
func (a *Actor[S, C, R]) Update(change func(context C) C) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.session.Context = change(a.session.Context)
}

// Snapshot returns the current snapshot.
func (a *Actor[S, C, R]) Snapshot() S {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.session.Snapshot()
}

// Done is closed once the chart has completed and the handler has had its last result.
func (a *Actor[S, C, R]) Done() <-chan struct{} { return a.done }

// Stop refuses further events, stops the timers, and waits until the handler has had every result
// or ctx ends. From inside the handler it therefore returns only when ctx ends.
func (a *Actor[S, C, R]) Stop(ctx context.Context) error {
	a.mu.Lock()
	a.stopped = true
	a.alarm.Stop()
	handling := a.handling
	a.mu.Unlock()
	if handling != nil {
		select {
		case <-handling:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// timed is the snapshot of any chart but a flat one.
type timed interface {
	Time() float64
	Deadline() (at float64, ok bool)
}

// catchUp fires the timers that are due, one a step so that no downtime meets the microstep limit.
func (a *Actor[S, C, R]) catchUp() (now float64, err error) {
	now = Millis(time.Now())
	for err == nil {
		if a.behind >= maxBacklog {
			return now, ErrBusy
		}
		s, ok := any(&a.session.snapshot).(timed)
		if !ok {
			break
		}
		now = max(now, s.Time()) // the wall clock may be set back
		if at, ok := s.Deadline(); !ok || at > now {
			break
		}
		err = a.step(func(s S, out R) (S, error) {
			at := now
			return a.session.machine.Advance(s, Input[C]{Now: &at, Context: a.session.Context}, true, out)
		})
	}
	return now, err
}

func (a *Actor[S, C, R]) step(step func(S, R) (S, error)) error {
	out := a.result()
	err := a.session.Apply(out, func(s S) (S, error) { return step(s, out) })
	a.deliver(out, nil)
	return err
}

func (a *Actor[S, C, R]) result() R {
	if n := len(a.spare); n > 0 {
		out := a.spare[n-1]
		a.spare = a.spare[:n-1]
		return out
	}
	return a.session.machine.NewResult()
}

func (a *Actor[S, C, R]) ring() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped {
		return
	}
	if _, err := a.catchUp(); err != nil && !errors.Is(err, ErrBusy) {
		out := a.result()
		out.Reset()
		a.deliver(out, err)
		a.alarm.Reset(timerRetry)
		return
	}
	a.arm()
}

// arm sets the alarm, and notes that the chart has completed. With a full backlog both wait for the handler.
func (a *Actor[S, C, R]) arm() {
	if a.handling == nil && !a.finished && a.session.Done() {
		a.finished = true
		close(a.done)
	}
	if s, ok := any(&a.session.snapshot).(timed); ok && !a.stopped && a.behind < maxBacklog {
		if at, ok := s.Deadline(); ok {
			a.alarm.Reset(time.Until(Time(at)))
			return
		}
	}
	a.alarm.Stop()
}

func (a *Actor[S, C, R]) deliver(out R, err error) {
	if a.handle == nil || err == nil && out.empty() {
		a.spare = append(a.spare, out)
		return
	}
	a.backlog = append(a.backlog, delivery[R]{out, err})
	a.behind++
	if a.handling == nil {
		a.handling = make(chan struct{})
		go a.workOff()
	}
}

func (a *Actor[S, C, R]) workOff() {
	a.mu.Lock()
	for len(a.backlog) > 0 {
		batch := a.backlog
		a.backlog = nil
		a.mu.Unlock()
		for _, d := range batch {
			a.handle(d.out, d.err)
		}
		a.mu.Lock()
		for _, d := range batch {
			a.spare = append(a.spare, d.out)
		}
		wasFull := a.behind >= maxBacklog
		if a.behind -= len(batch); wasFull {
			a.arm()
		}
	}
	close(a.handling)
	if a.handling = nil; a.session.Done() {
		a.arm()
	}
	a.mu.Unlock()
}
