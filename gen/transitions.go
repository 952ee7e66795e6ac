package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// Transition is a way that a run can take: a transition, a retrier, or an edge of a DAG that stands alone.
type Transition struct {
	ID           stepper.Transition // how generated code tells of it
	Path         string             // the document's
	Line, Column int
	Pointer      string
	Description  string
}

// String returns the transition as "file:line:col: description (pointer)".
func (t Transition) String() string {
	return fmt.Sprintf("%s:%d:%d: %s (%s)", t.Path, t.Line, t.Column, t.Description, t.Pointer)
}

// Transitions returns a document's transitions in the order of its text, or its faults.
func Transitions(document Document) ([]Transition, []Diagnostic) {
	document.Funcs = cmp.Or(document.Funcs, "any") // no type is bound, and `$call` changes no transition
	j := read(document)
	if j.failed() {
		return nil, diagnostics([]*job{j})
	}
	list := transitionList{job: j}
	switch m := j.unit.Model; {
	case m.Chart != nil:
		list.chart(m.Chart)
	case m.DAG != nil:
		list.dag(m.DAG)
	case m.Workflow != nil:
		list.workflow(m.Workflow)
	default:
		list.machine(m.Machine)
	}
	slices.SortStableFunc(list.all, func(a, b Transition) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return list.all, nil
}

type transitionList struct {
	job *job
	all []Transition
}

func (l *transitionList) add(id stepper.Transition, pointer, description string) {
	at := l.job.source.Locate(doc.Diagnostic{Pointer: pointer})
	l.all = append(l.all, Transition{id, l.job.Path, at.Line, at.Column, pointer, description})
}

func arrow(from, to string) string { return fmt.Sprintf("%q -> %q", from, to) }

func onEvent(event string) string { return fmt.Sprintf(" on %q", event) }

func afterDelay(milliseconds float64) string {
	return " after " + strconv.FormatFloat(milliseconds, 'f', -1, 64) + " ms"
}

func (l *transitionList) chart(chart *model.Chart) {
	for _, t := range chart.Transitions {
		when := [...]string{
			model.OnEvent: onEvent(t.Event), model.OnAnyEvent: " on any event", model.After: afterDelay(t.Delay), model.Done: " when done",
		}
		l.add(stepper.Transition{Index: t.Index}, t.Pointer, arrow(t.From.ID, t.To.ID)+when[t.Trigger])
	}
}

func (l *transitionList) dag(dag *model.DAG) {
	for _, node := range dag.Nodes {
		for _, edge := range node.Inbound {
			l.add(stepper.Transition{State: node.ID}, edge.Pointer, arrow(edge.From.ID, node.ID))
		}
	}
}

func (l *transitionList) workflow(flow *model.Workflow) {
	for _, step := range flow.Steps {
		for _, route := range append([]*model.Route{step.Then, step.Catch, step.After}, step.Routes...) {
			if route == nil {
				continue
			}
			description := arrow(strings.Join(step.Path, "/"), strings.Join(route.To.Path, "/"))
			switch {
			case route == step.After:
				description += afterDelay(route.Delay)
			case route.Event != "":
				description += onEvent(route.Event)
			}
			l.add(stepper.Transition{Index: route.Transition}, route.Pointer, description)
		}
	}
}

func (l *transitionList) machine(machine *model.Machine) {
	for _, state := range machine.States {
		id := func(field string, index int) stepper.Transition {
			return stepper.Transition{State: state.Name, Field: field, Index: index}
		}
		for i, rule := range state.Rules {
			l.add(id("Choices", i), rule.Pointer, arrow(state.Name, rule.Next.Name))
		}
		for i, retrier := range state.Retry {
			if retrier.MaxAttempts > 0 { // with none it only keeps later retriers from matching
				l.add(id("Retry", i), state.Pointer+"/Retry/"+strconv.Itoa(i), fmt.Sprintf("%q retries %q", state.Name, retrier.ErrorEquals))
			}
		}
		for i, catcher := range state.Catch {
			l.add(id("Catch", i), catcher.Pointer, fmt.Sprintf("%s on %q", arrow(state.Name, catcher.Next.Name), catcher.ErrorEquals))
		}
		switch exit := state.Exit; {
		case exit == nil || state.Type == model.SucceedState:
		case state.Type == model.ChoiceState:
			l.add(id("Choices", len(state.Rules)), state.Pointer+"/Default", arrow(state.Name, exit.Next.Name))
		case exit.Next == nil:
			l.add(id("Next", 0), state.Pointer+"/End", fmt.Sprintf("%q ends", state.Name))
		default:
			l.add(id("Next", 0), state.Pointer+"/Next", arrow(state.Name, exit.Next.Name))
		}
	}
}
