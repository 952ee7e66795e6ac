package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// maxFlowDepth is the deepest that flows nest.
const maxFlowDepth = 64

type workflowChecker struct {
	*checker
	flow           *model.Workflow
	sources        map[*model.Step]doc.Node
	outermostFirst []*model.Step // flow.Steps has each flow after its states
	routes         []route       // in the order of the lowered chart's transitions
}

// route is a model's route with what lowering needs.
type route struct {
	*model.Route
	from  *model.Step
	guard doc.Node
}

// scope is one object of states, whose members can lead only to each other.
type scope struct {
	states doc.Node
	steps  map[string]*model.Step
}

func (c *checker) workflow(root doc.Node) model.Document {
	w := &workflowChecker{checker: c, flow: &model.Workflow{}, sources: map[*model.Step]doc.Node{}}
	c.shape.OK(root.Member("$workflow"))
	w.flow.Revision, _ = c.text(root.Member("revision"))
	c.shape.Unknown(root)
	w.flow.Initial = w.scope(root, nil, nil)
	w.proveBounded()
	for _, r := range w.routes {
		w.lowered(r.guard, fmt.Sprintf("/transitions/%d/guard", r.Transition), func() { r.Guard = c.optionalQuery(r.guard, codeGuard) })
	}
	for _, step := range w.flow.Steps {
		if n := w.sources[step]; step.Kind == model.WorkStep {
			w.work(step, n.Member("work"))
			step.Input = c.optionalQuery(n.Member("input"), codeQuery)
		}
	}
	w.flow.Events = sortedSet(w.flow.Events)
	if !c.report.Failed() {
		w.lower(root)
	}
	return model.Document{Workflow: w.flow}
}

// scope checks the states of the workflow or of a flow, and returns the one that it starts in.
func (c *workflowChecker) scope(n doc.Node, parent *model.Step, path []string) *model.Step {
	if len(path) > maxFlowDepth {
		c.fail(n, codeWorkflow, "flows nest more than %d deep", maxFlowDepth)
		return nil
	}
	c.expect(n, "states")
	c.shape.Unknown(n)
	s := scope{n.Member("states"), map[string]*model.Step{}}
	if !c.shape.OK(s.states) || !s.states.Exists() {
		return nil
	}
	ids := c.ids(s.states)
	for _, id := range ids {
		s.steps[id] = &model.Step{ID: s.states.Member(id).Pointer, Path: append(slices.Clip(path), id), Parent: parent}
	}
	initial := c.resolve(s, n.Member("initial"), n.Member("initial").Pointer)
	for _, id := range ids {
		if declaration := s.states.Member(id); c.shape.OK(declaration) {
			c.step(s, s.steps[id], declaration)
		}
	}
	return initial
}

// resolve returns the step that a node names. The format puts an undeclared one at pointer.
func (c *workflowChecker) resolve(s scope, n doc.Node, pointer string) *model.Step {
	id, ok := c.text(n)
	if !ok {
		return nil
	}
	if s.steps[id] == nil {
		where := ""
		if s.states.Pointer != "/states" {
			where = " in this flow"
		}
		c.failAt(n, codeWorkflow, pointer, "there is no state %q%s%s", id, where, c.suggest(id, maps.Keys(s.steps)))
	}
	return s.steps[id]
}

func (c *workflowChecker) step(s scope, step *model.Step, n doc.Node) {
	c.outermostFirst = append(c.outermostFirst, step)
	c.expect(n, "final")
	c.shape.Unknown(n)
	if limit := n.Member("limit"); !c.shape.OK(limit) {
		step.Limit = 1 // a bad limit is not also a missing one
	} else {
		step.Limit, _ = limit.Value.Int()
	}
	switch {
	case n.Member("work").Exists():
		step.Kind = model.WorkStep
		c.workShape(n.Member("work"))
		step.Then = c.route(s, step, n.Member("then"))
		if n.Member("catch").Exists() {
			step.Catch = c.route(s, step, n.Member("catch"))
		}
	case n.Member("choose").Exists():
		step.Kind = model.ChoiceStep
		c.branches(s, step, n.Member("choose"))
		step.Routes = append(step.Routes, c.route(s, step, n.Member("otherwise")))
	case n.Member("on").Exists():
		step.Kind = model.WaitStep
		c.branches(s, step, n.Member("on"))
		if after := n.Member("after"); c.shape.OK(after) && after.Exists() {
			step.After = c.branch(s, step, after)
		}
	case n.Member("flow").Exists():
		step.Kind = model.FlowStep
		then := c.resolve(s, n.Member("then"), s.states.Pointer)
		if flow := n.Member("flow"); c.shape.OK(flow) {
			step.Initial = c.scope(flow, step, step.Path)
		}
		step.Then = c.routeTo(then, step, n.Member("then"))
	default:
		step.Kind = model.FinalStep
	}
	step.Index, c.sources[step] = len(c.flow.Steps), n
	c.flow.Steps = append(c.flow.Steps, step)
}

// workShape reports the faults of the work's own members. What is inside them comes after all states.
func (c *workflowChecker) workShape(work doc.Node) {
	if c.shape.OK(work) {
		c.expect(work, "task", "version", "dag")
		c.shape.Unknown(work)
	}
}

func (c *workflowChecker) branches(s scope, step *model.Step, list doc.Node) {
	for _, n := range c.items(list) {
		if c.shape.OK(n) {
			step.Routes = append(step.Routes, c.branch(s, step, n))
		}
	}
}

// branch adds the route of an object that has a "to": a choice, an event or a delay.
func (c *workflowChecker) branch(s scope, step *model.Step, n doc.Node) *model.Route {
	c.shape.Unknown(n)
	c.expect(n, "guard", "ms")
	event, onEvent := c.text(n.Member("event"))
	if onEvent {
		c.flow.Events = append(c.flow.Events, event)
	}
	r := c.route(s, step, n.Member("to"))
	r.Pointer, r.Event = n.Pointer, event
	r.Delay, _ = n.Member("ms").Value.Float()
	c.routes[r.Transition].guard = n.Member("guard")
	return r
}

func (c *workflowChecker) route(s scope, from *model.Step, target doc.Node) *model.Route {
	return c.routeTo(c.resolve(s, target, s.states.Pointer), from, target)
}

func (c *workflowChecker) routeTo(to, from *model.Step, target doc.Node) *model.Route {
	r := &model.Route{Transition: len(c.routes), Pointer: target.Pointer, To: to}
	c.routes = append(c.routes, route{Route: r, from: from})
	return r
}

// work checks a step's DAG, or builds the one that a single task stands for.
func (c *workflowChecker) work(step *model.Step, n doc.Node) {
	if !c.shape.OK(n) {
		return
	}
	if inline := n.Member("dag"); inline.Exists() {
		if c.shape.OK(inline) {
			c.lowered(inline, "", func() { step.Work = c.dag(inline) })
		}
		return
	}
	input := &model.Node{ID: "input", Pointer: n.Pointer, Kind: model.InputNode}
	task := &model.Node{ID: "task", Pointer: n.Pointer, Index: 1, Checkpoint: true}
	output := &model.Node{ID: "output", Pointer: n.Pointer, Index: 2, Kind: model.OutputNode}
	c.lowered(n, "/nodes/task", func() { c.taskNode(task, n, "task") })
	task.Inbound = []*model.Edge{{Pointer: n.Pointer, From: input}}
	output.Inbound = []*model.Edge{{Pointer: n.Pointer, From: task}}
	step.Shorthand = true
	step.Work = &model.DAG{Nodes: []*model.Node{input, task, output}, Output: output, Document: shorthandDAG(n.Value)}
}

// lowered runs the checks of a part that lowering moves to pointer in another document.
// The format gives its faults their paths there; they are still shown where they were written.
func (c *workflowChecker) lowered(part doc.Node, pointer string, check func()) {
	before := len(c.report.Diagnostics)
	check()
	for i := before; i < len(c.report.Diagnostics); i++ {
		d := &c.report.Diagnostics[i]
		d.At, d.Pointer = cmp.Or(d.At, d.Pointer), pointer+strings.TrimPrefix(d.Pointer, part.Pointer)
	}
}

// proveBounded refuses the cycles that need no event and pass no state with a limit.
func (c *workflowChecker) proveBounded() {
	for _, cycle := range digraph.Cycles(c.outermostFirst, automaticSuccessors) {
		c.report.Add(doc.Diagnostic{
			Code: codeUnbounded, Pointer: cycle[0].ID, AtName: true,
			Message: "these states can follow each other for ever without an event: " +
				digraph.Trail(cycle, func(step *model.Step) string { return strings.Join(step.Path, "/") }) + `; give one of them a "limit"`,
		})
	}
}

func automaticSuccessors(step *model.Step) []*model.Step {
	if step.Limit > 0 {
		return nil
	}
	var routes []*model.Route
	switch step.Kind {
	case model.WorkStep:
		routes = present(step.Then, step.Catch)
	case model.ChoiceStep:
		routes = step.Routes
	case model.WaitStep:
		routes = present(step.After)
	case model.FlowStep:
		return present(step.Initial)
	case model.FinalStep:
		if step.Parent != nil {
			routes = present(step.Parent.Then)
		}
	}
	var next []*model.Step
	for _, r := range routes {
		next = append(next, r.To)
	}
	return present(next...)
}
