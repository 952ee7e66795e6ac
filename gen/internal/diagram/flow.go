package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/model"
)

func (d *Diagram) dag(parent *node, dag *model.DAG) {
	nodes := make([]*node, len(dag.Nodes))
	for i, n := range dag.Nodes {
		k, label := describeNode(n)
		if n.Checkpoint && n.Kind != model.OutputNode {
			label = append(label, "(checkpoint)")
		}
		nodes[i] = d.add(parent, k, label...)
		for _, e := range n.Inbound {
			var label []string
			if e.Select != nil {
				label = append(label, brief(formula(e.Select.Source.Value)))
			}
			if e.Port != "" {
				label = append(label, "as "+name(e.Port))
			}
			d.connect(nodes[e.From.Index], nodes[i], plain, strings.Join(label, " "))
		}
	}
}

func describeNode(n *model.Node) (kind, []string) {
	switch label := name(n.ID); n.Kind {
	case model.InputNode:
		return data, []string{label, "(input)"}
	case model.OutputNode:
		return data, []string{label, "(output)"}
	case model.ConstNode:
		return data, []string{label, "= " + brief(n.Const.String())}
	case model.TaskNode:
		return task, calling(label, n.Task)
	default:
		return state, []string{label, "(query)"}
	}
}

// calling labels what calls a task, and says a name that they share once.
func calling(label string, t *model.Task) []string {
	call := name(t.Name)
	if t.Version != "" {
		call += " v" + name(t.Version)
	}
	if label == name(t.Name) {
		return []string{call}
	}
	return []string{label, call}
}

var stepKinds = map[model.StepKind]kind{
	model.WorkStep: group, model.ChoiceStep: choice, model.WaitStep: wait, model.FlowStep: group, model.FinalStep: final,
}

func (d *Diagram) workflow(flow *model.Workflow) {
	// The model's steps are sorted by name, and both tools lay out best what comes in the order that it runs.
	nodes := map[*model.Step]*node{nil: &d.root}
	var visit func(*model.Step)
	visit = func(step *model.Step) {
		if nodes[step] != nil {
			return
		}
		nodes[step] = d.step(nodes[step.Parent], step)
		if step.Initial != nil {
			visit(step.Initial)
			d.begin(nodes[step.Initial])
		}
		for i, route := range slices.Concat(step.Routes, []*model.Route{step.Then, step.After, step.Catch}) {
			if route != nil {
				visit(route.To)
				s, label := describeRoute(step, route, i)
				d.connect(nodes[step], nodes[route.To], s, label...)
			}
		}
	}
	visit(flow.Initial)
	d.begin(nodes[flow.Initial])
	for _, step := range slices.Backward(flow.Steps) { // each flow before its states
		visit(step)
	}
}

func (d *Diagram) step(parent *node, step *model.Step) *node {
	label, limit := name(step.Path[len(step.Path)-1]), ""
	if step.Limit > 0 {
		limit = fmt.Sprintf("limit %d", step.Limit)
	}
	if step.Shorthand {
		return d.add(parent, task, append(calling(label, step.Work.Output.Inbound[0].From.Task), limit)...)
	}
	n := d.add(parent, stepKinds[step.Kind], label, limit)
	if step.Work != nil {
		d.dag(n, step.Work)
	}
	return n
}

func describeRoute(step *model.Step, route *model.Route, index int) (stroke, []string) {
	switch {
	case route == step.Then:
		return plain, nil
	case route == step.Catch:
		return caught, []string{"catch"}
	case route == step.After:
		return timed, []string{after(route.Delay), guard(route.Guard)}
	case step.Kind == model.WaitStep:
		return plain, []string{name(route.Event), guard(route.Guard)}
	case index == len(step.Routes)-1:
		return plain, []string{"otherwise"}
	default:
		return plain, []string{ranked(index, len(step.Routes)-1, guard(route.Guard))}
	}
}
