package gochart

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// declareMachine writes the adapter to chart.Machine.
func (e *emitter) declareMachine() {
	e.declare(gofile.Doc("%sMachine implements chart.Machine, for chart.OpenSession and other code that drives any chart.", e.file.Name).
		Type().Add(e.public("Machine")).Struct())
	method := func(name string, params signature, results []jen.Code, body ...jen.Code) {
		e.declare(gofile.Doc("%s implements chart.Machine.", name).
			Func().Params(e.public("Machine")).Id(name).Add(params.params()).Params(results...).Block(body...))
	}
	result := jen.Op("*").Add(e.public("Result"))
	s := gofile.Param{Name: "s", Type: e.public("Snapshot")}
	in := gofile.Param{Name: "in", Type: jen.Qual(gofile.Chart, "Input").Types(e.contextType())}
	out := gofile.Param{Name: "out", Type: result}
	input := func(current jen.Code) arguments {
		return arguments{
			"payload": jen.Id("in").Dot("Payload"), "context": jen.Id("in").Dot("Context"), "now": jen.Id("in").Dot("Time").Call(current),
		}
	}
	later := input(snapshotField("clock").Dot("Time"))
	start := []jen.Code{jen.Return(e.startCall(input(jen.Lit(0))))}
	advance := []jen.Code{jen.Return(jen.Id("s").Dot("advance").Add(e.advanceSignature().call(later)))}
	if e.chart.Flat {
		reset := jen.Id("out").Dot("Reset").Call()
		start = []jen.Code{reset, jen.Return(jen.Id("Start" + e.file.Name).Call())}
		advance = []jen.Code{reset, jen.Return(jen.Id("s"), jen.Nil())}
	}
	method("Flat", nil, []jen.Code{jen.Bool()}, jen.Return(jen.Lit(e.chart.Flat)))
	method("NewResult", nil, []jen.Code{result}, jen.Return(jen.Op("&").Add(e.public("Result")).Values()))
	method("Start", signature{in, out}, e.stepResults(), start...)
	method("Send", signature{s, {Name: "name", Type: jen.String()}, in, out}, e.stepResults(),
		jen.Return(jen.Id("s").Dot("Deliver").Add(e.deliverSignature().call(later))))
	inPlace := gofile.Param{Name: "s", Type: jen.Op("*").Add(s.Type)}
	method("SendInPlace", signature{inPlace, {Name: "name", Type: jen.String()}, in, out}, []jen.Code{jen.Error()}, e.sendInPlace(later)...)
	method("Advance", signature{s, in, {Name: "one", Type: jen.Bool()}, out}, e.stepResults(), advance...)
	method("Restore", signature{{Name: "portable", Type: gofile.ValueType()}}, e.stepResults(),
		jen.Return(jen.Id("Restore"+e.file.Name).Call(jen.Id("portable"))))
}
