package goflow

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// workflowEmitter writes a Jaren workflow.
type workflowEmitter struct {
	*emitter
	flow   *model.Workflow
	parts  map[string]string // by step id
	index  []string          // each step's constant
	byID   map[string]*model.Step
	events map[string]string // by event name
	scoped []*expr.Query     // the guards and input queries

	results resultsRead
}

// Workflow writes a Jaren workflow whose runs are stored under id.
func Workflow(file *gofile.File, id string, document *model.Document, bindings shape.Bindings, types *typecheck.Types) {
	w := &workflowEmitter{emitter: newEmitter(file, document, bindings, types), flow: document.Workflow}
	w.name()
	w.results = findResultsRead(w.scoped)
	definition := file.Private("Definition")

	w.registry()
	w.constants()
	w.workflowType(jen.Op("&").Id(definition))
	w.sendMethods()
	w.table(definition, id)
	w.declarePending()
	w.dispatch()
}

func (w *workflowEmitter) name() {
	w.byID = make(map[string]*model.Step, len(w.flow.Steps))
	var ids []string
	for _, step := range w.flow.Steps {
		w.byID[step.ID], ids = step, append(ids, step.ID)
		if step.Input != nil {
			w.scoped = append(w.scoped, step.Input)
		}
		for _, route := range step.Routes {
			if route.Guard != nil {
				w.scoped = append(w.scoped, route.Guard)
			}
		}
	}
	w.parts = names.Distinct(ids, func(id string) string { return names.Part(strings.Join(w.byID[id].Path, " ")) })
	for _, id := range ids {
		w.index = append(w.index, w.file.Private("At"+w.parts[id]))
	}
	w.events = names.Distinct(w.flow.Events, names.Part)
}

func (w *workflowEmitter) at(step *model.Step) *jen.Statement { return jen.Id(w.index[step.Index]) }

func (w *workflowEmitter) stateID(step *model.Step) *jen.Statement {
	return jen.Id(w.file.Name + "State" + w.parts[step.ID])
}

func (w *workflowEmitter) eventType(event string) *jen.Statement {
	return jen.Id(w.file.Name + "Event" + w.events[event])
}

// reads reports whether any guard or input query may read this part of its scope.
func (w *workflowEmitter) reads(path ...string) bool {
	return slices.ContainsFunc(w.scoped, func(q *expr.Query) bool { return q.Reads(path...) })
}

func (w *workflowEmitter) constants() {
	w.file.Add(gofile.Doc("The ids of the states of %s.", w.file.Source)).Const().DefsFunc(func(g *jen.Group) {
		for _, step := range w.flow.Steps {
			g.Add(w.stateID(step)).Op("=").Lit(step.ID)
		}
	}).Line()
	if len(w.flow.Events) > 0 {
		w.file.Add(gofile.Doc("The events that %s waits for.", w.file.Source)).Const().DefsFunc(func(g *jen.Group) {
			for _, event := range w.flow.Events {
				g.Add(w.eventType(event)).Op("=").Lit(event)
			}
		}).Line()
	}
}

// takesPayload reports whether an event's payload matters: it has a Go type, or a query may read it.
func (w *workflowEmitter) takesPayload(event string) bool {
	if w.bindings.Events[event] != nil || w.reads("context", "event", "payload") {
		return true
	}
	return slices.ContainsFunc(w.flow.Steps, func(step *model.Step) bool {
		return slices.ContainsFunc(step.Routes, func(route *model.Route) bool {
			return route.Event == event && route.Guard != nil && route.Guard.Reads("payload")
		})
	})
}

// sendMethods declares a method for each event: on the workflow, and on the handle of a run.
func (w *workflowEmitter) sendMethods() {
	ctx, options := jen.Id("ctx").Add(gofile.ContextType()), jen.Id("options").Op("...")
	result := jen.Qual(gofile.Workflow, "Result").Types(w.goType(w.types.Result.Go))
	for _, event := range w.flow.Events {
		method := "Send" + w.events[event]
		payload, body, message := w.message(event, jen.Add(result).Values())
		w.file.Add(gofile.Doc("%s resumes a run with the event %q.", method, event)).
			Func().Params(jen.Id("w").Op("*").Id(w.workflowName())).Id(method).
			Params(ctx, jen.Id("runID").String(), payload, jen.Add(options).Qual(gofile.Workflow, "RunOption")).
			Params(result, jen.Error()).
			Block(append(body, jen.Return(jen.Id("w").Dot("Send").Call(jen.Id("ctx"), jen.Id("runID"), message, options)))...).
			Line()
	}
	w.runType()
	for _, event := range w.flow.Events {
		method := "Send" + w.events[event]
		payload, body, message := w.message(event)
		w.file.Add(gofile.Doc("%s stores the event %q for the run.", method, event)).
			Func().Params(jen.Id("r").Id(w.runName())).Id(method).
			Params(ctx, payload, jen.Add(options).Qual(gofile.Workflow, "SendOption")).Error().
			Block(append(body, jen.Return(jen.Id("r").Dot("Send").Call(jen.Id("ctx"), message, options)))...).
			Line()
	}
}

// message returns the parameter for an event's payload, the statements that convert it, and the event.
func (w *workflowEmitter) message(event string, fail ...jen.Code) (param jen.Code, body []jen.Code, message jen.Code) {
	var members fields
	members.set("Type", w.eventType(event))
	param = jen.Null()
	if t := w.bindings.Events[event]; t != nil {
		param, body = jen.Id("payload").Add(w.goType(t)), w.encode("encoded", t, jen.Id("payload"), fail...)
		members.set("Payload", jen.Id("encoded"))
	} else if w.takesPayload(event) {
		param = jen.Id("payload").Add(gofile.ValueType())
		members.set("Payload", jen.Id("payload"))
	}
	return param, body, jen.Qual(gofile.Workflow, "Event").Values(members...)
}
