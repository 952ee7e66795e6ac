package gochart

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// needs is what one kind of call must put into the step for the queries that it may evaluate.
type needs uint8

const (
	needsPayload       needs = 1 << iota
	needsSharedPayload       // a query that also serves other calls reads the payload
	needsEventName           // such a query reads $.event
)

// scope is what the chart's queries read of `$`, and on which occasions.
type scope struct {
	occasions                map[*expr.Query]model.Occasions
	readsState, readsContext bool

	events                   map[string]needs
	anyEvent, noEvent, total needs
}

func newScope(chart *model.Chart) scope {
	s := scope{occasions: chart.Occasions(), events: map[string]needs{}}
	for query, occasions := range s.occasions {
		if occasions.Never() {
			continue
		}
		s.readsState = s.readsState || query.Reads("state")
		s.readsContext = s.readsContext || query.Reads("context")
		need := needsOf(query, occasions)
		s.total |= need
		for _, event := range occasions.Events {
			s.events[event] |= need
		}
		if occasions.AnyEvent {
			s.anyEvent |= need
		}
		if occasions.NoEvent {
			s.noEvent |= need
		}
	}
	return s
}

func needsOf(query *expr.Query, occasions model.Occasions) (need needs) {
	if query.Reads("payload") {
		need = needsPayload
		if isShared(occasions) {
			need |= needsSharedPayload
		}
	}
	if query.Reads("event") && isShared(occasions) {
		need |= needsEventName
	}
	return need
}

// isShared reports whether $.event is known only at run time.
func isShared(occasions model.Occasions) bool {
	_, only := occasions.Only()
	return !only && (occasions.AnyEvent || len(occasions.Events) > 0)
}

func (s scope) of(event string) needs { return s.events[event] | s.anyEvent }

// site is where the code of a query stands.
type site bool

const (
	inStep site = false // in a method of the step
	inSend site = true  // in the Send method of its only event, which has the payload and the context as parameters
)

// compile calls translate with the `$` of query, and adds what that has to compute first.
func (e *emitter) compile(query *expr.Query, at site, fail func(err jen.Code) jen.Code, translate func(goexpr.Binding, goexpr.Env) goexpr.Fragment) goexpr.Fragment {
	occasions := e.scope.occasions[query]
	event := computed(step("eventName").Dot("OrNull").Call())
	payload, context := computed(step("payload")), computed(step("context"))
	converted := false
	switch name, only := occasions.Only(); {
	case only:
		event = computed(e.file.Constant(value.String(name)))
		if bound := e.bindings.Events[name]; bound != nil {
			payload = computed(step(e.payloadField(name)))
			payload.Native = bound
		}
	case !isShared(occasions):
		event = computed(e.file.Constant(value.Null()))
	case occasions.AnyEvent && len(e.bindings.Events) > 0 || slices.ContainsFunc(occasions.Events, e.hasPayloadType):
		payload.Code = func() jen.Code {
			converted = true
			return jen.Id("payload")
		}
	}
	if at == inSend {
		payload.Code, context.Code = computed(parameter("payload", payload.Native)).Code, computed(parameter("context", e.bindings.Context)).Code
	}
	context.Native, context.Pointer = e.bindings.Context, e.bindings.Context != nil

	e.compiler.NewScope()
	fragment := translate(goexpr.Object(
		goexpr.Member{Name: "state", Binding: computed(e.tablesCall("LeafIDs", whole(step("before"))))},
		goexpr.Member{Name: "event", Binding: event},
		goexpr.Member{Name: "payload", Binding: payload},
		goexpr.Member{Name: "context", Binding: context},
	), goexpr.Env{Fail: fail})
	if converted {
		err := jen.Id("payloadErr")
		fragment.CanFail = true
		fragment.Stmts = append([]jen.Code{
			jen.List(jen.Id("payload"), err).Op(":=").Add(e.payloadValue()).Call(),
			jen.If(jen.Add(err).Op("!=").Nil()).Block(fail(err)),
		}, fragment.Stmts...)
	}
	return fragment
}

// parameter reads the payload or the context of a call. An absent value.Value counts as null.
func parameter(name string, bound *shape.Go) jen.Code {
	return jen.Id(name).Add(when(bound == nil, jen.Dot("OrNull").Call()))
}

func computed(code jen.Code) goexpr.Binding {
	return goexpr.Binding{Code: func() jen.Code { return jen.Add(code) }}
}

func (e *emitter) hasPayloadType(event string) bool { return e.bindings.Events[event] != nil }

func (e *emitter) payloadField(event string) string { return "payloadOf" + e.events.parts[event] }

// convertsPayload reports whether a query may need the event's typed payload as a value.Value.
func (e *emitter) convertsPayload(event string) bool {
	return e.hasPayloadType(event) && e.scope.of(event)&needsSharedPayload != 0
}

func (e *emitter) payloadValue() *jen.Statement {
	const name = "payloadValue"
	return e.method(helperSection, 0, name, func() jen.Code {
		var cases []gofile.Case
		for i, event := range e.events.texts {
			if e.convertsPayload(event) {
				code, canFail := e.conv.Encode(e.bindings.Events[event], step(e.payloadField(event)))
				cases = append(cases, gofile.Case{
					Value: i + 1, Label: e.events.constant(event), Body: []jen.Code{jen.Return(code, when(!canFail, jen.Nil()))},
				})
			}
		}
		return gofile.Switch{
			Doc:      name + " returns $.payload for a query that serves several events.",
			Receiver: e.stepReceiver(), Name: name, Results: []jen.Code{gofile.ValueType(), jen.Error()},
			Subject: step("event"), Cases: cases, After: []jen.Code{jen.Return(step("payload"), jen.Nil())},
		}.Declare()
	})
}

// recordFailure returns the statements that record a query's failure and then leave.
func recordFailure(kind, pointer string, leave jen.Code) func(err jen.Code) jen.Code {
	return func(err jen.Code) jen.Code {
		return appendTo(step("out", "Errors"), impl(kind).Call(jen.Lit(pointer), err)).Line().Add(leave)
	}
}
