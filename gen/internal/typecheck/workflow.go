package typecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// facts is the part of a workflow's context that depends on the way to a step.
type facts struct {
	data, event *shape.Type
}

var noFacts = facts{shape.AnyType, shape.AnyType}

// arrival is one way into a step.
type arrival struct {
	from  *model.Step  // nil at the start of the run
	route *model.Route // nil at the start of the run or of a flow
	facts facts
}

// workflow follows types along a workflow's routes.
type workflow struct {
	*checker
	*model.Workflow
	graph   *graph
	history *history
	facts   map[*model.Step]facts // on entry; only of the steps that can be reached
}

func (c *checker) checkWorkflow(source *model.Workflow, types *Types) {
	w := &workflow{checker: c, Workflow: source, graph: newGraph(source), facts: map[*model.Step]facts{}}
	w.history = newHistory(source, w.graph)
	w.quietly(w.settle)

	arrivals := w.arrivals()
	result := shape.NeverType
	for _, step := range w.Steps {
		entry, reachable := w.facts[step]
		if !reachable {
			entry = noFacts
		}
		switch {
		case step.Kind == model.WorkStep:
			w.checkWork(step, entry, arrivals[step], types)
		case step.Kind == model.FinalStep && step.Parent == nil && reachable:
			result = shape.Join(result, entry.data)
		}
		w.checkGuards(step, entry)
	}
	types.Result = result
}

func (w *workflow) start() facts { return facts{jsonOf(w.bindings.Input), shape.NullType} }

// settle finds each step's facts. They only grow, and a union is bounded,
// so a step is visited a bounded number of times.
func (w *workflow) settle() {
	var queue worklist[*model.Step]
	w.facts[w.Initial] = w.start()
	queue.add(w.Initial)
	for step := range queue.all {
		var output *shape.Type
		if step.Kind == model.WorkStep {
			_, run := w.runWork(step, w.facts[step])
			output = run.output
			for _, reader := range w.history.addResult(step, storedResult(step, output)) {
				queue.add(reader)
			}
		}
		for _, way := range w.graph.ways[step.Index] {
			next := w.follow(step, way.route, output)
			old, seen := w.facts[way.to]
			if seen {
				next = facts{shape.Join(old.data, next.data), shape.Join(old.event, next.event)}
			}
			if next != old {
				w.facts[way.to] = next
				queue.add(way.to)
			}
		}
	}
}

// follow returns the facts after leaving a step. Output is what the step's work gave, if it has any.
func (w *workflow) follow(step *model.Step, route *model.Route, output *shape.Type) facts {
	next := w.facts[step]
	switch {
	case step.Kind == model.WorkStep && route == step.Catch:
		next.data = caughtError
	case step.Kind == model.WorkStep:
		next.data = output
	case step.Kind == model.WaitStep && route != step.After:
		next.event = acceptedEvent(w.bindings.Events[route.Event])
	}
	return next
}

// arrivals returns the ways into each step. Entering or leaving a flow decides nothing,
// so the ways into a flow are those into its first step, and likewise out of its last.
func (w *workflow) arrivals() map[*model.Step][]arrival {
	found := map[*model.Step][]arrival{}
	var arrive func(step *model.Step, a arrival)
	arrive = func(step *model.Step, a arrival) {
		if slices.ContainsFunc(found[step], func(known arrival) bool { return known.facts == a.facts }) {
			return
		}
		found[step] = append(found[step], a)
		if decidesNothing(step) {
			for _, way := range w.graph.ways[step.Index] {
				arrive(way.to, a)
			}
		}
	}
	arrive(w.Initial, arrival{facts: w.start()})
	for _, step := range w.Steps {
		entry, reachable := w.facts[step]
		if !reachable || decidesNothing(step) {
			continue
		}
		var run dagRun
		if step.Kind == model.WorkStep {
			w.quietly(func() { _, run = w.runWork(step, entry) })
		}
		for _, way := range w.graph.ways[step.Index] {
			arrive(way.to, arrival{step, way.route, w.follow(step, way.route, run.output)})
		}
	}
	return found
}

func decidesNothing(step *model.Step) bool {
	return step.Kind == model.FlowStep || step.Kind == model.FinalStep
}

func (w *workflow) runWork(step *model.Step, entry facts) (input *shape.Type, run dagRun) {
	input = entry.data
	if step.Input != nil {
		seen := w.history.from(step)
		context := w.context(seen, entry, shape.Member{Name: "activation", Type: activation})
		input = w.valueOf(step.Input, scopeOf(activeStates, shape.NullType, shape.NullType, context), seen)
	}
	return input, w.runDAG(step.Work, input)
}

func (w *workflow) checkWork(step *model.Step, entry facts, arrivals []arrival, types *Types) {
	faults := w.faults
	input, run := w.runWork(step, entry)
	types.Inputs[step], types.Results[step] = input, storedResult(step, run.output)
	types.record(step.Work, run)
	if w.faults == faults { // or else a misfit would only repeat the query's fault
		w.checkCalls(step, arrivals)
	}
}

// checkCalls tries each way into the step by itself: it is enough that one always fails.
func (w *workflow) checkCalls(step *model.Step, arrivals []arrival) {
	refused := map[parameter]bool{}
	try := func(entry facts, when string) {
		var run dagRun
		w.quietly(func() { _, run = w.runWork(step, entry) })
		for _, fault := range w.misfits(run.calls) {
			if refused[fault.parameter] {
				continue
			}
			refused[fault.parameter] = true
			if step.Shorthand && fault.name == inputParameter {
				if step.Input != nil {
					fault.pointer = step.Input.Source.Pointer
				} else if when != "" {
					fault.message += ` (an "input" query on the state selects other data)`
				}
			}
			w.refuse(codeMisfit, fault.pointer, when+fault.message)
		}
	}
	try(noFacts, "")
	for _, a := range arrivals {
		try(a.facts, a.describe()+", ")
	}
}

func (a arrival) describe() string {
	if a.from == nil {
		return "at the start of the run"
	}
	name := strings.Join(a.from.Path, "/")
	if a.route == a.from.Catch {
		return fmt.Sprintf("after the catch of state %q", name)
	}
	return fmt.Sprintf("after state %q", name)
}

func (w *workflow) checkGuards(step *model.Step, entry facts) {
	for _, route := range step.Routes {
		if route.Guard == nil {
			continue
		}
		payload := shape.NullType
		if step.Kind == model.WaitStep {
			payload = jsonOf(w.bindings.Events[route.Event])
		}
		seen := w.history.from(step)
		w.infer(route.Guard, scopeOf(activeStates, shape.StringType, payload, w.context(seen, entry)), seen)
	}
}

// context returns the type of `$.context` in a step.
func (w *workflow) context(seen *view, entry facts, more ...shape.Member) *shape.Type {
	return shape.ObjectOf(append([]shape.Member{
		{Name: "data", Type: entry.data},
		{Name: "event", Type: entry.event},
		{Name: "input", Type: jsonOf(w.bindings.Input)},
		{Name: "results", Type: seen.results},
		{Name: "visits", Type: seen.visits},
	}, more...)...)
}

func storedResult(step *model.Step, output *shape.Type) *shape.Type {
	if step.Catch == nil {
		return output
	}
	return shape.Join(output, caughtError)
}
