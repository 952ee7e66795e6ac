package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

func (l *linter) workflow(w *model.Workflow) {
	f := newFlow(len(w.Steps))
	for _, step := range w.Steps {
		for _, to := range l.successors(step) {
			f.link(step.Index, to.Index)
		}
		if step.Work != nil {
			l.dag(step.Work)
		}
	}
	reached := f.all.reached(w.Initial.Index)
	finishes := map[*model.Step]bool{} // nil stands for the workflow
	for _, step := range w.Steps {
		if step.Kind == model.FinalStep && reached[step.Index] {
			if finishes[step.Parent] = true; step.Parent == nil {
				f.ends = append(f.ends, step.Index)
			}
		}
	}
	for _, step := range w.Steps {
		switch {
		case !reached[step.Index]:
			if step.Parent == nil || reached[step.Parent.Index] {
				l.warnName(codeUnreachable, step.ID, "the state %q can never be entered", stepName(step))
			}
		case step.Kind == model.FlowStep && !finishes[step]:
			l.warn(codeNeverDone, step.Then.Pointer, `this "then" is never taken: the flow %q can reach no final state of its own`, stepName(step))
		case step.Kind == model.WaitStep && len(f.next[step.Index]) == 0:
			l.warnName(codeNoWayOn, step.ID, "no event or timer can end the wait %q", stepName(step))
		}
	}
	if finishes[nil] { // or else the workflow is meant to go on for ever
		for _, loop := range f.traps(reached) {
			l.trap(w.Steps[loop[0]].ID, digraph.Trail(loop, func(i int) string { return stepName(w.Steps[i]) }))
		}
	}
	l.history(w, f, reached)
}

func (l *linter) trap(pointer, trail string) {
	l.warnName(codeNoWayOn, pointer, "no way leads from the loop %s to an end", trail)
}

func stepName(step *model.Step) string { return strings.Join(step.Path, "/") }

// successors returns the steps that can come next, with flows opened, and warns of the routes that are never taken.
func (l *linter) successors(step *model.Step) []*model.Step {
	switch {
	case step.Kind == model.FlowStep:
		return []*model.Step{step.Initial}
	case step.Kind == model.FinalStep && step.Parent != nil:
		return []*model.Step{step.Parent.Then.To}
	}
	var next []*model.Step
	byEvent := map[string]*earlier{}
	for _, route := range step.Routes {
		l.guard(route.Guard)
		o := guarded(route.Pointer, route.Guard)
		if neverHolds(route.Guard) {
			continue
		}
		if reason := byEvent[route.Event].shadow(o); reason != "" {
			l.warn(codeShadowed, route.Pointer, "this branch is never taken: %s", reason)
			continue
		}
		remember(byEvent, route.Event, o)
		next = append(next, route.To)
	}
	for _, route := range []*model.Route{step.Then, step.Catch, step.After} {
		if route != nil {
			next = append(next, route.To)
		}
	}
	return next
}

// history warns of the entries of `results` and `visits` that a query can never find.
func (l *linter) history(w *model.Workflow, f *flow, reached []bool) {
	steps := map[string]*model.Step{}
	for _, step := range w.Steps {
		steps[step.ID] = step
	}
	known := func(reads []read) []read {
		return slices.DeleteFunc(reads, func(r read) bool {
			if steps[r.name] == nil {
				l.warn(codeNeverThere, r.pointer, "no state has the id %q%s", r.name, l.suggestID(r.name, steps))
			}
			return steps[r.name] == nil
		})
	}
	results := newData()
	for _, step := range w.Steps {
		queries := []*expr.Query{step.Input}
		for _, route := range step.Routes {
			queries = append(queries, route.Guard)
		}
		for _, q := range queries {
			known(readsOf(q, "context", "visits"))
			if reads := known(readsOf(q, "context", "results")); reached[step.Index] {
				results.noteReads(step.Index, reads)
			}
		}
	}
	for _, step := range w.Steps {
		if result := results.byName[step.ID]; result != nil && step.Kind == model.WorkStep && reached[step.Index] {
			result.setInto = f.next[step.Index]
		}
	}
	for r := range results.tooEarly(f.all) {
		if steps[r.name].Kind == model.WorkStep {
			l.warn(codeNeverThere, r.pointer, "the state %q never finishes before this query runs, and so has no result yet", r.name)
		} else {
			l.warn(codeNeverThere, r.pointer, "the state %q has no work, and so no result", r.name)
		}
	}
}

// suggestID knows that people write a state's name for its id.
func (l *linter) suggestID(name string, steps map[string]*model.Step) string {
	if id := "/states/" + value.EscapePointer(name); steps[id] != nil {
		return fmt.Sprintf("; did you mean %q?", id)
	}
	return suggest(l, name, steps)
}
