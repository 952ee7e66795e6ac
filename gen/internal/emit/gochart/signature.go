package gochart

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// signature is the parameters of a call that makes a step.
type signature []gofile.Param

// signature leaves out a payload whose type is nil, and a context or time that the chart has no use for.
func (e *emitter) signature(payloadType jen.Code) signature {
	var params signature
	if payloadType != nil {
		params = append(params, gofile.Param{Name: "payload", Type: payloadType})
	}
	if e.bindings.Context != nil || e.scope.readsContext {
		params = append(params, gofile.Param{Name: "context", Type: e.contextType()})
	}
	if !e.chart.Flat {
		params = append(params, gofile.Param{Name: "now", Type: jen.Float64()})
	}
	return append(params, gofile.Param{Name: "out", Type: jen.Op("*").Add(e.public("Result"))})
}

func (s signature) after(name string, goType jen.Code) signature {
	return slices.Insert(slices.Clone(s), 0, gofile.Param{Name: name, Type: goType})
}

func (s signature) params() *jen.Statement {
	return jen.ParamsFunc(func(g *jen.Group) {
		for _, param := range s {
			g.Id(param.Name).Add(param.Type)
		}
	})
}

// arguments passes each parameter on under its own name, unless given has something else for it.
type arguments map[string]jen.Code

func (s signature) call(given arguments) *jen.Statement {
	return jen.CallFunc(func(g *jen.Group) {
		for _, param := range s {
			if argument, ok := given[param.Name]; ok {
				g.Add(argument)
			} else {
				g.Id(param.Name)
			}
		}
	})
}

func (e *emitter) stepResults() []jen.Code { return []jen.Code{e.public("Snapshot"), jen.Error()} }

func (e *emitter) contextType() jen.Code {
	if e.bindings.Context == nil {
		return gofile.ValueType()
	}
	return jen.Op("*").Add(e.file.Type(e.bindings.Context.Type))
}

// payloadType returns nil for an event that takes no payload.
func (e *emitter) payloadType(event string) jen.Code {
	if bound := e.bindings.Events[event]; bound != nil {
		return e.file.Type(bound.Type)
	}
	return dynamicPayloadType(e.scope.of(event))
}

func dynamicPayloadType(need needs) jen.Code {
	if need&needsPayload == 0 {
		return nil
	}
	return gofile.ValueType()
}

// sendSignature is that of Send and Deliver after their first parameter.
func (e *emitter) sendSignature() signature {
	need := e.scope.anyEvent
	if slices.ContainsFunc(e.events.texts, func(event string) bool { return e.payloadType(event) != nil }) {
		need = needsPayload
	}
	return e.signature(dynamicPayloadType(need))
}

func (e *emitter) startSignature() signature { return e.signature(dynamicPayloadType(e.scope.noEvent)) }

func (e *emitter) advanceSignature() signature { return e.startSignature().after("one", jen.Bool()) }

func (e *emitter) deliverSignature() signature { return e.sendSignature().after("name", jen.String()) }
