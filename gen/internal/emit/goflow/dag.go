package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// DAG writes a standalone DAG.
func DAG(file *gofile.File, document *model.Document, bindings shape.Bindings, types *typecheck.Types) {
	e := newEmitter(file, document, bindings, types)
	g := e.newGraph(document.DAG, "", bindings.Input)
	typeName, table, text := file.Name+"DAG", file.Private("Graph"), file.Private("Document")

	e.registry()
	file.Add(gofile.Doc("%s runs %s. It is safe for concurrent use.", typeName, file.Source)).
		Type().Id(typeName).Struct(jen.Id("runner").Op("*").Qual(gofile.DAG, "Runner")).Line()
	file.Add(gofile.Doc("New%s returns the DAG of %s.", file.Name, file.Source)).
		Func().Id("New"+file.Name).
		Params(e.tasks.param(), jen.Id("options").Op("...").Qual(gofile.DAG, "Option")).Op("*").Id(typeName).
		Block(jen.Return(jen.Op("&").Id(typeName).Values(jen.Qual(gofile.DAG, "New").Call(
			jen.Op("&").Id(table), jen.Id(text), e.tasks.rows(), e.tasks.performer(), jen.Id("options").Op("..."))))).Line()

	evaluator, declareEvaluator := g.standaloneEvaluator()
	file.Add(gofile.Doc("Run evaluates every node, each as soon as its inputs are ready, and returns the value of %q.",
		document.DAG.Output.ID)).
		Func().Params(jen.Id("g").Op("*").Id(typeName)).Id("Run").
		Params(jen.Id("ctx").Add(gofile.ContextType()), jen.Id("input").Add(e.goType(bindings.Input)),
			jen.Id("options").Op("...").Qual(gofile.DAG, "RunOption")).
		Params(jen.Id("result").Add(e.goType(types.Result.Go)), jen.Err().Error()).
		Block(e.runGraph(evaluator)...).Line()
	file.Add(gofile.Doc("TaskVersions maps the path of each versioned task node to its version.")).
		Func().Params(jen.Id("g").Op("*").Id(typeName)).Id("TaskVersions").Params().Map(jen.String()).String().
		Block(jen.Return(jen.Id("g").Dot("runner").Dot("TaskVersions").Call())).Line()

	g.declareTable(table, file.Source)
	declareEvaluator()
	e.dispatch()
	file.Add(gofile.Doc("%s is part of the identity of checkpoints. It is compared, never parsed.", text)).
		Const().Id(text).Op("=").Add(canonicalText(document.DAG.Document)).Line()
}

// standaloneEvaluator returns the expression by which Run passes the evaluator, and what declares that.
func (g *graphEmitter) standaloneEvaluator() (jen.Code, func()) {
	switch {
	case !g.hasEvaluator():
		return jen.Nil(), func() {}
	case g.native == nil:
		name := g.file.Private("Evaluate")
		return jen.Id(name), func() { g.declareEvaluator(nil, name, g.file.Source) }
	}
	holder := g.file.Private("Input")
	return jen.Id(holder).Values(jen.Op("&").Id("input")).Dot("evaluate"), func() {
		g.conv.Assert(g.native)
		g.file.Add(gofile.Doc("%s lets queries read the caller's input in place.", holder)).
			Type().Id(holder).Struct(jen.Id("input").Op("*").Add(g.goType(g.native))).Line()
		g.declareEvaluator(&gofile.Param{Name: "g", Type: jen.Id(holder)}, "evaluate", g.file.Source)
	}
}

func (e *emitter) runGraph(evaluator jen.Code) []jen.Code {
	var body []jen.Code
	runner, input := jen.Id("g").Dot("runner"), jen.Id("input")
	if t := e.bindings.Input; t != nil {
		input = jen.Id("identity")
		encode := append(e.encode("encoded", t, jen.Id("input"), jen.Id("result")), jen.Add(input).Op("=").Id("encoded"))
		body = append(body, jen.Var().Add(input, gofile.ValueType()), jen.If(jen.Add(runner).Dot("NeedsInput").Call()).Block(encode...))
	}
	run := jen.Add(runner).Dot("Run").Call(jen.Id("ctx"), input, evaluator, jen.Id("options").Op("..."))
	result := e.types.Result.Go
	if result == nil {
		return append(body, jen.Return(run))
	}
	return append(body,
		jen.List(jen.Id("out"), jen.Err()).Op(":=").Add(run),
		returnOnError(jen.Id("result")),
		jen.Err().Op("=").Add(e.conv.Decode(result, jen.Id("out"), jen.Op("&").Id("result"))),
		jen.Return(jen.Id("result"), jen.Err()))
}
