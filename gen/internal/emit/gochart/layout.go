package gochart

import "github.com/jarengen/jarengen/gen/internal/model"

// span is a run of places in one of a snapshot's arrays.
type span struct{ first, width int }

// sharing gives each state places of its own, followed by those of its descendants.
// States that are never active together share places.
type sharing struct {
	spans map[*model.State]span
	total int
}

func share(roots []*model.State, reserved int, own func(*model.State) int) sharing {
	s := sharing{spans: map[*model.State]span{}, total: reserved}
	var place func(state *model.State, first int) (end int)
	place = func(state *model.State, first int) int {
		start := first + own(state)
		end := start
		for _, child := range state.Children {
			if state.Kind == model.Parallel {
				start = end
			}
			end = max(end, place(child, start))
		}
		s.spans[state] = span{first, end - first}
		return end
	}
	for _, root := range roots {
		s.total = max(s.total, place(root, reserved))
	}
	return s
}

// layout places a chart's states, timers and history in the arrays of its snapshot.
type layout struct {
	slots, timers sharing
	memory        map[*model.State]span // by history state
	memorySize    int
	maxLeaves     int
}

func newLayout(chart *model.Chart) layout {
	oneIf := func(condition bool) int {
		if condition {
			return 1
		}
		return 0
	}
	l := layout{
		slots:     share(chart.Roots, 1, func(s *model.State) int { return oneIf(s.Kind == model.Compound) }),
		timers:    share(chart.Roots, 0, func(s *model.State) int { return len(delayed(s)) }),
		maxLeaves: share(chart.Roots, 0, func(s *model.State) int { return oneIf(isLeaf(s)) }).total,
		memory:    map[*model.State]span{},
	}
	for _, state := range chart.States {
		for _, history := range state.Histories {
			width := max(1, l.recorded(history).width)
			l.memory[history] = span{l.memorySize, width}
			l.memorySize += width
		}
	}
	return l
}

// slot returns the slot that holds the active child of a compound state, or of the chart for nil.
func (l layout) slot(parent *model.State) int { return l.slots.spans[parent].first }

// recorded returns the slots that a history state remembers, which may be none.
func (l layout) recorded(history *model.State) span {
	slots := l.slots.spans[history.Parent]
	switch {
	case history.Kind == model.DeepHistory:
		return slots
	case history.Parent.Kind == model.Compound:
		return span{slots.first, 1}
	default:
		return span{}
	}
}

// initialSlots returns the configuration in which the chart starts; nil is an empty slot.
func (l layout) initialSlots(initial *model.State) []*model.State {
	slots := make([]*model.State, l.slots.total)
	var enter func(*model.State)
	enter = func(state *model.State) {
		if !isRegion(state) {
			slots[l.slot(state.Parent)] = state
		}
		for _, child := range state.Children {
			if state.Kind == model.Parallel || child == state.Initial {
				enter(child)
			}
		}
	}
	enter(initial)
	return slots
}

func isLeaf(state *model.State) bool { return len(state.Children) == 0 }

func isRegion(state *model.State) bool {
	return state.Parent != nil && state.Parent.Kind == model.Parallel
}

// witness returns the state whose presence in a slot shows that state is active.
func witness(state *model.State) *model.State {
	for isRegion(state) {
		state = state.Parent
	}
	return state
}

// delayed returns the transitions for which entering state starts a timer.
func delayed(state *model.State) []*model.Transition {
	var transitions []*model.Transition
	for _, t := range state.Transitions {
		if t.Trigger == model.After {
			transitions = append(transitions, t)
		}
	}
	return transitions
}
