package goflow

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

func scopeType() *jen.Statement { return jen.Op("*").Qual(gofile.Jaren, "Scope") }

func noRoute() *jen.Statement { return jen.Qual(gofile.Jaren, "Route").Values() }

// router returns the name of the function that holds every choice and wait, or nil if there is none.
func (w *workflowEmitter) router() jen.Code {
	var cases []gofile.Case
	for _, step := range w.flow.Steps {
		if len(step.Routes) > 0 {
			cases = append(cases, gofile.Case{Value: step.Index + 1, Label: w.at(step), Comment: step.ID, Body: w.branches(step)})
		}
	}
	if len(cases) == 0 {
		return nil
	}
	name := w.file.Private("Route")
	w.pending = append(w.pending, func() {
		w.file.Add(gofile.Switch{
			Doc:     name + " returns the way out of a choice, or out of a wait for the event in scope.",
			Name:    name,
			Params:  []gofile.Param{ctxParam(), {Name: "state", Type: jen.Int()}, {Name: "scope", Type: scopeType()}},
			Results: []jen.Code{jen.Qual(gofile.Jaren, "Route"), jen.Error()},
			Subject: jen.Id("state"),
			Cases:   cases,
			After:   []jen.Code{jen.Return(noRoute(), jen.Nil())},
		}.Declare())
	})
	return jen.Id(name)
}

func (w *workflowEmitter) branches(step *model.Step) []jen.Code {
	var body []jen.Code
	for _, route := range step.Routes {
		branch := []jen.Code{jen.Return(w.route(route), jen.Nil())}
		if route.Guard != nil {
			guard := w.queries.Test(route.Guard, w.scope(step), env(noRoute()))
			branch = slices.Concat(guard.Stmts, []jen.Code{jen.If(guard.Code).Block(branch...)})
		}
		if step.Kind == model.WaitStep {
			branch = []jen.Code{jen.If(jen.Id("scope").Dot("Event").Op("==").Add(w.eventType(route.Event))).Block(branch...)}
		}
		if body = append(body, branch...); step.Kind == model.ChoiceStep && route.Guard == nil {
			break
		}
	}
	return body
}

func (w *workflowEmitter) inputQuery(step *model.Step) jen.Code {
	name := w.file.Private(w.parts[step.ID] + "Input")
	w.pending = append(w.pending, func() { w.declareQuery(name, step.Input, jen.Id("scope").Add(scopeType()), w.scope(step)) })
	return jen.Id(name)
}

func (w *workflowEmitter) declareQuery(name string, query *expr.Query, param jen.Code, root goexpr.Binding) {
	w.emitter.declareQuery(name, "is the query at "+query.Source.Pointer, query, param, root)
}

// scope binds `$` for the guards or the input query of a step.
func (w *workflowEmitter) scope(step *model.Step) goexpr.Binding {
	read := func(name, method string) goexpr.Member {
		return goexpr.Member{Name: name, Binding: dynamic(jen.Id("scope").Dot(method).Call())}
	}
	byState := func(name, all, one string) goexpr.Member {
		member := read(name, all)
		member.Binding.Member = func(id string) (goexpr.Binding, bool) {
			if entry := w.byID[id]; entry != nil {
				return dynamic(jen.Id("scope").Dot(one).Call(w.at(entry))), true
			}
			return dynamic(absent()), true
		}
		return member
	}
	context := []goexpr.Member{
		read("data", "Data"), read("event", "LastEvent"), read("input", "Input"),
		byState("results", "Results", "Result"), byState("visits", "Visits", "Visit"),
	}
	event, payload := w.file.Constant(value.Null()), w.file.Constant(value.Null())
	switch step.Kind {
	case model.WaitStep:
		event, payload = jen.Id("scope").Dot("LoweredEvent").Call(), jen.Id("scope").Dot("Payload")
	case model.ChoiceStep:
		event = w.file.Constant(value.String("@workflow/next"))
	default:
		context = append(context, read("activation", "Activation"))
	}
	return goexpr.Object(
		read("state", "Active"),
		goexpr.Member{Name: "event", Binding: dynamic(event)},
		goexpr.Member{Name: "payload", Binding: dynamic(payload)},
		goexpr.Member{Name: "context", Binding: goexpr.Object(context...)},
	)
}
