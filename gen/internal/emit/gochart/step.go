package gochart

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

func (e *emitter) hasTimers() bool { return e.layout.timers.total > 0 }

// settles reports whether a call goes on, or can fail, after its own transitions.
func (e *emitter) settles() bool { return e.hasTimers() || len(e.triggers.automatic) > 0 }

func (e *emitter) declareStep() {
	e.declare(gofile.Doc("%s is one call in progress.", e.step).
		Type().Id(e.step).StructFunc(func(g *jen.Group) {
		g.Id("s").Add(when(e.wide, jen.Op("*")), e.public("Snapshot"))
		g.Id("out").Op("*").Add(e.public("Result"))
		g.Add(when(e.scope.readsContext, jen.Id("context").Add(e.contextType())))
		g.Add(when(e.scope.readsState, jen.Id("before").Add(e.slotsType(), gofile.Comment("s.active as the microstep began"))))
		g.Add(when(slices.ContainsFunc(e.events.texts, e.convertsPayload), jen.Id("event").Add(e.events.goType())))
		g.Add(when(e.scope.total&needsEventName != 0, jen.Id("eventName").Add(gofile.ValueType())))
		g.Add(when(e.keepsDynamicPayload(), jen.Id("payload").Add(gofile.ValueType())))
		for _, event := range e.events.texts {
			if e.hasPayloadType(event) && e.scope.of(event)&needsPayload != 0 {
				g.Id(e.payloadField(event)).Add(e.payloadType(event))
			}
		}
		if e.settles() {
			g.Id("microsteps").Int()
			g.Err().Error()
		}
	}))
	e.declareMethods()
}

func (e *emitter) keepsDynamicPayload() bool {
	return e.scope.noEvent&needsPayload != 0 || e.scope.total&needsSharedPayload != 0 ||
		slices.ContainsFunc(e.events.texts, func(event string) bool {
			return !e.hasPayloadType(event) && e.scope.of(event)&needsPayload != 0
		})
}

// maxInlined is how many transitions a chart may have for Go to inline its helpers. A copy of each
// in every case saves a few nanoseconds a step, and takes most of the time of a build.
const maxInlined = 256

func (e *emitter) isLarge() bool { return len(e.chart.Transitions) > maxInlined }

// helper returns a small method of the step that does not depend on any state or transition.
func (e *emitter) helper(name, doc string, signatureAndBody func() *jen.Statement) *jen.Statement {
	return e.method(helperSection, 0, name, func() jen.Code {
		return gofile.Doc("%s %s", name, doc).
			Add(when(e.isLarge(), noInline()), e.stepFunc(name), signatureAndBody())
	})
}

// noInline ends a doc comment.
func noInline() *jen.Statement { return jen.Comment("//").Line().Comment("//go:noinline").Line() }

// noteLeaves keeps the configuration that $.state shows during the next microstep.
func (e *emitter) noteLeaves() jen.Code {
	return when(e.scope.readsState, step("before").Op("=").Add(step("s", "active")))
}

func (e *emitter) settle() *jen.Statement {
	return e.helper("settle", "ends a microstep and any that follow by themselves, and returns their error.", func() *jen.Statement {
		return jen.Params().Error().BlockFunc(func(g *jen.Group) {
			g.Add(e.noteLeaves())
			if len(e.triggers.automatic) > 0 {
				g.For(step("err").Op("==").Nil().Op("&&").Add(e.microstep(e.automaticTrigger()))).Block(e.count().Call(), e.noteLeaves())
			}
			g.If(step("err").Op("!=").Nil()).Block(step("out").Dot("Reset").Call())
			g.Return(step("err"))
		})
	})
}

func (e *emitter) count() *jen.Statement {
	return e.helper("count", "spends one microstep.", func() *jen.Statement {
		return jen.Params().Block(
			step("microsteps").Op("++"),
			jen.If(step("err").Op("==").Nil()).Block(
				step("err").Op("=").Add(impl("CheckMicrosteps")).Call(step("microsteps"), step("out", "MaxMicrosteps")),
			),
		)
	})
}

func (e *emitter) arm() *jen.Statement {
	return e.helper("arm", "starts the timer of a delayed transition.", func() *jen.Statement {
		timer, transition, delay := jen.Id("timer"), jen.Id("transition"), jen.Id("delay")
		return jen.Params(jen.Add(timer).Op("*").Add(impl("Timer")), jen.Add(transition).Int(), jen.Add(delay).Float64()).Block(
			jen.If(jen.Op("!").Add(step("s", "clock", "Arm")).Call(timer, transition, delay)).Block(
				step("err").Op("=").Add(impl("Overflow")).Call(transition),
			),
		)
	})
}

func (e *emitter) entered() *jen.Statement { return e.lister("entered", "Entered") }
func (e *emitter) exited() *jen.Statement  { return e.lister("exited", "Exited") }

func (e *emitter) lister(name, field string) *jen.Statement {
	return e.helper(name, "adds a state to the result.", func() *jen.Statement {
		return jen.Params(jen.Id("state").Add(e.states.goType())).Block(appendTo(step("out", field), jen.Id("state")))
	})
}

func (e *emitter) took() *jen.Statement {
	return e.helper("took", "adds a transition to the result.", func() *jen.Statement {
		return jen.Params(jen.Id("transition").Int()).Block(
			step("out", "Changed").Op("=").True(),
			appendTo(step("out", "Transitions"), jen.Id("transition")),
		)
	})
}

func (e *emitter) request() *jen.Statement {
	return e.helper("request", "adds an effect to the result.", func() *jen.Statement {
		return jen.Params(jen.Id("call").Add(e.public("Call"))).Block(appendTo(step("out", "Effects"), jen.Id("call")))
	})
}
