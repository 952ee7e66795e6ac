package lint

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/digraph"
)

// flow is the ways that a run of a workflow or a state machine can take, by the index of each state.
type flow struct {
	next ways // what can follow a state
	all  ways // next, and the first state of each branch, which leads nowhere outside it
	ends []int
}

func newFlow(states int) *flow { return &flow{next: make(ways, states), all: make(ways, states)} }

func (f *flow) link(from, to int) {
	f.next[from], f.all[from] = append(f.next[from], to), append(f.all[from], to)
}

// traps returns loops that a run can enter, and from which no way leads to an end.
func (f *flow) traps(reached []bool) [][]int {
	var trapped []int
	for state, canEnd := range f.next.reversed().reached(f.ends...) {
		if reached[state] && !canEnd {
			trapped = append(trapped, state)
		}
	}
	return digraph.Cycles(trapped, func(state int) []int { return f.next[state] })
}

// ways holds the states that each one leads to.
type ways [][]int

func (w ways) reversed() ways {
	backwards := make(ways, len(w))
	for state, next := range w {
		for _, to := range next {
			backwards[to] = append(backwards[to], state)
		}
	}
	return backwards
}

// walk marks the unmarked states that start leads to, and appends each to order after those that it leads to.
func (w ways) walk(start int, marked []bool, order []int) []int {
	if marked[start] {
		return order
	}
	marked[start] = true
	for _, next := range w[start] {
		order = w.walk(next, marked, order)
	}
	return append(order, start)
}

func (w ways) reached(starts ...int) []bool {
	marked := make([]bool, len(w))
	for _, start := range starts {
		w.walk(start, marked, nil)
	}
	return marked
}

// components groups the states that lead to each other, by Kosaraju's algorithm. No group leads to an earlier one.
func (w ways) components() (groups [][]int) {
	var order []int
	marked := make([]bool, len(w))
	for state := range w {
		order = w.walk(state, marked, order)
	}
	clear(marked)
	backwards := w.reversed()
	for _, state := range slices.Backward(order) {
		if !marked[state] {
			groups = append(groups, backwards.walk(state, marked, nil))
		}
	}
	return groups
}
