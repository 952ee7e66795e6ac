package gochart

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

func (e *emitter) declareResult() {
	call := jen.Qual(gofile.Chart, "Call")
	if len(e.chart.Effects) > 0 {
		call = e.public("Call")
	}
	e.declare(gofile.Doc("%sResult is what one call did. Pass the same one again, and a step allocates nothing for it.", e.file.Name).
		Type().Add(e.public("Result")).Struct(
		jen.Qual(gofile.Chart, "Result").Types(e.states.goType(), call),
		when(e.wide, jen.Id("next").Add(e.public("Snapshot"), gofile.Comment("what a call works on; a local variable would move to the heap"))),
	))
	if len(e.chart.Effects) > 0 {
		e.declareCall()
		e.declareDispatch()
		e.declarePortableCall()
	}
}

func (e *emitter) hasDynamicArgument() bool {
	return slices.ContainsFunc(e.chart.Effects, func(run string) bool { return e.arguments[run] != nil && !e.arguments[run].isTyped() })
}

func (e *emitter) declareCall() {
	fields := []jen.Code{
		jen.Id("Run").Add(e.effects.goType()),
		when(e.hasDynamicArgument(), jen.Id("With").Add(gofile.ValueType(), gofile.Comment("absent when the effect has no argument"))),
	}
	for _, run := range e.chart.Effects {
		a := e.arguments[run]
		if a == nil || !a.isTyped() {
			continue
		}
		fields = append(fields, jen.Id(e.argumentField(run)).Add(e.file.Type(e.argumentType(run))))
		if a.members != nil {
			e.declare(gofile.Doc("%s is the argument of the effect %q.", e.argumentStruct(run), run).
				Type().Id(e.argumentStruct(run)).StructFunc(func(g *jen.Group) {
				for _, member := range a.members {
					g.Id(member.field).Add(e.file.Type(orValue(member.goType)))
				}
			}))
		}
	}
	e.declare(gofile.Doc("%sCall is an effect that a step asks its host to run.", e.file.Name).Type().Add(e.public("Call")).Struct(fields...))
}

func (e *emitter) effectCase(i int, body ...jen.Code) gofile.Case {
	return gofile.Case{Value: i + 1, Label: e.effects.constant(e.chart.Effects[i]), Body: body}
}

func (e *emitter) declareDispatch() {
	ctx, handler, call := jen.Id("ctx"), jen.Id("handler"), jen.Id("call")
	var methods []jen.Code
	var cases []gofile.Case
	for i, h := range e.handlers() {
		param, argument := jen.Null(), jen.Null()
		if h.With != nil {
			param, argument = jen.Id("with").Add(e.file.Type(h.With)), jen.Add(call).Dot(e.argumentField(h.Effect))
		}
		methods = append(methods, jen.Id(h.Method).Params(jen.Add(ctx, gofile.ContextType()), param).Error())
		cases = append(cases, e.effectCase(i, jen.Return(jen.Add(handler).Dot(h.Method).Call(ctx, argument))))
	}
	e.declare(gofile.Doc("%sEffects runs the effects of %s.", e.file.Name, e.file.Source).Type().Add(e.public("Effects")).Interface(methods...))

	params := signature{{Name: "ctx", Type: gofile.ContextType()}, {Name: "handler", Type: e.public("Effects")}}
	e.declare(gofile.Doc("Dispatch runs the effects in order, and stops at the first that fails.").
		Func().Params(jen.Id("out").Op("*").Add(e.public("Result"))).Id("Dispatch").Add(params.params()).Error().Block(
		jen.For(jen.List(jen.Id("_"), call).Op(":=").Range().Id("out").Dot("Effects")).Block(
			onError(jen.Add(call).Dot("Dispatch").Add(params.call(nil)), jen.Return(impl("HandlerFailed").Call(runName(), jen.Err()))),
		),
		jen.Return(jen.Nil()),
	))
	e.declare(gofile.Switch{
		Doc: "Dispatch runs this one effect.", Receiver: e.callReceiver(), Name: "Dispatch", Params: params, Results: []jen.Code{jen.Error()},
		Subject: jen.Add(call).Dot("Run"), Cases: cases, After: []jen.Code{jen.Return(impl("UnknownEffect").Call(runName()))},
	}.Declare())
}

func (e *emitter) callReceiver() *gofile.Param {
	return &gofile.Param{Name: "call", Type: e.public("Call")}
}

func runName() jen.Code { return jen.Id("call").Dot("Run").Dot("String").Call() }

func (e *emitter) declarePortableCall() {
	portable := func(with jen.Code) jen.Code { return jen.Return(impl("PortableCall").Call(runName(), with), jen.Nil()) }
	env := goexpr.Env{Fail: func(err jen.Code) jen.Code { return jen.Return(gofile.ValueType().Values(), err) }}
	var cases []gofile.Case
	for i, run := range e.chart.Effects {
		if a := e.arguments[run]; a != nil && a.isTyped() {
			with := e.compiler.Whole(e.argumentBinding(a, jen.Id("call").Dot(e.argumentField(run))), env)
			cases = append(cases, e.effectCase(i, append(with.Stmts, portable(with.Code))...))
		}
	}
	dynamic := gofile.ValueType().Values()
	if e.hasDynamicArgument() {
		dynamic = jen.Id("call").Dot("With")
	}
	e.declare(gofile.Switch{
		Doc: "Portable implements chart.Call.", Receiver: e.callReceiver(), Name: "Portable", Results: []jen.Code{gofile.ValueType(), jen.Error()},
		Subject: jen.Id("call").Dot("Run"), Cases: cases, After: []jen.Code{portable(dynamic)},
	}.Declare())
}

func (e *emitter) argumentBinding(a *argument, field jen.Code) goexpr.Binding {
	bind := func(code jen.Code, goType types.Type) goexpr.Binding {
		binding := computed(code)
		binding.Native = e.shapeOf(goType)
		return binding
	}
	if a.members == nil {
		return bind(field, a.goType)
	}
	members := make([]goexpr.Member, len(a.members))
	for i, member := range a.members {
		members[i] = goexpr.Member{Name: member.name, Binding: bind(jen.Add(field).Dot(member.field), member.goType)}
	}
	return goexpr.Object(members...)
}

// shapeOf describes the type of a query's result, which is a basic type or part of a bound one.
// It returns nil for nil.
func (e *emitter) shapeOf(goType types.Type) *shape.Go {
	if goType == nil {
		return nil
	}
	pending := []*shape.Go{
		e.bindings.Context,
		{Type: types.Typ[types.Bool], Kind: shape.GoBool, JSON: shape.BoolType},
		{Type: types.Typ[types.Float64], Kind: shape.GoFloat64, JSON: shape.NumberType},
		{Type: types.Typ[types.String], Kind: shape.GoString, JSON: shape.StringType},
	}
	for _, event := range e.events.texts {
		pending = append(pending, e.bindings.Events[event])
	}
	for seen := (map[*shape.Go]bool{nil: true}); len(pending) > 0; pending = pending[1:] {
		if bound := pending[0]; !seen[bound] {
			if types.Identical(bound.Type, goType) {
				return bound
			}
			seen[bound], pending = true, append(pending, bound.Parts()...)
		}
	}
	panic("gochart: a query gave the unbound type " + goType.String())
}
