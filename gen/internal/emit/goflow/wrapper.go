package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

func (e *emitter) workflowName() string { return e.file.Name + "Workflow" }

// workflowType declares the type that applications hold, and its constructor, over a stepper.Definition.
// The definition may read params, which the constructor takes after the tasks.
func (e *emitter) workflowType(definition jen.Code, params ...jen.Code) {
	name := e.workflowName()
	types := jen.Types(e.goType(e.bindings.Input), e.goType(e.types.Result.Go))
	var codec fields
	codec.set("Encode", e.inputEncoder())
	codec.set("Decode", e.resultDecoder())

	e.file.Add(gofile.Doc("%s runs %s. It is safe for concurrent use.", name, e.file.Source)).
		Type().Id(name).Struct(jen.Op("*").Qual(gofile.Workflow, "Workflow").Add(types)).Line()
	e.file.Add(gofile.Doc("New%s returns the workflow of %s.", e.file.Name, e.file.Source)).
		Func().Id("New"+e.file.Name).
		Params(e.tasks.param(), jen.List(params...), jen.Id("options").Op("...").Qual(gofile.Workflow, "Option")).Op("*").Id(name).
		Block(
			jen.Id("codec").Op(":=").Qual(gofile.Workflow, "Codec").Add(types, gofile.Lines(codec...)),
			jen.Return(jen.Op("&").Id(name).Values(jen.Qual(gofile.Workflow, "New").Call(
				definition, e.tasks.performer(), jen.Id("codec"), jen.Id("options").Op("...")))),
		).Line()
}

func (e *emitter) runName() string { return e.file.Name + "Run" }

// runType declares the handle of a run on an engine, and the methods that give one.
func (e *emitter) runType() {
	name, receiver := e.runName(), jen.Id("w").Op("*").Id(e.workflowName())
	host, runID := jen.Id("host").Qual(gofile.Workflow, "Host"), jen.Id("runID").String()

	e.file.Add(gofile.Doc("%s refers to a run of %s on an engine.", name, e.file.Source)).
		Type().Id(name).Struct(jen.Qual(gofile.Workflow, "Handle").Types(e.goType(e.types.Result.Go))).Line()
	e.file.Add(gofile.Doc("Start begins a run on an engine, unless it exists with the same input.")).
		Func().Params(receiver).Id("Start").
		Params(jen.Id("ctx").Add(gofile.ContextType()), host, runID, jen.Id("input").Add(e.goType(e.bindings.Input))).
		Params(jen.Id(name), jen.Error()).
		Block(
			jen.List(jen.Id("handle"), jen.Err()).Op(":=").Id("w").Dot("Workflow").Dot("Start").
				Call(jen.Id("ctx"), jen.Id("host"), jen.Id("runID"), jen.Id("input")),
			jen.Return(jen.Id(name).Values(jen.Id("handle")), jen.Err()),
		).Line()
	e.file.Add(gofile.Doc("Handle refers to the run with this id on an engine.")).
		Func().Params(receiver).Id("Handle").Params(host, runID).Id(name).
		Block(jen.Return(jen.Id(name).Values(jen.Id("w").Dot("Workflow").Dot("Handle").Call(jen.Id("host"), jen.Id("runID"))))).Line()
}

func (e *emitter) inputEncoder() jen.Code {
	t := e.bindings.Input
	if t == nil {
		return jen.Qual(gofile.Workflow, "Dynamic")
	}
	results, canFail := e.conv.Encode(t, jen.Id("input"))
	if !canFail {
		results = jen.List(results, jen.Nil())
	}
	return jen.Func().Params(jen.Id("input").Add(e.goType(t))).Params(gofile.ValueType(), jen.Error()).Block(jen.Return(results))
}

func (e *emitter) resultDecoder() jen.Code {
	t := e.types.Result.Go
	if t == nil {
		return jen.Qual(gofile.Workflow, "Dynamic")
	}
	return jen.Func().Params(jen.Id("out").Add(gofile.ValueType())).Params(jen.Id("result").Add(e.goType(t)), jen.Err().Error()).
		Block(
			jen.Err().Op("=").Add(e.conv.Decode(t, jen.Id("out"), jen.Op("&").Id("result"))),
			jen.Return(jen.Id("result"), jen.Err()),
		)
}
