package gochart

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/runtime/value"
)

// stepBody makes the step m from the receiver s and the fields, and runs work on it.
func (e *emitter) stepBody(fields []jen.Code, work ...jen.Code) *jen.Statement {
	return e.stepBodyFrom(jen.Id("s"), fields, work...)
}

func (e *emitter) stepBodyFrom(snapshot jen.Code, fields []jen.Code, work ...jen.Code) *jen.Statement {
	context := jen.Id("context").Add(when(e.bindings.Context == nil, jen.Dot("OrNull").Call()))
	fields = append([]jen.Code{
		keyed("s", snapshot), keyed("out", jen.Id("out")), when(e.scope.readsContext, keyed("context", context)),
	}, fields...)
	return jen.Block(slices.Concat([]jen.Code{
		jen.Id("m").Op(":=").Id(e.step).Values(fields...),
		orKeepSnapshot(e.begin().Call(when(!e.chart.Flat, jen.Id("now")))),
	}, work, []jen.Code{jen.Return(step("s"), jen.Nil())})...)
}

func orKeepSnapshot(call jen.Code) jen.Code { return onError(call, jen.Return(jen.Id("s"), jen.Err())) }

func (e *emitter) settling() jen.Code {
	if !e.settles() {
		return jen.Null()
	}
	return orKeepSnapshot(e.settle().Call())
}

func dynamicPayload(need needs) jen.Code {
	return when(need&needsPayload != 0, keyed("payload", jen.Id("payload").Dot("OrNull").Call()))
}

func (e *emitter) declareStart() {
	if e.chart.Flat {
		e.declareFlatStart()
		return
	}
	start := "Start" + e.file.Name
	e.declare(gofile.Doc("%s enters the initial state at time now, in milliseconds.", start).
		Func().Id(start).Add(e.signature(nil).params()).Params(e.stepResults()...).
		Block(jen.Return(e.startCall(arguments{"payload": gofile.ValueType().Values()}))))

	slots := jen.Add(e.slotsType()).ValuesFunc(func(g *jen.Group) {
		for _, state := range e.layout.initialSlots(e.chart.Initial) {
			g.Add(e.state(state))
		}
	})
	initial := e.public("Snapshot").Values(keyed("active", slots), keyed("clock", impl("NewClock").Call()))
	e.declare(e.snapshotFunc("start").Add(e.startSignature().params()).Params(e.stepResults()...).
		Add(e.stepBodyFrom(initial, []jen.Code{dynamicPayload(e.scope.noEvent)}, e.enter(e.chart.Initial), e.settling())))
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
	e.declare(gofile.Switch{
		Doc:      "Send sends the event that a constant names. A payload is decoded if its event has a Go type.",
		Receiver: &gofile.Param{Name: "s", Type: e.public("Snapshot")}, Name: "Send", Params: send, Results: e.stepResults(),
		Subject: event, Cases: cases, After: refusal(impl("UnknownEvent").Call(jen.Id("event").Dot("String").Call())),
	}.Declare())

	other := e.signature(dynamicPayloadType(e.scope.anyEvent)).after("name", jen.String())
	e.declare(gofile.Doc("Deliver is Send for a name that is known only at run time. Only wildcards answer one that is not in the document.").
		Add(e.snapshotFunc("Deliver"), e.deliverSignature().params()).Params(e.stepResults()...).Block(
		jen.If(jen.Add(event).Op(":=").Add(e.events.lookup("Find", jen.Id("name"))), jen.Add(event).Op("!=").Lit(0)).
			Block(jen.Return(jen.Id("s").Dot("Send").Add(send.call(nil)))),
		jen.Return(jen.Id("s").Dot("deliverOther").Add(other.call(nil))),
	))
	e.declare(e.snapshotFunc("deliverOther").Add(other.params()).Params(e.stepResults()...).Add(e.stepBody([]jen.Code{
		when(e.scope.anyEvent&needsEventName != 0, keyed("eventName", jen.Qual(gofile.Value, "String").Call(jen.Id("name")))),
		dynamicPayload(e.scope.anyEvent),
	}, e.answer(e.wildcardTrigger()), e.settling())))
}

func (e *emitter) declareSend(rank int, event string) {
	need, name := e.scope.of(event), "Send"+e.events.parts[event]
	payload := dynamicPayload(need)
	if e.hasPayloadType(event) {
		payload = when(need&needsPayload != 0, keyed(e.payloadField(event), jen.Id("payload")))
	}
	e.declare(gofile.Doc("%s sends the event %q.", name, event).
		Add(e.snapshotFunc(name), e.signature(e.payloadType(event)).params()).Params(e.stepResults()...).Add(e.stepBody([]jen.Code{
		when(e.convertsPayload(event), keyed("event", e.events.constant(event))),
		when(need&needsEventName != 0, keyed("eventName", e.file.Constant(value.String(event)))),
		payload,
	}, e.answer(e.eventTrigger(rank, event)), e.settling())))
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
		return jen.Return(jen.Id("s").Dot("Send" + e.events.parts[event]).Add(e.signature(e.payloadType(event)).call(given)))
	}
	bound, decoded := e.bindings.Events[event], jen.Id("decoded")
	if bound == nil {
		return []jen.Code{call(nil)}
	}
	return []jen.Code{
		jen.Var().Add(decoded, e.payloadType(event)),
		onError(e.conv.Decode(bound, jen.Id("payload").Dot("OrNull").Call(), jen.Op("&").Add(decoded)),
			refusal(impl("BadPayload").Call(jen.Lit(event), jen.Err()))...),
		call(arguments{"payload": decoded}),
	}
}

func refusal(err jen.Code) []jen.Code {
	return []jen.Code{jen.Id("out").Dot("Reset").Call(), jen.Return(jen.Id("s"), err)}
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
	e.declare(e.snapshotFunc("advance").Add(e.advanceSignature().params()).Params(e.stepResults()...).
		Add(e.stepBody([]jen.Code{dynamicPayload(e.scope.noEvent)}, e.expiring()...)))
}

func (e *emitter) expiring() []jen.Code {
	if !e.hasTimers() {
		return nil
	}
	transition, now := jen.Id("transition"), jen.Id("now")
	return []jen.Code{
		step("s", "clock", "Time").Op("=").Add(snapshotField("clock")).Dot("Time"),
		jen.For().Block(
			jen.Add(transition).Op(":=").Add(step("s", "clock", "Expire")).Call(whole(step("s", "timers")), now),
			jen.If(jen.Add(transition).Op("==").Add(impl("None"))).Block(jen.Break()),
			e.count().Call(),
			e.expire().Call(transition),
			e.settling(),
			jen.If(jen.Id("one")).Block(jen.Return(step("s"), jen.Nil())),
		),
		step("s", "clock", "Time").Op("=").Add(now),
	}
}
