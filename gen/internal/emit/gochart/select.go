package gochart

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// maxSwitches bounds the slots or regions that one trigger tests in turn. Beyond it the runtime's
// search is as quick, and the output does not grow with events times depth.
const maxSwitches = 16

// The names of the fixed triggers begin with an underscore, as that of no event does.
func (e *emitter) wildcardTrigger() *trigger {
	if len(e.triggers.wildcards) == 0 {
		return nil
	}
	return &trigger{name: "_any", what: "any event", rank: len(e.events.texts), own: e.triggers.wildcards}
}

func (e *emitter) automaticTrigger() *trigger {
	return &trigger{name: "_auto", what: "always and done", rank: len(e.events.texts) + 1, own: e.triggers.automatic}
}

// eventTrigger returns nil for an event that nothing answers.
func (e *emitter) eventTrigger(rank int, event string) *trigger {
	if e.triggers.named[event] == nil {
		return e.wildcardTrigger()
	}
	return &trigger{
		name: e.events.parts[event], what: "event " + strconv.Quote(event), rank: rank,
		own: e.triggers.named[event], fallback: e.wildcardTrigger(),
	}
}

// microstep calls the method that selects and fires a trigger's transitions,
// and reports whether there were any.
func (e *emitter) microstep(tr *trigger) *jen.Statement {
	name := "on" + tr.name
	doc := fmt.Sprintf("%s fires what is enabled for %s, and reports whether anything was.", name, tr.what)
	return e.method(selectSection, tr.rank, name, func() jen.Code {
		var body []jen.Code
		if slots := e.bySlot(tr.sources()); len(slots) <= maxSwitches && e.selectsOne(tr) {
			if len(slots) == 1 {
				slot := slices.Collect(maps.Keys(slots))[0]
				return e.fireInSlot(tr, slot, slots[slot], name, doc)
			}
			body = e.fireInnermost(tr, slots)
		} else if lanes, ok := e.lanes(tr); ok && len(lanes) <= maxSwitches {
			body = e.fireLanes(tr, lanes)
		} else {
			body = e.fireSearched(tr)
		}
		return gofile.Doc("%s", doc).Add(e.stepFunc(name)).Params().Bool().Block(body...)
	}).Call()
}

// fireInnermost tries the slots from the deepest up.
func (e *emitter) fireInnermost(tr *trigger, slots map[int][]*model.State) []jen.Code {
	fired := jen.Null()
	for i, slot := range slices.Backward(slices.Sorted(maps.Keys(slots))) {
		fired.Add(e.slotMicrostep(tr, slot, slots[slot]), when(i > 0, jen.Op("||")))
	}
	return []jen.Code{jen.Return(fired)}
}

func (e *emitter) slotMicrostep(tr *trigger, slot int, sources []*model.State) *jen.Statement {
	if !slices.ContainsFunc(sources, tr.isOwn) {
		tr = tr.fallback
	}
	name := "on" + strconv.Itoa(slot) + tr.name
	return e.method(selectSection, tr.rank, name, func() jen.Code {
		return e.fireInSlot(tr, slot, sources, name, fmt.Sprintf("%s answers %s for the state in slot %d.", name, tr.what, slot))
	}).Call()
}

func (tr *trigger) isOwn(source *model.State) bool { return tr.own[source] != nil }

// fireInSlot declares a switch that fires inline. States with nothing but wildcards share their code.
func (e *emitter) fireInSlot(tr *trigger, slot int, sources []*model.State, name, doc string) jen.Code {
	chains := map[*model.State][]*model.State{} // the sources that each witness stands for, innermost first
	for _, source := range slices.Backward(sources) {
		chains[witness(source)] = append(chains[witness(source)], source)
	}
	all := len(chains)
	maps.DeleteFunc(chains, func(_ *model.State, chain []*model.State) bool { return !slices.ContainsFunc(chain, tr.isOwn) })
	var miss jen.Code
	after := jen.Return(jen.False())
	if len(chains) < all {
		wildcards := slices.DeleteFunc(slices.Clone(sources), func(s *model.State) bool { return !tr.fallback.isOwn(s) })
		miss, after = after, jen.Return(e.slotMicrostep(tr.fallback, slot, wildcards))
	}
	var cases []gofile.Case
	for _, state := range slices.SortedFunc(maps.Keys(chains), inTreeOrder) {
		cases = append(cases, e.tryCase(tr, state, chains[state], miss, func(t *model.Transition) []jen.Code {
			return e.ifEnabled(t, append(e.fireAlone(t), jen.Return(jen.True()))...)
		}))
	}
	return gofile.Switch{
		Doc: doc, Receiver: e.stepReceiver(), Name: name, Results: []jen.Code{jen.Bool()},
		Subject: activeSlot(slot), Cases: cases, After: []jen.Code{after},
	}.Declare()
}

// fireLanes lets each region choose for itself.
func (e *emitter) fireLanes(tr *trigger, lanes [][]*model.State) []jen.Code {
	choices := make([]jen.Code, len(lanes))
	for i, lane := range lanes {
		name := "choose" + strconv.Itoa(i+1) + tr.name
		choices[i] = e.method(selectSection, tr.rank, name, func() jen.Code {
			cases := make([]gofile.Case, len(lane))
			for j, source := range lane {
				cases[j] = e.tryCase(tr, witness(source), []*model.State{source}, nil, e.choose)
			}
			return gofile.Switch{
				Doc:      fmt.Sprintf("%s returns the transition that one region takes for %s.", name, tr.what),
				Receiver: e.stepReceiver(), Name: name, Results: []jen.Code{jen.Int()},
				Subject: activeSlot(e.slotOf(lane[0])), Cases: cases, After: []jen.Code{jen.Return(impl("None"))},
			}.Declare()
		}).Call()
	}
	return []jen.Code{jen.Return(e.fireTogether().Call(choices...))}
}

// fireSearched leaves the search and its conflicts to the runtime.
func (e *emitter) fireSearched(tr *trigger) []jen.Code {
	chosen := e.tablesCall("Select", whole(step("s", "active")), e.try(tr), whole(jen.Id("chosen")))
	return []jen.Code{
		jen.Var().Id("chosen").Index(jen.Lit(e.layout.maxLeaves)).Int(),
		jen.Return(e.fireTogether().Call(chosen.Op("..."))),
	}
}

func (e *emitter) try(tr *trigger) *jen.Statement {
	name := "try" + tr.name
	return e.method(selectSection, tr.rank, name, func() jen.Code {
		var miss jen.Code
		after := jen.Return(impl("None"))
		if tr.fallback != nil {
			miss, after = after, jen.Return(e.try(tr.fallback).Call(jen.Id("source")))
		}
		var cases []gofile.Case
		for _, source := range tr.own.sources() {
			cases = append(cases, e.tryCase(tr, source, []*model.State{source}, miss, e.choose))
		}
		return gofile.Switch{
			Doc:      fmt.Sprintf("%s returns the first transition of source that is enabled for %s.", name, tr.what),
			Receiver: e.stepReceiver(), Name: name, Params: []gofile.Param{{Name: "source", Type: e.states.goType()}},
			Results: []jen.Code{jen.Int()}, Subject: jen.Id("source"), Cases: cases, After: []jen.Code{after},
		}.Declare()
	})
}

func (e *emitter) choose(t *model.Transition) []jen.Code {
	e.phased[t] = true
	return e.ifEnabled(t, jen.Return(jen.Lit(t.Index)))
}

// tryCase tries the transitions of the sources in turn. It ends with miss, if that is not nil.
func (e *emitter) tryCase(tr *trigger, label *model.State, sources []*model.State, miss jen.Code, attempt func(*model.Transition) []jen.Code) gofile.Case {
	c := e.stateCase(label, "")
	for _, source := range sources {
		for _, t := range tr.tried(source) {
			if c.Comment == "" {
				c.Comment = t.Pointer
			} else {
				c.Body = append(c.Body, gofile.Comment("%s", t.Pointer))
			}
			c.Body = append(c.Body, attempt(t)...)
			if !isConditional(t) {
				return c
			}
		}
	}
	if miss != nil {
		c.Body = append(c.Body, miss)
	}
	return c
}

// expire returns the method that fires the transition of a timer that is due.
func (e *emitter) expire() *jen.Statement {
	const name = "expire"
	return e.method(selectSection, len(e.events.texts)+2, name, func() jen.Code {
		return e.transitionSwitch(name, "fires a transition whose timer is due, if it is enabled.", func(t *model.Transition) []jen.Code {
			if t.Trigger != model.After {
				return nil
			}
			return e.ifEnabled(t, e.fireAlone(t)...)
		})
	})
}
