package gochart

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// A state that is entered or exited plainly only has to be listed in the result.
func entersPlainly(s *model.State) bool { return isLeaf(s) && len(s.Entry) == 0 && delayed(s) == nil }
func exitsPlainly(s *model.State) bool  { return isLeaf(s) && len(s.Exit) == 0 && delayed(s) == nil }

func (e *emitter) stateMethod(prefix string, state *model.State, doc string, body func() []jen.Code) jen.Code {
	name := prefix + e.states.parts[state.ID]
	return e.method(stateSection, state.Index, name, func() jen.Code {
		return gofile.Doc("%s %s %s.", name, doc, state.Pointer).Add(e.stepFunc(name)).Params().Block(body()...)
	}).Call()
}

// exit exits an active state after its descendants. The slot that holds it is the caller's to change.
func (e *emitter) exit(state *model.State) jen.Code {
	if exitsPlainly(state) {
		return e.exited().Call(e.state(state))
	}
	return e.stateMethod("exit", state, "exits", func() []jen.Code {
		var code []jen.Code
		for _, history := range state.Histories {
			memory := e.layout.memory[history]
			if slots := e.layout.recorded(history); slots.width > 0 {
				code = append(code, copySlots("memory", memory, "active", slots))
			} else {
				code = append(code, step("s", "memory").Index(jen.Lit(memory.first)).Op("=").Add(e.state(state)))
			}
		}
		code = append(code, e.exitChildren(state)...)
		for i := range delayed(state) {
			code = append(code, e.timer(state, i).Op("=").Add(impl("Timer")).Values())
		}
		return slices.Concat(code, []jen.Code{e.exited().Call(e.state(state))}, e.requests(state.Exit))
	})
}

// enter enters a state, and below it the children that its slots hold or else the initial ones.
func (e *emitter) enter(state *model.State) jen.Code {
	if entersPlainly(state) {
		return e.entered().Call(e.state(state))
	}
	return e.stateMethod("enter", state, "enters", func() []jen.Code {
		code := []jen.Code{e.entered().Call(e.state(state))}
		for i, t := range delayed(state) {
			code = append(code, e.arm().Call(jen.Op("&").Add(e.timer(state, i)), jen.Lit(t.Index), gofile.Float(t.Delay)))
		}
		return slices.Concat(code, e.requests(state.Entry), e.enterChildren(state))
	})
}

func (e *emitter) timer(state *model.State, i int) *jen.Statement {
	return step("s", "timers").Index(jen.Lit(e.layout.timers.spans[state].first + i))
}

// exitBelow and enterBelow are for a state that stays active.
func (e *emitter) exitBelow(state *model.State) jen.Code {
	return e.stateMethod("empty", state, "exits the descendants of", func() []jen.Code { return e.exitChildren(state) })
}

func (e *emitter) enterBelow(state *model.State) jen.Code {
	return e.stateMethod("fill", state, "enters the descendants of", func() []jen.Code { return e.enterChildren(state) })
}

func (e *emitter) exitChildren(state *model.State) []jen.Code {
	if state.Kind == model.Compound {
		child := e.activeChild(state, "exit", exitsPlainly, e.exit, e.exited)
		return []jen.Code{child, activeSlot(e.layout.slot(state)).Op("=").Lit(0)}
	}
	var code []jen.Code
	for _, region := range slices.Backward(state.Children) {
		code = append(code, e.exit(region))
	}
	return code
}

func (e *emitter) enterChildren(state *model.State) []jen.Code {
	if state.Kind == model.Compound {
		slot := e.layout.slot(state)
		return []jen.Code{
			jen.If(activeSlot(slot).Op("==").Lit(0)).Block(activeSlot(slot).Op("=").Add(e.state(state.Initial))),
			e.activeChild(state, "enter", entersPlainly, e.enter, e.entered),
		}
	}
	var code []jen.Code
	for _, region := range state.Children {
		code = append(code, e.enter(region))
	}
	return code
}

// activeChild enters or exits whichever child of a compound state is in its slot.
func (e *emitter) activeChild(parent *model.State, verb string, isPlain func(*model.State) bool, visit func(*model.State) jen.Code, list func() *jen.Statement) jen.Code {
	if len(parent.Children) == 1 {
		return visit(parent.Children[0])
	}
	slot := activeSlot(e.layout.slot(parent))
	busy := slices.DeleteFunc(slices.Clone(parent.Children), isPlain)
	var plain []jen.Code
	if len(busy) < len(parent.Children) {
		plain = append(plain, list().Call(slot))
	}
	switch {
	case len(busy) == 0:
		return plain[0]
	case len(busy) <= gofile.MaxCases:
		return jen.Switch(slot).BlockFunc(func(g *jen.Group) {
			for _, child := range busy {
				g.Case(e.state(child)).Block(visit(child))
			}
			g.Add(when(plain != nil, jen.Default().Block(plain...)))
		})
	}
	name := "childOf" + e.states.parts[parent.ID] + "_" + verb
	return e.method(stateSection, parent.Index, name, func() jen.Code {
		cases := make([]gofile.Case, len(busy))
		for i, child := range busy {
			cases[i] = e.stateCase(child, child.Pointer, visit(child), when(plain != nil, jen.Return()))
		}
		return gofile.Switch{
			Doc:      fmt.Sprintf("%s %ss the child of %s that is in its slot.", name, verb, parent.Pointer),
			Receiver: e.stepReceiver(), Name: name, Subject: slot, Cases: cases, After: plain,
		}.Declare()
	}).Call()
}
