package gochart

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// candidates are the transitions of each source that answer a trigger, in document order.
type candidates map[*model.State][]*model.Transition

func (c candidates) add(t *model.Transition) { c[t.From] = append(c[t.From], t) }

func (c candidates) sources() []*model.State { return slices.SortedFunc(maps.Keys(c), inTreeOrder) }

func inTreeOrder(a, b *model.State) int { return cmp.Compare(a.Index, b.Index) }

// triggers sorts a chart's transitions, other than delayed ones, by what makes them candidates.
type triggers struct {
	named                map[string]candidates
	wildcards, automatic candidates
}

func newTriggers(chart *model.Chart) triggers {
	all := triggers{named: map[string]candidates{}, wildcards: candidates{}, automatic: candidates{}}
	for _, t := range chart.Transitions {
		switch t.Trigger {
		case model.OnEvent:
			if all.named[t.Event] == nil {
				all.named[t.Event] = candidates{}
			}
			all.named[t.Event].add(t)
		case model.OnAnyEvent:
			all.wildcards.add(t)
		case model.Always, model.Done:
			all.automatic.add(t)
		case model.After:
		}
	}
	return all
}

// trigger is an event, any other event, or a round of automatic transitions.
type trigger struct {
	name     string // what it adds to the names of its methods
	what     string // for comments
	rank     int
	own      candidates
	fallback *trigger // the wildcards, when the trigger is a named event and there are any
}

// tried returns the transitions that a source may try, in order.
func (tr *trigger) tried(source *model.State) []*model.Transition {
	transitions := tr.own[source]
	if tr.fallback != nil {
		transitions = slices.Concat(transitions, tr.fallback.own[source])
		slices.SortFunc(transitions, func(a, b *model.Transition) int { return cmp.Compare(a.Index, b.Index) })
	}
	if sure := slices.IndexFunc(transitions, func(t *model.Transition) bool { return !isConditional(t) }); sure >= 0 {
		return transitions[:sure+1]
	}
	return transitions
}

// sources returns the states that may answer, those of the fallback included.
func (tr *trigger) sources() candidates {
	if tr.fallback == nil {
		return tr.own
	}
	all := maps.Clone(tr.fallback.own)
	maps.Copy(all, tr.own)
	return all
}

// selectsOne reports whether the innermost enabled transition is all that a trigger ever selects.
// That fails for sources in different regions. It also fails for a fallible guard that a region
// without an answer would try although a deeper transition wins, because its error is recorded.
func (e *emitter) selectsOne(tr *trigger) bool {
	if e.layout.maxLeaves <= 1 {
		return true
	}
	sources := tr.sources()
	reachedFrom := map[*model.State]*model.State{}
	for source := range sources {
		besideOthers := false
		for state := source; state.Parent != nil; state = state.Parent {
			if isRegion(state) {
				if other := reachedFrom[state.Parent]; other != nil && other != state {
					return false
				}
				reachedFrom[state.Parent], besideOthers = state, true
			}
			if besideOthers && sources[state.Parent] != nil && slices.ContainsFunc(tr.tried(state.Parent), e.guardCanFail) {
				return false
			}
		}
	}
	return true
}

func (e *emitter) guardCanFail(t *model.Transition) bool { return e.guards[t].CanFail }

// lanes groups a trigger's sources by region, in tree order, if no two regions' choices can
// conflict and one slot tells which source of a region is active.
func (e *emitter) lanes(tr *trigger) ([][]*model.State, bool) {
	if tr.fallback != nil {
		return nil, false
	}
	var lanes [][]*model.State
	laneOf := map[*model.State]int{} // by region
	var previous *model.State
	for _, source := range tr.own.sources() {
		region := source
		for region != nil && !isRegion(region) {
			region = region.Parent
		}
		leavesRegion := func(t *model.Transition) bool {
			return region != nil && (t.Domain == nil || !region.Contains(t.Domain))
		}
		if previous != nil && previous.Contains(source) || slices.ContainsFunc(tr.tried(source), leavesRegion) {
			return nil, false
		}
		previous = source
		lane, known := laneOf[region]
		if !known {
			lane, laneOf[region], lanes = len(lanes), len(lanes), append(lanes, nil)
		} else if e.slotOf(lanes[lane][0]) != e.slotOf(source) {
			return nil, false
		}
		lanes[lane] = append(lanes[lane], source)
	}
	return lanes, true
}

// slotOf returns the slot that shows whether state is active.
func (e *emitter) slotOf(state *model.State) int { return e.layout.slot(witness(state).Parent) }

// bySlot groups sources by the slot that shows whether they are active.
func (e *emitter) bySlot(sources candidates) map[int][]*model.State {
	groups := map[int][]*model.State{}
	for _, source := range sources.sources() {
		groups[e.slotOf(source)] = append(groups[e.slotOf(source)], source)
	}
	return groups
}
