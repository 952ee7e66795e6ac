package lint

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// chartLinter holds what is known of a chart's states, by their index.
type chartLinter struct {
	*linter
	*model.Chart
	live      [][]*model.Transition // those that are neither shadowed nor switched off
	reached   []bool
	completes []bool
}

func (l *linter) chart(chart *model.Chart) {
	c := &chartLinter{linter: l, Chart: chart}
	for _, t := range chart.Transitions {
		l.guard(t.Guard)
	}
	c.live = c.liveTransitions()
	c.reached, c.completes = explore(chart, c.live)

	movable := make([]bool, len(chart.States)) // something can still happen while the state is active
	for i, s := range chart.States {
		// A region may rest while the others go on.
		movable[i] = s.Kind == model.Parallel || s.Parent != nil && movable[s.Parent.Index] ||
			slices.ContainsFunc(c.live[i], func(t *model.Transition) bool { return t.Trigger != model.Done })
		switch {
		case !c.reached[i]:
			c.unreachable(s)
		case len(s.Children) > 0:
			c.neverDone(s)
		case !movable[i]:
			c.noWayOn(s)
		}
	}
	c.endlessLoops()
}

func (c *chartLinter) unreachable(s *model.State) {
	switch {
	case s.Parent != nil && !c.reached[s.Parent.Index]:
	case s.IsHistory():
		c.warn(codeUnreachable, s.Pointer, "the history state %q is never used: only a transition to it restores %q", s.ID, s.Parent.ID)
	default:
		c.warn(codeUnreachable, s.Pointer, "the state %q cannot be reached from the initial state", s.ID)
	}
}

func (c *chartLinter) noWayOn(s *model.State) {
	switch {
	case s.Kind == model.Atomic:
		c.warn(codeNoWayOn, s.Pointer, `no transition can leave the state %q; add one, or give it "final": true`, s.ID)
	case s.Kind == model.Final && s.Parent != nil && s.Parent.Parent != nil && len(c.live[s.Parent.Index]) == 0:
		c.warn(codeNoWayOn, s.Pointer, `the final state %q completes %q but not the chart, and no transition can follow; add one with "done": true`, s.ID, s.Parent.ID)
	}
}

func (c *chartLinter) neverDone(s *model.State) {
	if c.completes[s.Index] {
		return
	}
	for _, t := range c.live[s.Index] {
		if t.Trigger != model.Done {
			continue
		}
		pointer := t.Pointer + "/done"
		if s.Kind == model.Parallel {
			region := s.Children[slices.IndexFunc(s.Children, func(region *model.State) bool { return !c.completes[region.Index] })]
			c.warnName(codeNeverDone, pointer, `this "done" never fires: the region %q of %q cannot complete`, region.ID, s.ID)
		} else {
			c.warnName(codeNeverDone, pointer, `this "done" never fires: %q has no final child that can be reached`, s.ID)
		}
	}
}
