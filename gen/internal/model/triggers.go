package model

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
)

// Occasions says during which calls a chart may evaluate a query, and so what $.event and
// $.payload can be. The zero value belongs to an effect of a state that nothing enters or exits.
type Occasions struct {
	Events   []string // sorted; empty when AnyEvent is set
	AnyEvent bool     // every event, even one that the chart does not name
	NoEvent  bool     // the start or a timer, when $.event is null
}

// Only returns the event if the query is evaluated for that one and on no other occasion.
func (o Occasions) Only() (event string, ok bool) {
	if len(o.Events) != 1 || o.NoEvent {
		return "", false
	}
	return o.Events[0], true
}

// Never reports whether no call evaluates the query.
func (o Occasions) Never() bool { return len(o.Events) == 0 && !o.AnyEvent && !o.NoEvent }

// Occasions returns the occasions of every guard and every `with` of the chart.
func (c *Chart) Occasions() map[*expr.Query]Occasions {
	all := map[*expr.Query]Occasions{}
	assign := func(effects []*Effect, occasions func() Occasions) {
		if !slices.ContainsFunc(effects, func(e *Effect) bool { return e.With != nil }) {
			return
		}
		found := occasions()
		for _, effect := range effects {
			if effect.With != nil {
				all[effect.With] = found
			}
		}
	}
	// Filing each transition under the subtree that it exits or enters spares testing every pair.
	exiting, entering := map[*State][]*Transition{}, map[*State][]*Transition{}
	for _, t := range c.Transitions {
		if t.Guard != nil {
			all[t.Guard] = occasionsOf(t)
		}
		assign(t.Effects, func() Occasions { return occasionsOf(t) })
		from, to := t.From.Below(t.Domain), t.Destination().Below(t.Domain)
		if t.Domain != nil && t.Domain.Kind == Parallel {
			to = t.Domain
		}
		exiting[from], entering[to] = append(exiting[from], t), append(entering[to], t)
	}
	for _, s := range c.States {
		assign(s.Exit, func() Occasions { return s.occasions(exiting, (*Transition).mayExit) })
		assign(s.Entry, func() Occasions {
			found := s.occasions(entering, (*Transition).mayEnter)
			root := s.Below(nil)
			found.NoEvent = found.NoEvent || !c.Flat && root == c.Initial && s.isDefaultOf(root)
			return found
		})
	}
	return all
}

func (s *State) occasions(filed map[*State][]*Transition, affects func(*Transition, *State) bool) Occasions {
	var found []*Transition
	for above := s; above != nil; above = above.Parent {
		for _, t := range filed[above] {
			if s != t.Domain && affects(t, s) {
				found = append(found, t)
			}
		}
	}
	return occasionsOf(found...)
}

func occasionsOf(transitions ...*Transition) Occasions {
	var o Occasions
	for _, t := range transitions {
		switch t.Trigger {
		case OnEvent:
			o.Events = append(o.Events, t.Event)
		case OnAnyEvent:
			o.AnyEvent = true
		case After:
			o.NoEvent = true
		case Always, Done: // the chart settles after every call, even an ignored event
			o.AnyEvent, o.NoEvent = true, true
		}
	}
	if o.AnyEvent {
		o.Events = nil
	}
	slices.Sort(o.Events)
	o.Events = slices.Compact(o.Events)
	return o
}

// mayExit is for a state inside the transition's domain: it must be able to be active beside the source.
func (t *Transition) mayExit(s *State) bool {
	shared := s.commonAncestor(t.From)
	return shared == s || shared == t.From || shared != nil && shared.Kind == Parallel
}

// mayEnter is for a state inside the transition's domain.
func (t *Transition) mayEnter(s *State) bool {
	destination := t.Destination()
	switch shared := s.commonAncestor(destination); {
	case shared == s:
		return true
	case shared != destination:
		return shared != nil && shared.Kind == Parallel && s.isDefaultOf(shared)
	case t.To.Kind == DeepHistory:
		return true
	case t.To.Kind == ShallowHistory:
		return s.isDefaultOf(s.Below(destination))
	default:
		return s.isDefaultOf(destination)
	}
}

// Destination is the target, or the parent of a target that is a history state.
func (t *Transition) Destination() *State {
	if t.To.IsHistory() {
		return t.To.Parent
	}
	return t.To
}

// Below returns the child of ancestor that contains s, or s if it is ancestor. Nil stands for the whole chart.
func (s *State) Below(ancestor *State) *State {
	for s != ancestor && s.Parent != ancestor {
		s = s.Parent
	}
	return s
}

// commonAncestor returns the lowest state that contains both, or nil.
func (s *State) commonAncestor(other *State) *State {
	for s != nil && !s.Contains(other) {
		s = s.Parent
	}
	return s
}

// isDefaultOf reports whether entering ancestor with no further target enters s.
func (s *State) isDefaultOf(ancestor *State) bool {
	for ; s != ancestor; s = s.Parent {
		if s.Parent.Kind != Parallel && s.Parent.Initial != s {
			return false
		}
	}
	return true
}
