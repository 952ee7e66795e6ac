package check

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	loweredShape    = value.NewShape("version", "revision", "fsm", "dags", "specs", "sources")
	chartShape      = value.NewShape("$fsm", "initial", "states", "transitions")
	stateShape      = value.NewShape("id", "parent", "initial", "final")
	transitionShape = value.NewShape("from", "to", "guard")

	specKinds = map[model.StepKind]string{
		model.WorkStep: "work", model.ChoiceStep: "choose", model.WaitStep: "on", model.FlowStep: "flow", model.FinalStep: "final",
	}
)

// lower gives a checked workflow the documents that its runs are identified by. All are canonical.
func (c *workflowChecker) lower(root doc.Node) {
	var states, transitions value.ArrayBuilder
	var dags, specs, sources value.ObjectBuilder
	for _, step := range c.flow.Steps {
		declaration := c.sources[step].Value
		states.Add(stateShape.Of(stepID(step), stepID(step.Parent), stepID(step.Initial), declaration.Member("final")))
		specs.Set(step.ID, declaration.With("kind", value.String(specKinds[step.Kind])))
		sources.Set(step.ID, stepID(step))
		if step.Work != nil {
			checkpointOutput(step.Work)
			dags.Set(step.ID, step.Work.Document)
		}
	}
	for _, r := range c.routes {
		transitions.Add(transitionShape.Of(stepID(r.from), stepID(r.To), r.guard.Value).With(r.trigger()))
	}
	flow := c.flow
	flow.Document = canonical(root.Value)
	flow.Control = canonical(chartShape.Of(value.String("0.2"), stepID(flow.Initial), states.Value(), transitions.Value()))
	flow.Lowered = canonical(loweredShape.Of(value.String("0.1"), value.String(flow.Revision), flow.Control, dags.Value(), specs.Value(), sources.Value()))
}

// stepID is absent for no step.
func stepID(step *model.Step) value.Value {
	if step == nil {
		return value.Value{}
	}
	return value.String(step.ID)
}

// trigger returns the member that fires the route's transition.
func (r route) trigger() (string, value.Value) {
	switch from := r.from; {
	case from.Kind == model.FlowStep:
		return "done", value.Bool(true)
	case r.Route == from.After:
		return "after", value.Float(r.Delay)
	case r.Route == from.Then:
		return "event", value.String("@workflow/done")
	case r.Route == from.Catch:
		return "event", value.String("@workflow/error")
	case from.Kind == model.ChoiceStep:
		return "event", value.String("@workflow/next")
	default:
		return "event", value.String("event:" + r.Event)
	}
}

// checkpointOutput makes a DAG's result durable, as that of all work is.
func checkpointOutput(dag *model.DAG) {
	dag.Output.Checkpoint = true
	nodes := dag.Document.Member("nodes")
	output := nodes.Member(dag.Output.ID).With("checkpoint", value.Bool(true))
	dag.Document = canonical(dag.Document.With("nodes", nodes.With(dag.Output.ID, output)))
}

var shorthandTemplate = value.MustParse(`{
	"$dag": "0.1",
	"nodes": {"input": {"kind": "input"}, "task": {"kind": "task", "checkpoint": true}, "output": {"kind": "output"}},
	"edges": [{"from": "input", "to": "task"}, {"from": "task", "to": "output"}]
}`)

// shorthandDAG returns the document of the DAG that work with one task stands for.
func shorthandDAG(work value.Value) value.Value {
	nodes := shorthandTemplate.Member("nodes")
	task := nodes.Member("task").With("run", work.Member("task")).With("version", work.Member("version")).With("with", work.Member("with"))
	return shorthandTemplate.With("nodes", nodes.With("task", task))
}
