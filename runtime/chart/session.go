package chart

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Store keeps the snapshot of one [Session]. A snapshot marshals to and from JSON.
type Store[S Snapshot] interface {
	// Load returns the saved snapshot, if there is one.
	Load() (snapshot S, found bool, err error)
	Save(snapshot S) error
}

// Session holds a chart's current snapshot, and moves on only once its store has the next one.
// It is not safe for concurrent use. A flat machine ignores every time that it is given.
type Session[S Snapshot, C any, R Outcome] struct {
	// Context is what the queries of the following calls see as $.context.
	Context C

	machine  Machine[S, C, R]
	store    Store[S]
	snapshot S
	resumed  bool
	now      float64 // what an Input points to, so that a call allocates nothing
}

// OpenSession resumes from the store. If that is empty or nil, it starts the chart at now and
// saves the first snapshot. The effects in out are those of that start, and none on resuming.
func OpenSession[S Snapshot, C any, R Outcome](machine Machine[S, C, R], store Store[S], context C, now float64, out R) (*Session[S, C, R], error) {
	out.Reset()
	if store != nil {
		snapshot, found, err := store.Load()
		if err != nil {
			return nil, fault.Wrap(err, fault.StoreFailed, "", "loading the snapshot failed")
		}
		if found {
			return ResumeSession(machine, store, context, snapshot), nil
		}
	}
	session := &Session[S, C, R]{Context: context, machine: machine, store: store}
	err := session.Apply(out, func(S) (S, error) { return machine.Start(session.input(value.Value{}, now), out) })
	if err != nil {
		return nil, err
	}
	return session, nil
}

// ResumeSession continues from snapshot, whatever the store holds. The store may be nil.
func ResumeSession[S Snapshot, C any, R Outcome](machine Machine[S, C, R], store Store[S], context C, snapshot S) *Session[S, C, R] {
	return &Session[S, C, R]{Context: context, machine: machine, store: store, snapshot: snapshot, resumed: true}
}

// Snapshot returns the current snapshot.
func (s *Session[S, C, R]) Snapshot() S { return s.snapshot }

// Resumed reports whether the session began from an earlier snapshot, and so had no initial effects.
func (s *Session[S, C, R]) Resumed() bool { return s.resumed }

// Done reports whether the chart has completed.
func (s *Session[S, C, R]) Done() bool { return s.snapshot.Final() }

// Send delivers an event by name.
func (s *Session[S, C, R]) Send(event string, payload value.Value, now float64, out R) error {
	in := s.input(payload, now)
	if s.store == nil {
		return s.machine.SendInPlace(&s.snapshot, event, in, out)
	}
	return s.Apply(out, func(from S) (S, error) { return s.machine.Send(from, event, in, out) })
}

// Advance fires the timers that are due by now.
func (s *Session[S, C, R]) Advance(now float64, out R) error {
	return s.Apply(out, func(from S) (S, error) { return s.machine.Advance(from, s.input(value.Value{}, now), false, out) })
}

// Can reports whether the event would fire a transition. It changes and saves nothing.
func (s *Session[S, C, R]) Can(event string, payload value.Value) (bool, error) {
	out := s.machine.NewResult()
	_, err := s.machine.Send(s.snapshot, event, Input[C]{Payload: payload, Context: s.Context}, out)
	return out.changed(), err
}

// Apply makes any step that writes to out, such as a typed Send method, a step of the session.
// If the step or the save fails, the session stays as it was and out is empty.
func (s *Session[S, C, R]) Apply(out R, step func(S) (S, error)) error {
	next, err := step(s.snapshot)
	if err == nil {
		err = s.save(next, out)
	}
	if err != nil {
		out.Reset()
		return err
	}
	s.snapshot = next
	return nil
}

func (s *Session[S, C, R]) save(next S, out R) error {
	if s.store == nil || s.machine.Flat() && !out.changed() && next == s.snapshot {
		return nil
	}
	if err := s.store.Save(next); err != nil {
		return fault.Wrap(err, fault.StoreFailed, "", "saving the snapshot failed")
	}
	return nil
}

func (s *Session[S, C, R]) input(payload value.Value, now float64) Input[C] {
	s.now = now
	return Input[C]{Now: &s.now, Payload: payload, Context: s.Context}
}
