package lint

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// endlessLoops warns of unguarded automatic transitions that lead back to where they began. A guarded
// way out does not help, for nothing that its guard reads changes while the chart settles.
func (c *chartLinter) endlessLoops() {
	forced, disturbed := c.forcedMoves(), c.disturbedStates()
	landing := make([]*model.State, len(c.States)) // the leaf to follow when a state is entered; nil if none is sure
	var leaves []*model.State
	for i, s := range slices.Backward(c.States) {
		if len(s.Children) == 0 && !s.IsHistory() && !disturbed[i] && c.reached[i] {
			landing[i], leaves = s, append(leaves, s)
		}
		for _, child := range s.Children {
			if landing[i] == nil && (s.Kind == model.Parallel || child == s.Initial) {
				landing[i] = landing[child.Index]
			}
		}
	}
	slices.Reverse(leaves)
	next := func(leaf *model.State) []*model.State {
		if t := forced[leaf.Index]; t != nil && landing[t.To.Index] != nil {
			return []*model.State{landing[t.To.Index]}
		}
		return nil
	}
	for _, loop := range digraph.Cycles(leaves, next) {
		c.warn(codeEndlessLoop, forced[loop[0].Index].Pointer, "transitions with no event and no guard go round %s, so a step that gets here never settles",
			digraph.Trail(loop, func(s *model.State) string { return s.ID }))
	}
}

// forcedMoves returns, for each leaf, the automatic transition that it takes when no guard holds.
func (c *chartLinter) forcedMoves() []*model.Transition {
	forced := make([]*model.Transition, len(c.States))
	onceDone := make([]*model.Transition, len(c.States)) // what takes its place in a final child
	for i, s := range c.States {
		if parent := s.Parent; parent != nil {
			if forced[i] = forced[parent.Index]; s.Kind == model.Final && parent.Kind == model.Compound {
				forced[i] = onceDone[parent.Index]
			}
		}
		onceDone[i] = forced[i]
		for _, t := range slices.Backward(c.live[i]) {
			if isAutomatic(t) && alwaysHolds(t.Guard) {
				if onceDone[i] = t; t.Trigger == model.Always {
					forced[i] = t
				}
			}
		}
	}
	return forced
}

// disturbedStates tells which states lie in a region that might be left as the chart settles:
// by another region's automatic transition, or because the parallel state completes.
func (c *chartLinter) disturbedStates() []bool {
	busy := make([]bool, len(c.States)) // it, or a state inside it, has an automatic transition
	disturbers := make([]int, len(c.States))
	for i, s := range slices.Backward(c.States) {
		busy[i] = disturbers[i] > 0 || slices.ContainsFunc(c.live[i], isAutomatic)
		if busy[i] && s.Parent != nil {
			disturbers[s.Parent.Index]++
		}
		if c.completes[i] && slices.ContainsFunc(c.live[i], func(t *model.Transition) bool { return t.Trigger == model.Done }) {
			disturbers[i]++
		}
	}
	disturbed := make([]bool, len(c.States))
	for i, s := range c.States {
		if parent := s.Parent; parent != nil {
			others := disturbers[parent.Index]
			if busy[i] {
				others--
			}
			disturbed[i] = disturbed[parent.Index] || parent.Kind == model.Parallel && others > 0
		}
	}
	return disturbed
}
