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
	tracking bool
	// As the driver last saw them. Pending is without its input, and absent once work has been added to it.
	control, status, data, pending value.Value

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
	inputPath   = []string{"context", "input"}
	dataPath    = []string{"context", "data"}
	eventPath   = []string{"context", "event"}
	pendingPath = []string{"pending"}
	workInput   = []string{"pending", "input"}
	workResult  = []string{"pending", "result"}
)

// track begins to note changes to the present state.
func (r *run) track() {
	c := &r.changes
	*c = changes{
		tracking: true, control: r.control(), status: r.status(), data: r.data,
		entered: c.entered[:0], results: c.results[:0], saved: c.saved[:0],
	}
}

func (r *run) Edits(dst []stepper.Edit) []stepper.Edit {
	c := r.changes
	r.track()
	if !c.tracking {
		state := stateShape.Of(r.scope.context().With("data", value.Value{}), r.changes.control, value.Value{}, r.status())
		dst = stepper.Derive(append(dst, stepper.Edit{Value: state}), dataPath, r.data, inputPath, r.input)
		return r.activationEdits(dst, c)
	}
	dst = stepper.Patch(dst, controlPath, c.control, r.changes.control)
	dst = stepper.Patch(dst, statusPath, c.status, r.changes.status)
	if c.event {
		dst = append(dst, stepper.Edit{Path: eventPath, Value: r.event})
	}
	for _, state := range distinct(c.entered) {
		dst = append(dst, stepper.Edit{Path: r.entryPath("visits", state), Value: r.scope.Visit(state)})
	}
	for _, state := range distinct(c.results) {
		dst = stepper.Derive(dst, r.entryPath("results", state), r.results[state], dataPath, c.data)
	}
	if len(c.results) > 0 && !value.Identical(r.data, c.data) {
		dst = append(dst, stepper.Edit{Path: dataPath, Copy: r.entryPath("results", r.source)})
	}
	if c.activation {
		return r.activationEdits(dst, c)
	}
	return r.progressEdits(dst, c)
}

func (r *run) entryPath(table string, state int) []string {
	return []string{"context", table, r.States[state].ID}
}

// activationEdits replaces the pending work.
func (r *run) activationEdits(dst []stepper.Edit, c changes) []stepper.Edit {
	r.changes.pending = r.pending(value.Bool(true), value.Value{})
	dst = stepper.Patch(dst, pendingPath, c.pending, r.changes.pending)
	if !r.work.input.Exists() {
		return dst
	}
	return stepper.Derive(dst, workInput, r.work.input, dataPath, r.data)
}

// progressEdits adds to the pending work.
func (r *run) progressEdits(dst []stepper.Edit, c changes) []stepper.Edit {
	w := &r.work
	for _, node := range c.saved {
		path := []string{"pending", "values", r.state().Graph.Nodes[node].ID}
		dst = append(dst, stepper.Edit{Path: path, Value: w.saved[node]})
	}
	if w.input.Exists() && w.result.Exists() {
		dst = append(dst, stepper.Edit{Path: workResult, Value: w.result})
	}
	return dst
}
