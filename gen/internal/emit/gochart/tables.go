package gochart

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
)

var kindNames = map[model.StateKind]string{
	model.Atomic: "Atomic", model.Final: "Final", model.Compound: "Compound", model.Parallel: "Parallel",
	model.ShallowHistory: "ShallowHistory", model.DeepHistory: "DeepHistory",
}

func (e *emitter) declareTables() {
	transitions := e.transitionRows()
	e.declare(jen.Var().Id(e.tables).Op("=").Add(impl("Tables")).Types(e.states.goType()).Add(gofile.Lines(
		when(e.chart.Flat, keyed("Flat", jen.True())),
		keyed("Names", jen.Op("&").Id(e.states.table)),
		keyed("States", jen.Index().Add(impl("State")).Types(e.states.goType()).Add(gofile.Lines(e.stateRows()...))),
		when(len(transitions) > 0,
			keyed("Transitions", jen.Index().Add(impl("Transition")).Types(e.states.goType()).Add(gofile.Lines(transitions...)))),
	)))
	e.declareNames(e.states)
	e.declareNames(e.events)
	if len(e.effects.texts) > 0 {
		e.declareNames(e.effects)
	}
}

func (e *emitter) declareNames(n enum) {
	texts := make([]jen.Code, len(n.texts))
	for i, text := range n.texts {
		texts[i] = n.constant(text).Op(":").Lit(text)
	}
	e.declare(jen.Var().Id(n.table).Op("=").Add(impl("Names")).Types(n.goType()).Add(gofile.Lines(
		keyed("Type", jen.Lit(n.name)),
		keyed("Texts", jen.Index().String().Add(gofile.Lines(texts...))),
	)))
}

func (e *emitter) stateRows() []jen.Code {
	row := func(state *model.State, kind model.StateKind, parent, last *model.State, places span) jen.Code {
		return e.state(state).Op(":").Values(
			keyed("Kind", impl(kindNames[kind])),
			when(parent != nil, keyed("Parent", e.state(parent))),
			when(last != state, keyed("Last", e.state(last))),
			when(places.width > 0, keyed("Slot", jen.Lit(places.first))),
			when(places.width > 0, keyed("Width", jen.Lit(places.width))),
		)
	}
	states := e.chart.States
	var last *model.State
	if len(states) > 0 {
		last = states[len(states)-1]
	}
	rows := []jen.Code{row(nil, model.Compound, nil, last, span{0, e.layout.slots.total})}
	for _, state := range states {
		places, isHistory := e.layout.memory[state]
		if !isHistory {
			places = e.layout.slots.spans[state]
		}
		rows = append(rows, row(state, state.Kind, state.Parent, states[state.Last], places))
	}
	return rows
}

func (e *emitter) transitionRows() []jen.Code {
	timers := map[*model.Transition]int{}
	for _, state := range e.chart.States {
		for i, t := range delayed(state) {
			timers[t] = e.layout.timers.spans[state].first + i
		}
	}
	var rows []jen.Code
	for _, t := range e.chart.Transitions {
		if timer, isDelayed := timers[t]; isDelayed || e.phased[t] {
			rows = append(rows, jen.Lit(t.Index).Op(":").Values(
				keyed("From", e.state(t.From)),
				when(t.Domain != nil, keyed("Domain", e.state(t.Domain))),
				when(isDelayed, keyed("Delayed", jen.True())),
				when(isDelayed, keyed("Timer", jen.Lit(timer))),
			))
		}
	}
	return rows
}
