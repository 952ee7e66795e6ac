package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/jaren"
)

var stepKinds = [...]string{
	model.WorkStep: "Work", model.ChoiceStep: "Choice", model.WaitStep: "Wait", model.FlowStep: "Flow", model.FinalStep: "Final",
}

// table declares the workflow's jaren.Workflow.
func (w *workflowEmitter) table(name, id string) {
	var table fields
	table.set("Name", jen.Lit(id))
	table.set("Label", jen.Lit(w.flow.Revision))
	table.set("Initial", w.at(w.flow.Initial))
	table.set("Route", w.router())
	rows := make([]jen.Code, len(w.flow.Steps))
	for i, step := range w.flow.Steps {
		if row := w.row(step); step.Kind == model.WorkStep || step.Kind == model.FlowStep || step.After != nil {
			rows[i] = w.at(step).Op(":").Add(gofile.Lines(row...))
		} else {
			rows[i] = w.at(step).Op(":").Values(row...)
		}
	}
	table.set("States", jen.Index().Qual(gofile.Jaren, "State").Add(gofile.Lines(rows...)))
	if len(w.tasks.list) > 0 {
		table.set("Tasks", w.tasks.rows())
	}
	table.set("Documents", jen.Op("&").Id(w.documents()))
	w.typeChecks(&table)

	w.file.Add(indexes(1, w.index))
	w.file.Add(gofile.Doc("%s is the control of %s.", name, w.file.Source)).
		Var().Id(name).Op("=").Qual(gofile.Jaren, "Workflow").Add(gofile.Lines(table...)).Line()
}

func (w *workflowEmitter) typeChecks(table *fields) {
	if t := w.bindings.Input; t != nil {
		table.set("CheckInput", w.conv.Conforms(t.JSON))
		table.flag("ReadsInput", w.reads("context", "input"))
	}
	var checks []jen.Code
	for _, event := range w.flow.Events {
		if t := w.bindings.Events[event]; t != nil {
			if check := w.conv.Conforms(t.JSON); check != nil {
				checks = append(checks, w.eventType(event).Op(":").Add(check))
			}
		}
	}
	if len(checks) > 0 {
		table.set("CheckEvents", jen.Map(jen.String()).Func().Params(gofile.ValueType()).Error().Add(gofile.Lines(checks...)))
		table.flag("ReadsEvent", w.reads("context", "event", "payload"))
	}
}

func (w *workflowEmitter) row(step *model.Step) fields {
	var row fields
	row.set("ID", w.stateID(step))
	row.set("Kind", jen.Qual(gofile.Jaren, stepKinds[step.Kind]))
	if step.Parent != nil {
		row.set("Parent", w.at(step.Parent))
	}
	if step.Initial != nil {
		row.set("Initial", w.at(step.Initial))
	}
	if step.Limit != 0 {
		row.set("Limit", gofile.Float(float64(step.Limit)))
	}
	if step.Kind == model.WorkStep {
		w.work(step, &row)
	}
	row.set("Then", w.route(step.Then))
	row.set("Catch", w.route(step.Catch))
	if step.After != nil {
		row.set("Delay", gofile.Float(step.After.Delay))
		row.set("After", w.route(step.After))
	}
	return row
}

func (w *workflowEmitter) route(route *model.Route) jen.Code {
	if route == nil {
		return nil
	}
	var row fields
	row.set("To", w.at(route.To))
	row.set("Transition", jen.Lit(route.Transition))
	return jen.Qual(gofile.Jaren, "Route").Values(row...)
}

func (w *workflowEmitter) work(step *model.Step, row *fields) {
	part := w.parts[step.ID]
	if step.Input != nil {
		row.set("Input", w.inputQuery(step))
	}
	if step.Shorthand {
		w.oneTask(step, row)
	} else {
		g, table := w.newGraph(step.Work, part, nil), w.file.Private(part+"Graph")
		row.set("Graph", jen.Op("&").Id(table))
		w.pending = append(w.pending, func() { g.declareTable(table, step.ID) })
		if g.hasEvaluator() {
			evaluator := w.file.Private(part + "Evaluate")
			row.set("Evaluate", jen.Id(evaluator))
			w.pending = append(w.pending, func() { g.declareEvaluator(nil, evaluator, step.ID) })
		}
	}
	if check := w.conv.Conforms(w.types.Results[step]); check != nil {
		row.set("CheckResult", check)
		row.flag("ResultRead", w.results.has(step.ID))
	}
}

func (w *workflowEmitter) oneTask(step *model.Step, row *fields) {
	node := step.Work.Nodes[jaren.TaskNode]
	row.set("Task", w.tasks.ref(node.Task))
	if node.Query == nil {
		return
	}
	name := w.file.Private(w.parts[step.ID] + "With")
	row.set("With", jen.Id(name))
	w.pending = append(w.pending, func() {
		w.declareQuery(name, node.Query, jen.Id("input").Add(gofile.ValueType()), dynamic(jen.Id("input")))
	})
}

func (w *workflowEmitter) documents() string {
	return w.file.Hoist("documents", "Documents", func(name string) jen.Code {
		var documents fields
		documents.set("Source", canonicalText(w.flow.Document))
		documents.set("Control", canonicalText(w.flow.Control))
		var dags []jen.Code
		for _, step := range w.flow.Steps {
			if step.Work != nil {
				dags = append(dags, w.at(step).Op(":").Add(canonicalText(step.Work.Document)))
			}
		}
		if len(dags) > 0 {
			documents.set("DAGs", jen.Index().Qual(gofile.Graph, "Text").Add(gofile.Lines(dags...)))
		}
		return gofile.Doc("%s identify the revision. They are compared and exported, never parsed.", name).
			Var().Id(name).Op("=").Qual(gofile.Jaren, "Documents").Add(gofile.Lines(documents...))
	})
}
