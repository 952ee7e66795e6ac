package typecheck

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// way leads from one step of a workflow to the next.
type way struct {
	route *model.Route // nil into a flow's first step
	to    *model.Step
}

// graph is a workflow's control flow, with its nested flows opened.
type graph struct {
	initial *model.Step
	ways    [][]way // by Step.Index
}

func newGraph(w *model.Workflow) *graph {
	g := &graph{initial: w.Initial, ways: make([][]way, len(w.Steps))}
	for _, step := range w.Steps {
		g.ways[step.Index] = waysOut(step)
	}
	return g
}

func waysOut(step *model.Step) []way {
	switch {
	case step.Kind == model.FlowStep:
		return []way{{to: step.Initial}}
	case step.Kind == model.FinalStep && step.Parent != nil:
		return []way{{step.Parent.Then, step.Parent.Then.To}}
	}
	var ways []way
	for _, route := range slices.Concat(step.Routes, []*model.Route{step.Then, step.Catch, step.After}) {
		if route != nil {
			ways = append(ways, way{route, route.To})
		}
	}
	return ways
}

// after tells, by Step.Index, which steps can be entered after leaving from, without ever leaving barrier.
func (g *graph) after(from, barrier *model.Step) []bool {
	entered := make([]bool, len(g.ways))
	for stack := []*model.Step{from}; len(stack) > 0; {
		step := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if step == barrier {
			continue
		}
		for _, way := range g.ways[step.Index] {
			if !entered[way.to.Index] {
				entered[way.to.Index] = true
				stack = append(stack, way.to)
			}
		}
	}
	return entered
}

// order is where the other steps stand to one step, by Step.Index.
type order struct {
	later    []bool // it can be entered once the step has been left
	bypassed []bool // it can be entered before the step has ever been left
}

func (g *graph) orderOf(step *model.Step) order {
	o := order{later: g.after(step, nil), bypassed: g.after(g.initial, step)}
	o.bypassed[g.initial.Index] = true
	return o
}
