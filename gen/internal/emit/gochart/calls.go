package gochart

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/runtime/value"
)

// stepBody makes the step m from the receiver s and the assignments, and runs work on it.
func (e *emitter) stepBody(assignments []jen.Code, work ...jen.Code) *jen.Statement {
	// Go would build a composite literal aside and then copy it, which doubles the time of a short step.
	return jen.Block(slices.Concat(e.admission(), []jen.Code{
		jen.Var().Id("m").Id(e.step),
		jen.List(step("s"), step("out")).Op("=").List(jen.Id("s"), jen.Id("out")),
		when(e.scope.readsContext, set("context", parameter("context", e.bindings.Context))),
		e.noteLeaves(),
	}, assignments, work, []jen.Code{e.succeed(step("s"))})...)
}

// reachNow moves the step's clock to the time of the call.
func (e *emitter) reachNow() jen.Code {
	return when(!e.chart.Flat, step("s", "clock", "Time").Op("=").Id("now"))
}

// admission empties the result and refuses a call that cannot be made.
func (e *emitter) admission() []jen.Code {
	now := when(!e.chart.Flat, jen.Id("now"))
	refuse := func(condition, err jen.Code) jen.Code { return jen.If(condition).Block(e.fail(err)) }
	return []jen.Code{
		jen.Id("out").Dot("Reset").Call(),
		refuse(snapshotField("active").Index(jen.Lit(0)).Op("==").Lit(0), impl("NotStarted").Call()),
		when(!e.chart.Flat, refuse(jen.Op("!").Add(snapshotField("clock")).Dot("Allows").Call(now), snapshotField("clock").Dot("Refuse").Call(now))),
		when(e.scope.readsContext && e.bindings.Context != nil, refuse(jen.Id("context").Op("==").Nil(), impl("NilContext").Call())),
	}
}

func set(field string, to jen.Code) jen.Code { return step(field).Op("=").Add(to) }

func (e *emitter) settling() jen.Code {
	if !e.settles() {
		return jen.Null()
	}
	return onError(e.settle().Call(), e.fail(jen.Err()))
}

func dynamicPayload(need needs) jen.Code {
	return when(need&needsPayload != 0, set("payload", parameter("payload", nil)))
}

func (e *emitter) declareStart() {
	if e.chart.Flat {
		e.declareFlatStart()
		return
	}
	start, next := "Start"+e.file.Name, jen.Id("next")
	e.declare(gofile.Doc("%s enters the initial state at time now, in milliseconds.", start).
		Func().Id(start).Add(e.signature(nil).params()).Params(e.stepResults()...).
		Block(jen.Return(e.startCall(arguments{"payload": gofile.ValueType().Values()}))))

	slots := jen.Add(e.slotsType()).ValuesFunc(func(g *jen.Group) {
		for _, state := range e.layout.initialSlots(e.chart.Initial) {
			g.Add(e.state(state))
		}
	})
	e.declare(jen.Func().Params(e.public("Snapshot")).Id("start").Add(e.startSignature().params()).Params(e.stepResults()...).Block(
		jen.Id("s").Op(":=").Add(e.public("Snapshot")).Values(keyed("active", slots), keyed("clock", impl("NewClock").Call())),
		jen.List(next, jen.Err()).Op(":=").Id("s").Dot("enter").Add(e.startSignature().call(nil)),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(e.public("Snapshot").Values(), jen.Err())),
		jen.Return(next, jen.Nil()),
	))
	e.declareStepCall("", "enter", e.startSignature(),
		e.stepBody([]jen.Code{dynamicPayload(e.scope.noEvent)}, e.reachNow(), e.enter(e.chart.Initial), e.settling()))
}

func (e *emitter) startCall(given arguments) *jen.Statement {
	return e.public("Snapshot").Values().Dot("start").Add(e.startSignature().call(given))
}

func (e *emitter) declareFlatStart() {
	start, state, none := "Start"+e.file.Name, jen.Id("state"), e.public("Snapshot").Values()
	doc, result := "returns the machine in its initial state. It requests no effects.", jen.Id(start+"At").Call(e.state(e.chart.Initial))
	if e.chart.Initial == nil {
		doc, result = "fails, because the document names no initial state.", jen.List(none, impl("NoStartState").Call())
	}
	e.declare(gofile.Doc("%s %s", start, doc).Func().Id(start).Params().Params(e.stepResults()...).Block(jen.Return(result)))
	e.declare(gofile.Doc("%sAt returns the machine in the given state.", start).
		Func().Id(start+"At").Params(jen.Add(state, e.states.goType())).Params(e.stepResults()...).Block(
		jen.If(jen.Op("!").Add(e.states.lookup("Has", state))).Block(
			jen.Return(none, impl("UnknownState").Call(jen.Add(state).Dot("String").Call())),
		),
		jen.Return(e.public("Snapshot").Values(keyed("active", e.slotsType().Values(state))), jen.Nil()),
	))
}

func (e *emitter) declareSends() {
	cases := make([]gofile.Case, len(e.events.texts))
	for i, event := range e.events.texts {
		e.declareSend(i, event)
		cases[i] = gofile.Case{Value: i + 1, Label: e.events.constant(event), Body: e.forward(event)}
	}
	event, send := jen.Id("event"), e.sendSignature().after("event", e.events.goType())
	doc := e.declareWrapper("Send sends the event that a constant names. A payload is decoded if its event has a Go type.", "Send", send)
	name, receiver, results := e.worker("Send")
	e.declare(gofile.Switch{
		Doc: doc, Receiver: receiver, Name: name, Params: send, Results: results,
		Subject: event, Cases: cases, After: e.refusal(impl("UnknownEvent").Call(jen.Id("event").Dot("String").Call())),
	}.Declare())

	other := e.signature(dynamicPayloadType(e.scope.anyEvent)).after("name", jen.String())
	e.declareStepCall("Deliver is Send for a name that is known only at run time. Only wildcards answer one that is not in the document.",
		"Deliver", e.deliverSignature(), jen.Block(
			jen.If(jen.Add(event).Op(":=").Add(e.events.lookup("Find", jen.Id("name"))), jen.Add(event).Op("!=").Lit(0)).
				Block(e.handOver("Send", send.call(nil))),
			e.handOver("deliverOther", other.call(nil)),
		))
	e.declareWorker("", "deliverOther", other, e.stepBody([]jen.Code{
		when(e.scope.anyEvent&needsEventName != 0, set("eventName", jen.Qual(gofile.Value, "String").Call(jen.Id("name")))),
		dynamicPayload(e.scope.anyEvent),
	}, e.reachNow(), e.answer(e.wildcardTrigger()), e.settling()))
}

func (e *emitter) declareSend(rank int, event string) {
	name := "Send" + e.events.parts[event]
	e.declareStepCall(fmt.Sprintf("%s sends the event %q.", name, event),
		name, e.signature(e.payloadType(event)), e.sendBody(event, e.eventTrigger(rank, event)))
}

func (e *emitter) sendBody(event string, tr *trigger) jen.Code {
	if body, ok := e.directBody(tr); ok {
		return body
	}
	need := e.scope.of(event)
	payload := dynamicPayload(need)
	if e.hasPayloadType(event) {
		payload = when(need&needsPayload != 0, set(e.payloadField(event), jen.Id("payload")))
	}
	return e.stepBody([]jen.Code{
		when(e.convertsPayload(event), set("event", e.events.constant(event))),
		when(need&needsEventName != 0, set("eventName", e.file.Constant(value.String(event)))),
		payload,
	}, e.reachNow(), e.answer(tr), e.settling())
}

func (e *emitter) answer(tr *trigger) jen.Code {
	if tr == nil {
		return jen.Null()
	}
	return e.microstep(tr)
}

// forward passes a call of Send on to the event's own method.
func (e *emitter) forward(event string) []jen.Code {
	call := func(given arguments) jen.Code {
		return e.handOver("Send"+e.events.parts[event], e.signature(e.payloadType(event)).call(given))
	}
	bound, decoded := e.bindings.Events[event], jen.Id("decoded")
	if bound == nil {
		return []jen.Code{call(nil)}
	}
	return []jen.Code{
		jen.Var().Add(decoded, e.payloadType(event)),
		onError(e.conv.Decode(bound, parameter("payload", nil), jen.Op("&").Add(decoded)),
			e.refusal(impl("BadPayload").Call(jen.Lit(event), jen.Err()))...),
		call(arguments{"payload": decoded}),
	}
}

func (e *emitter) refusal(err jen.Code) []jen.Code {
	return []jen.Code{jen.Id("out").Dot("Reset").Call(), e.fail(err)}
}

func (e *emitter) declareAdvance() {
	if e.chart.Flat {
		return
	}
	public := func(name string, one bool, doc string) {
		given := arguments{"one": jen.Lit(one), "payload": gofile.ValueType().Values()}
		e.declare(gofile.Doc("%s %s", name, doc).Add(e.snapshotFunc(name), e.signature(nil).params()).Params(e.stepResults()...).
			Block(jen.Return(jen.Id("s").Dot("advance").Add(e.advanceSignature().call(given)))))
	}
	public("Advance", false, "fires the timers that are due by now, each at its own deadline. Sending an event fires none.")
	public("AdvanceOne", true, "fires the first timer that is due by now, and stops at its time. With none due it moves to now.")
	e.declareStepCall("", "advance", e.advanceSignature(), e.stepBody([]jen.Code{dynamicPayload(e.scope.noEvent)}, e.expiring(), e.reachNow()))
}

func (e *emitter) expiring() jen.Code {
	if !e.hasTimers() {
		return jen.Null()
	}
	transition := jen.Id("transition")
	return jen.For().Block(
		jen.Add(transition).Op(":=").Add(step("s", "clock", "Expire")).Call(whole(step("s", "timers")), jen.Id("now")),
		jen.If(jen.Add(transition).Op("==").Add(impl("None"))).Block(jen.Break()),
		e.count().Call(),
		e.expire().Call(transition),
		e.settling(),
		jen.If(jen.Id("one")).Block(e.succeed(step("s"))),
	)
}
