package diagram

import (
	"strings"

	"github.com/jarengen/jarengen/gen/internal/model"
)

func (d *Diagram) chart(chart *model.Chart) {
	nodes := map[*model.State]*node{nil: &d.root}
	for _, s := range chart.States {
		k, label := describeState(s)
		regions := ""
		if s.Kind == model.Parallel {
			regions = "parallel"
		}
		nodes[s] = d.add(nodes[s.Parent], k, label, regions, effects("entry", s.Entry), effects("exit", s.Exit))
	}
	if chart.Initial != nil {
		d.begin(nodes[chart.Initial])
	}
	for _, s := range chart.States {
		if s.Initial != nil {
			d.begin(nodes[s.Initial])
		}
	}
	for _, t := range chart.Transitions {
		s, label := describeTrigger(t)
		if t.Internal && !chart.Flat {
			label += " (internal)"
		}
		d.connect(nodes[t.From], nodes[t.To], s, label, guard(t.Guard), effects("", t.Effects))
	}
}

func describeState(s *model.State) (kind, string) {
	switch label := name(s.ID); {
	case s.Kind == model.ShallowHistory:
		return history, "H " + label
	case s.Kind == model.DeepHistory:
		return history, "H* " + label
	case s.Kind == model.Final:
		return final, label
	case s.Kind == model.Atomic:
		return state, label
	case s.Parent != nil && s.Parent.Kind == model.Parallel:
		return region, label
	default:
		return group, label
	}
}

func describeTrigger(t *model.Transition) (stroke, string) {
	switch t.Trigger {
	case model.OnEvent:
		return plain, name(t.Event)
	case model.After:
		return timed, after(t.Delay)
	case model.Always:
		return plain, "(always)"
	case model.Done:
		return plain, "(done)"
	default:
		return plain, "(any event)"
	}
}

func effects(occasion string, list []*model.Effect) string {
	if len(list) == 0 {
		return ""
	}
	runs := make([]string, len(list))
	for i, effect := range list {
		runs[i] = name(effect.Run)
	}
	return strings.TrimSpace(occasion + " / " + strings.Join(runs, ", "))
}
