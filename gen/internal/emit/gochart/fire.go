package gochart

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// maxAimed is how many slots a transition writes itself. A longer way down is left to the runtime,
// so that the output does not grow with transitions times depth.
const maxAimed = 4

// fireAlone fires a transition that is the only one of its microstep.
func (e *emitter) fireAlone(t *model.Transition) []jen.Code {
	if t.Trigger != model.OnAnyEvent {
		return e.firing(t)
	}
	// Every event of its source may come to a wildcard.
	name := "fire" + strconv.Itoa(t.Index)
	return []jen.Code{e.method(fireSection, t.Index, name, func() jen.Code {
		return gofile.Doc("%s fires %s.", name, t.Pointer).Add(e.stepFunc(name)).Params().Block(e.firing(t)...)
	}).Call()}
}

func (e *emitter) firing(t *model.Transition) []jen.Code {
	if !isMove(t) {
		return slices.Concat(e.departure(t), []jen.Code{e.took().Call(jen.Lit(t.Index))}, e.requests(t.Effects), e.arrival(t))
	}
	if last := len(t.Effects) - 1; last >= 0 && e.canHappen(t.Effects[last]) {
		if call := e.compiledCall(t.Effects[last]); len(call.Stmts) == 0 {
			return append(e.requests(t.Effects[:last]), e.move(t, step("s"), step("out"), call.Code))
		}
	}
	return append(e.requests(t.Effects), e.move(t, step("s"), step("out"), nil))
}

// isMove reports whether a transition only swaps one leaf for another in a slot.
func isMove(t *model.Transition) bool {
	return t.From.Parent == t.Domain && t.To.Parent == t.Domain && t.To == t.Destination() && exitsPlainly(t.From) && entersPlainly(t.To)
}

// move fires such a transition, with at most one of its effects. It is a single call, because
// a processor can predict only so many: in a large chart each further one costs more than the rest of the step.
func (e *emitter) move(t *model.Transition, snapshot, out, effect jen.Code) jen.Code {
	name, what, withEffect := "move", "a transition between two leaves", effect != nil
	if withEffect {
		name, what = "moveWith", what+" and its effect"
	}
	e.method(helperSection, 0, name, func() jen.Code {
		transition, from, to, call := jen.Id("transition"), jen.Id("from"), jen.Id("to"), jen.Id("call")
		result := func(field string) *jen.Statement { return jen.Id("out").Dot(field) }
		return gofile.Doc("%s adds %s to the result, and returns its target. "+
			"A copy in every case would be slower, to build and to run.", name, what).Add(noInline()).
			Func().Params(jen.Id("out").Op("*").Add(e.public("Result"))).Id(name).
			Params(jen.Add(transition).Int(), jen.List(from, to).Add(e.states.goType()), when(withEffect, jen.Add(call, e.public("Call")))).
			Add(e.states.goType()).Block(
			result("Changed").Op("=").True(),
			appendTo(result("Exited"), from),
			appendTo(result("Transitions"), transition),
			when(withEffect, appendTo(result("Effects"), call)),
			appendTo(result("Entered"), to),
			jen.Return(to),
		)
	})
	return jen.Add(snapshot).Dot("active").Index(jen.Lit(e.layout.slot(t.Domain))).Op("=").
		Add(out).Dot(name).Call(jen.Lit(t.Index), e.state(t.From), e.state(t.To), when(withEffect, effect))
}

// departure exits the active descendants of a transition's domain.
func (e *emitter) departure(t *model.Transition) []jen.Code {
	switch {
	case t.Domain != t.From:
		return []jen.Code{e.exit(t.From.Below(t.Domain))}
	case isLeaf(t.From):
		return nil
	default:
		return []jen.Code{e.exitBelow(t.From)}
	}
}

// arrival writes the children that a transition wishes for into their slots, and enters them.
func (e *emitter) arrival(t *model.Transition) []jen.Code {
	if t.Domain != nil && isLeaf(t.Domain) {
		return nil
	}
	destination := t.Destination()
	var code []jen.Code
	for state := destination; state != t.Domain && len(code) <= maxAimed; state = state.Parent {
		if !isRegion(state) {
			code = slices.Insert(code, 0, jen.Code(activeSlot(e.layout.slot(state.Parent)).Op("=").Add(e.state(state))))
		}
	}
	if len(code) > maxAimed {
		code = []jen.Code{e.tablesCall("Aim", whole(step("s", "active")), e.state(destination))}
	}
	if t.To != destination {
		if slots := e.layout.recorded(t.To); slots.width > 0 {
			code = append(code, copySlots("active", slots, "memory", e.layout.memory[t.To]))
		}
	}
	if destination == t.Domain || t.Domain != nil && t.Domain.Kind == model.Parallel {
		return append(code, e.enterBelow(t.Domain))
	}
	return append(code, e.enter(destination.Below(t.Domain)))
}

// copySlots copies between two arrays of the snapshot.
func copySlots(toArray string, to span, fromArray string, from span) jen.Code {
	if to.width == 1 {
		return step("s", toArray).Index(jen.Lit(to.first)).Op("=").Add(step("s", fromArray)).Index(jen.Lit(from.first))
	}
	slice := func(array string, s span) jen.Code {
		return step("s", array).Index(jen.Lit(s.first), jen.Lit(s.first+s.width))
	}
	return jen.Copy(slice(toArray, to), slice(fromArray, from))
}

// fireTogether returns the method that fires the transitions of several regions as one microstep.
func (e *emitter) fireTogether() *jen.Statement {
	const name = "fire"
	return e.method(fireSection, len(e.chart.Transitions), name, func() jen.Code {
		chosen, first, i, transition := jen.Id("chosen"), jen.Id("first"), jen.Id("i"), jen.Id("transition")
		fired := step("out", "Transitions")
		each := func(list jen.Code, phase string) jen.Code {
			return jen.For(jen.List(jen.Id("_"), transition).Op(":=").Range().Add(list)).Block(step(phase).Call(transition))
		}
		return gofile.Doc("%s fires transitions that are given in tree order, and reports whether there were any.", name).
			Add(e.stepFunc(name)).Params(jen.Add(chosen).Op("...").Int()).Bool().Block(
			jen.Add(first).Op(":=").Len(fired),
			jen.Add(fired).Op("=").Add(impl("Record")).Call(fired, chosen),
			jen.If(jen.Len(fired).Op("==").Add(first)).Block(jen.Return(jen.False())),
			step("out", "Changed").Op("=").True(),
			jen.For(jen.Add(i).Op(":=").Len(chosen).Op("-").Lit(1), jen.Add(i).Op(">=").Lit(0), jen.Add(i).Op("--")).
				Block(step("depart").Call(jen.Add(chosen).Index(i))),
			each(jen.Add(fired).Index(first, jen.Empty()), "act"),
			each(chosen, "arrive"),
			jen.Return(jen.True()),
		)
	})
}

// declarePhases completes fireTogether, once every trigger has chosen its transitions.
func (e *emitter) declarePhases() {
	if len(e.phased) == 0 {
		return
	}
	phase := func(order int, name, doc string, code func(*model.Transition) []jen.Code) {
		e.method(fireSection, len(e.chart.Transitions)+order, name, func() jen.Code {
			return e.transitionSwitch(name, doc, func(t *model.Transition) []jen.Code {
				if !e.phased[t] {
					return nil
				}
				return code(t)
			})
		})
	}
	phase(1, "depart", "exits the states that a transition leaves.", e.departure)
	phase(2, "act", "requests a transition's own effects.", func(t *model.Transition) []jen.Code { return e.requests(t.Effects) })
	phase(3, "arrive", "enters the states that a transition reaches.", e.arrival)
}

// transitionSwitch declares a method with a case for each transition that has code.
func (e *emitter) transitionSwitch(name, doc string, code func(*model.Transition) []jen.Code) jen.Code {
	var cases []gofile.Case
	for _, t := range e.chart.Transitions {
		if body := code(t); len(body) > 0 {
			cases = append(cases, gofile.Case{Value: t.Index, Label: jen.Lit(t.Index), Comment: t.Pointer, Body: body})
		}
	}
	return gofile.Switch{
		Doc: name + " " + doc, Receiver: e.stepReceiver(), Name: name,
		Params: []gofile.Param{{Name: "transition", Type: jen.Int()}}, Subject: jen.Id("transition"), Cases: cases,
	}.Declare()
}
