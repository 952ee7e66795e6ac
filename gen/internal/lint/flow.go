package lint

import (
	"iter"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/digraph"
)

// flow is the ways that a run of a workflow or a state machine can take, by the index of each state.
type flow struct {
	next     [][]int
	branches [][]int // the states that begin inside each one, and lead nowhere outside it
	ends     []int

	search  int   // numbers the searches, so that none has to clear the marks of the last
	visited []int // the last search to find each state
}

func newFlow(states int) *flow {
	return &flow{next: make([][]int, states), branches: make([][]int, states), visited: make([]int, states)}
}

// from yields, nearest first, the states given and all that can follow them.
func (f *flow) from(starts ...int) iter.Seq[int] {
	return func(yield func(int) bool) {
		f.search++
		var queue []int
		visit := func(states []int) {
			for _, state := range states {
				if f.visited[state] != f.search {
					f.visited[state], queue = f.search, append(queue, state)
				}
			}
		}
		visit(starts)
		for i := 0; i < len(queue) && yield(queue[i]); i++ {
			visit(f.next[queue[i]])
			visit(f.branches[queue[i]])
		}
	}
}

func (f *flow) reached(starts ...int) []bool {
	reached := make([]bool, len(f.next))
	for state := range f.from(starts...) {
		reached[state] = true
	}
	return reached
}

// traps returns loops that a run can enter, and from which no way leads to an end.
func (f *flow) traps(reached []bool) [][]int {
	backwards := newFlow(len(f.next))
	for state, next := range f.next {
		for _, to := range next {
			backwards.next[to] = append(backwards.next[to], state)
		}
	}
	var trapped []int
	for state, canEnd := range backwards.reached(f.ends...) {
		if reached[state] && !canEnd {
			trapped = append(trapped, state)
		}
	}
	return digraph.Cycles(trapped, func(state int) []int { return f.next[state] })
}

// datum is a result or a variable.
type datum struct {
	name    string
	setInto []int // the states that can be entered just as it is set
	readers map[int][]read
}

// data holds what a document sets and reads, in the order of first mention.
type data struct {
	all    []*datum
	byName map[string]*datum
}

func (d *data) named(name string) *datum {
	if d.byName == nil {
		d.byName = map[string]*datum{}
	}
	if d.byName[name] == nil {
		d.byName[name] = &datum{name: name, readers: map[int][]read{}}
		d.all = append(d.all, d.byName[name])
	}
	return d.byName[name]
}

func (d *data) noteReads(state int, reads []read) {
	for _, r := range reads {
		readers := d.named(r.name).readers
		readers[state] = append(readers[state], r)
	}
}

// tooEarly returns the reads that never come after the datum is set. The search stops at the last reader.
func (f *flow) tooEarly(d *datum) []read {
	waiting := len(d.readers)
	for state := range f.from(d.setInto...) {
		if d.readers[state] != nil {
			waiting--
		}
		if waiting == 0 {
			return nil
		}
	}
	var early []read
	for _, state := range slices.Sorted(maps.Keys(d.readers)) {
		if f.visited[state] != f.search {
			early = append(early, d.readers[state]...)
		}
	}
	return early
}
