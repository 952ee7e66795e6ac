package jaren

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// changes notes what differs from the state that the driver last saw.
type changes struct {
	// tracking is off until the driver has seen the whole state. A driver that stores only
	// whole snapshots never turns it on.
	tracking   bool
	event      bool
	activation bool  // pending work began or ended
	entered    []int // states with a new visit count
	results    []int // states with a new result
	saved      []int // nodes of the pending work
}

// note adds to a list, and keeps it short however long a loop goes on between writes.
func (c *changes) note(list []int, items ...int) []int {
	if !c.tracking {
		return nil
	}
	if len(list) == cap(list) {
		list = distinct(list)
		list = slices.Grow(list, len(list))
	}
	return append(list, items...)
}

func distinct(list []int) []int {
	slices.Sort(list)
	return slices.Compact(list)
}

func (c *changes) touch(states ...int) { c.entered = c.note(c.entered, states...) }

func (c *changes) checkpoint(node int) { c.saved = c.note(c.saved, node) }

func (c *changes) finished(state int) {
	c.results, c.saved, c.activation = c.note(c.results, state), c.saved[:0], true
}

var (
	controlPath = []string{"control"}
	statusPath  = []string{"status"}
	dataPath    = []string{"context", "data"}
	eventPath   = []string{"context", "event"}
	pendingPath = []string{"pending"}
	workInput   = []string{"pending", "input"}
	workResult  = []string{"pending", "result"}
)

func (r *run) Edits(dst []stepper.Edit) []stepper.Edit {
	c := r.changes
	r.changes = changes{tracking: true, entered: c.entered[:0], results: c.results[:0], saved: c.saved[:0]}
	if !c.tracking {
		return append(dst, stepper.Edit{Value: r.State()})
	}
	dst = append(dst, stepper.Edit{Path: controlPath, Value: r.control()}, stepper.Edit{Path: statusPath, Value: r.status()})
	if c.event {
		dst = append(dst, stepper.Edit{Path: eventPath, Value: r.event})
	}
	for _, state := range distinct(c.entered) {
		dst = append(dst, stepper.Edit{Path: r.entryPath("visits", state), Value: r.scope.Visit(state)})
	}
	for _, state := range distinct(c.results) {
		dst = append(dst, stepper.Edit{Path: r.entryPath("results", state), Value: r.results[state]})
	}
	if len(c.results) > 0 {
		dst = append(dst, stepper.Edit{Path: dataPath, Copy: r.entryPath("results", r.source)})
	}
	return r.pendingEdits(dst, c)
}

func (r *run) entryPath(table string, state int) []string {
	return []string{"context", table, r.States[state].ID}
}

func (r *run) pendingEdits(dst []stepper.Edit, c changes) []stepper.Edit {
	w := &r.work
	switch {
	case c.activation && w.input.Exists() && r.state().Input == nil:
		pending := r.pending(value.Bool(true)).With("input", value.Value{})
		return append(dst, stepper.Edit{Path: pendingPath, Value: pending}, stepper.Edit{Path: workInput, Copy: dataPath})
	case c.activation:
		return append(dst, stepper.Edit{Path: pendingPath, Value: r.pending(value.Bool(true))})
	}
	for _, node := range c.saved {
		path := []string{"pending", "values", r.state().Graph.Nodes[node].ID}
		dst = append(dst, stepper.Edit{Path: path, Value: w.saved[node]})
	}
	if w.input.Exists() && w.result.Exists() {
		dst = append(dst, stepper.Edit{Path: workResult, Value: w.result})
	}
	return dst
}
