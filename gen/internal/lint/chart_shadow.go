package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// trigger tells apart the transitions of a state that compete.
type trigger struct {
	kind  model.Trigger
	event string
}

// wider returns the trigger that is tried whenever t is, and on other occasions too.
func (t trigger) wider() trigger {
	switch t.kind {
	case model.OnEvent:
		return trigger{kind: model.OnAnyEvent}
	case model.Done:
		return trigger{kind: model.Always}
	}
	return t
}

func isAutomatic(t *model.Transition) bool {
	return t.Trigger == model.Always || t.Trigger == model.Done
}

// shadows finds the transitions that others always forestall. Its slices go by a state's index.
type shadows struct {
	options  []map[trigger]*earlier
	restless []*model.Transition // an unguarded always of the state or of an ancestor
	takes    map[stateTrigger]bool
}

type stateTrigger struct {
	*model.State
	trigger
}

// liveTransitions returns those of each state that can be chosen, and warns of those that are shadowed.
func (c *chartLinter) liveTransitions() [][]*model.Transition {
	count := len(c.States)
	sh := shadows{make([]map[trigger]*earlier, count), make([]*model.Transition, count), map[stateTrigger]bool{}}
	for i, s := range c.States {
		if s.Parent != nil {
			sh.restless[i] = sh.restless[s.Parent.Index]
		}
		for _, t := range s.Transitions {
			if t.Trigger == model.Always && alwaysHolds(t.Guard) {
				sh.restless[i] = cmp.Or(sh.restless[i], t)
			}
		}
	}
	live := make([][]*model.Transition, count)
	for i, s := range slices.Backward(c.States) { // children come before their parents
		sh.options[i] = map[trigger]*earlier{}
		timeout := firstTimeout(s)
		for _, t := range s.Transitions {
			if neverHolds(t.Guard) {
				continue
			}
			o := guarded(t.Pointer, t.Guard)
			if reason := sh.shadow(t, o, timeout); reason != "" {
				c.warn(codeShadowed, t.Pointer, "this transition from %q to %q is never taken: %s", s.ID, t.To.ID, reason)
				continue
			}
			remember(sh.options[i], trigger{t.Trigger, t.Event}, o)
			live[i] = append(live[i], t)
		}
	}
	return live
}

// shadow says why a transition is never taken, or returns "".
func (sh shadows) shadow(t *model.Transition, o option, timeout *model.Transition) string {
	own, options := trigger{t.Trigger, t.Event}, sh.options[t.From.Index]
	if always := sh.restless[t.From.Index]; always != nil && !isAutomatic(t) {
		return fmt.Sprintf(`the chart never rests in %q, which has an unguarded "always" at %s`, always.From.ID, always.Pointer)
	}
	if t.Trigger == model.After {
		if timeout != nil && firesBefore(timeout, t) {
			return fmt.Sprintf("the timer at %s leaves the state first", timeout.Pointer)
		}
		return ""
	}
	if reason := cmp.Or(options[own].shadow(o), options[own.wider()].shadow(o)); reason != "" {
		return reason
	}
	if !isAutomatic(t) && sh.takenBelow(t.From, own) {
		return fmt.Sprintf("every state inside %q takes the event first", t.From.ID)
	}
	return ""
}

// takenBelow reports whether, whichever leaves are active, each finds a transition before it gets to s.
func (sh shadows) takenBelow(s *model.State, event trigger) bool {
	if len(s.Children) == 0 {
		return false
	}
	if wider := event.wider(); wider != event && sh.takenBelow(s, wider) {
		return true
	}
	taken, known := sh.takes[stateTrigger{s, event}]
	if !known {
		taken = !slices.ContainsFunc(s.Children, func(child *model.State) bool {
			options := sh.options[child.Index]
			return !options[event].isCertain() && !options[event.wider()].isCertain() && !sh.takenBelow(child, event)
		})
		sh.takes[stateTrigger{s, event}] = taken
	}
	return taken
}

// firstTimeout returns the earliest timer that is sure to exit the state, or nil.
func firstTimeout(s *model.State) (first *model.Transition) {
	for _, t := range s.Transitions {
		if t.Trigger == model.After && !t.Internal && alwaysHolds(t.Guard) && (first == nil || firesBefore(t, first)) {
			first = t
		}
	}
	return first
}

func firesBefore(a, b *model.Transition) bool {
	return cmp.Or(cmp.Compare(a.Delay, b.Delay), a.Index-b.Index) < 0
}
