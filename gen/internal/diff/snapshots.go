package diff

import (
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// snapshotJudge asks of every snapshot that the old chart can hold what restoring it in the new one checks.
type snapshotJudge struct {
	*Report
	before, after *model.Chart
	states        map[string]*model.State // of the new chart
	old, current  map[string]*lists       // each state's place in its chart's configurations
	parts         map[*model.Transition]*part
	partners      map[*model.Transition]*model.Transition
}

func (r *Report) judgeSnapshots(before, after *model.Chart, parts []*part, partners map[*part]*part) {
	old, current := configurations(before), configurations(after)
	j := snapshotJudge{
		Report: r, before: before, after: after, states: map[string]*model.State{}, old: old.index(), current: current.index(),
		parts: map[*model.Transition]*part{}, partners: map[*model.Transition]*model.Transition{},
	}
	for _, s := range after.States {
		j.states[s.ID] = s
	}
	for _, p := range parts {
		if j.parts[p.transition] = p; partners[p] != nil {
			j.partners[p.transition] = partners[p].transition
		}
	}
	for _, reason := range misfits(old, current, j.gone) {
		j.refuse("in %s", reason)
	}
	for _, s := range before.States {
		j.state(s)
	}
	for _, t := range before.Transitions {
		if t.Trigger == model.After {
			j.timer(t)
		}
	}
	if len(r.Breaks) > 0 && len(r.Changes) == 0 {
		r.Changes = []string{"~ transition order, between states"}
	}
	for _, t := range after.Transitions {
		isNew := t.Index >= len(before.Transitions) || before.Transitions[t.Index].Trigger != model.After
		if t.Trigger == model.After && isNew && j.partners[t] == nil && j.wasActive(t.From) {
			j.note("a snapshot that is in %s has no timer for its new delay until it enters that state again", quote(t.From.ID))
		}
	}
}

func (j snapshotJudge) refuse(format string, args ...any) {
	j.Breaks = append(j.Breaks, "refused: a snapshot "+fmt.Sprintf(format, args...))
}

func (j snapshotJudge) note(format string, args ...any) {
	j.Notes = append(j.Notes, fmt.Sprintf(format, args...))
}

func isHistory(s *model.State) bool {
	return s != nil && (s.Kind == model.ShallowHistory || s.Kind == model.DeepHistory)
}

// gone says why a state is no leaf of the new chart.
func (j snapshotJudge) gone(id string) string {
	switch s := j.states[id]; {
	case s == nil:
		return "is gone"
	case isHistory(s):
		return "is now a history state"
	default:
		return "now has children"
	}
}

func (j snapshotJudge) state(old *model.State) {
	switch current := j.states[old.ID]; {
	case isHistory(old) && !isHistory(current):
		j.refuse("with a record of the history %s, which is gone", quote(old.ID))
	case isHistory(old):
		gone := func(id string) string {
			if j.states[id] == nil {
				return j.gone(id)
			}
			return "it can no longer hold"
		}
		for _, reason := range misfits(records(old), records(current), gone) {
			j.refuse("whose history %s remembers %s", quote(old.ID), reason)
		}
	case current != nil && current.Parent != nil && !value.Equal(stateID(old.Parent).OrNull(), stateID(current.Parent)):
		j.note("a snapshot that is in %s is then in %s without having entered it", quote(old.ID), quote(current.Parent.ID))
	}
}

// timer follows a stored timer, which names its transition by index, into the new chart.
func (j snapshotJudge) timer(old *model.Transition) {
	if old.Index >= len(j.after.Transitions) || j.after.Transitions[old.Index].Trigger != model.After {
		j.refuse("with the timer %s: transition %d is no longer delayed%s", describeTimer(old), old.Index, j.moved(old))
		return
	}
	current := j.after.Transitions[old.Index]
	sometimes, always := j.overlap(old.From, current.From)
	// A transition whose source was renamed has no partner.
	renamed := j.partners[old] == nil && j.partners[current] == nil && value.Equal(j.parts[old].fields, j.parts[current].fields)
	edited := j.partners[old] == current && (old.To.ID == current.To.ID || old.Delay == current.Delay)
	switch same := edited || renamed && always; {
	case sometimes && !same:
		j.Breaks = append(j.Breaks, fmt.Sprintf("misread: the timer %s would silently become the timer %s, which is now transition %d%s",
			describeTimer(old), describeTimer(current), old.Index, j.moved(old)))
	case sometimes && old.Delay != current.Delay:
		j.note("a running timer %s keeps its old deadline", describeTimer(old))
	case sometimes && old.To.ID != current.To.ID:
		j.note("a running timer %s then leads to %s", describeTimer(old), quote(current.To.ID))
	}
	if !always {
		j.refuse("with the timer %s unless it is in %s, the source of transition %d%s", describeTimer(old), quote(current.From.ID), old.Index, j.moved(old))
	}
}

func describeTimer(t *model.Transition) string {
	return fmt.Sprintf("from %s to %s after %s ms", quote(t.From.ID), quote(t.To.ID), value.Float(t.Delay))
}

func (j snapshotJudge) moved(old *model.Transition) string {
	if current := j.partners[old]; current != nil && current.Index != old.Index {
		return fmt.Sprintf(" (move transition %d back to %d)", current.Index, old.Index)
	}
	return ""
}

// overlap tells whether the snapshots in an old state are in a new one: some of them, and all.
func (j snapshotJudge) overlap(old, current *model.State) (sometimes, always bool) {
	from, inside := j.old[old.ID], idSet(j.current[current.ID].leaves())
	isInside := func(leaf *lists) bool { return inside[leaf.id] }
	sometimes = slices.ContainsFunc(from.leaves(), isInside) || slices.ContainsFunc(slices.Collect(from.companions()), isInside)
	outside := func(id string) bool { return !inside[id] }
	always = !from.has(outside)
	for l := from; l.parent != nil && !always; l = l.parent {
		always = l.parent.all && !l.parent.has(outside)
	}
	return sometimes, always
}

// wasActive reports whether some old snapshot is in a state of the new chart.
func (j snapshotJudge) wasActive(s *model.State) bool {
	return slices.ContainsFunc(j.current[s.ID].leaves(), func(leaf *lists) bool { return j.old[leaf.id] != nil })
}
