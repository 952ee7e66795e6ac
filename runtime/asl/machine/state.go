package machine

import (
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// A run's state lists its threads by id. An id is higher than its parent's, and that of the machine is 0.
// Parts that change at different times are separate members, so that an edit names only what changed.

const snapshotFormat = "jarengen-asl-run/1"

var (
	snapshotShape = value.NewShape("format", "generation", "identity", "runId", "state")
	runShape      = value.NewShape("control", "input", "seed", "started", "threads", "visits")
	controlShape  = value.NewShape("failure", "lastThread", "output", "status", "time")
	endShape      = value.NewShape("cause", "error", "state")
	threadShape   = value.NewShape("at", "input", "read", "results", "variables")
	atShape       = value.NewShape("began", "entered", "expiry", "failed", "heartbeat", "next", "outcome", "parent", "phase",
		"retries", "slot", "state", "visit", "wake")
	outcomeShape = value.NewShape("failure", "result", "silent")
)

func (r *run) Export(generation int64) value.Value {
	return snapshotShape.Of(value.String(snapshotFormat), value.Int(generation), r.Info().Identity, value.String(r.id), r.State())
}

func (r *run) State() value.Value {
	var threads, visits value.ObjectBuilder
	r.walk(&r.top, func(t *thread) { threads.Set(t.key(), r.threadValue(t)) })
	for state, n := range r.visits {
		if n > 0 {
			visits.Set(r.States[state].Name, value.Int(n))
		}
	}
	return runShape.Of(r.control(), r.input, value.String(hex.EncodeToString(r.seed[:])), value.Float(r.started), threads.Value(), visits.Value())
}

// walk visits a thread and then its descendants.
func (r *run) walk(t *thread, visit func(*thread)) {
	if visit(t); t.fork != nil {
		for _, child := range t.fork.running() {
			r.walk(child, visit)
		}
	}
}

func (t *thread) key() string { return strconv.FormatInt(t.id, 10) }

func (r *run) control() value.Value {
	return controlShape.Of(r.failure.value(), value.Int(r.lastThread), r.output, value.String(string(r.status())), value.Float(r.time))
}

func (f *failure) value() value.Value {
	if f == nil {
		return value.Value{}
	}
	return endShape.Of(f.cause, f.name, value.String(f.state))
}

func (r *run) threadValue(t *thread) value.Value {
	read, results := t.fork.values()
	return threadShape.Of(r.at(t), t.input, read, results, t.variables)
}

func (f *fork) values() (read, results value.Value) {
	if f == nil {
		return read, results
	}
	var finished value.ObjectBuilder
	for slot := range inTextOrder(len(f.results)) {
		if result := f.results[slot]; result.Exists() {
			finished.Set(strconv.Itoa(slot), result)
		}
	}
	return f.read, finished.Value()
}

// inTextOrder yields the numbers below n in the order of their digits, which spares a large object its sorting.
func inTextOrder(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, left := 0, n; left > 0 && yield(i); left-- {
			if i > 0 && 10*i < n {
				i *= 10
				continue
			}
			for i > 0 && (i%10 == 9 || i+1 == n) {
				i /= 10
			}
			i++
		}
	}
}

func (r *run) at(t *thread) value.Value {
	var expiry, failed, heartbeat, next, outcome, parent, retries, slot, wake value.Value
	if t.expiry != 0 || t.heartbeat != 0 {
		expiry, heartbeat = value.Float(t.expiry), value.Float(t.heartbeat)
	}
	if t.fork != nil {
		failed, next = value.Int(int64(t.fork.failed)), value.Int(int64(t.fork.next))
	}
	// Only a run that has halted is stored between an outcome and the step that takes it.
	if t.resolved && !r.ended {
		outcome = outcomeShape.Of(t.failure.value(), t.result, value.Bool(t.failure != nil && t.failure.silent))
	}
	if t.parent != nil {
		parent, slot = value.Int(t.parent.id), value.Int(int64(t.slot))
	}
	if t.retries != nil {
		counts := value.NewArrayBuilder(len(t.retries))
		for _, n := range t.retries {
			counts.Add(value.Int(n))
		}
		retries = counts.Value()
	}
	if t.timer != 0 {
		wake = value.Float(t.wake)
	}
	return atShape.Of(value.Float(t.began), value.Float(t.entered), expiry, failed, heartbeat, next, outcome, parent,
		value.String(string(t.phase)), retries, slot, value.String(r.States[t.state].Name), value.Int(t.visit), wake)
}

// changes notes what differs from the state that the driver last saw.
type changes struct {
	tracking bool // the driver has seen the whole state
	threads  []*thread
	states   map[int]bool // those with a new visit count
}

// tracked is what the driver last saw of a thread.
type tracked struct {
	touched, seen            bool
	seenFork                 bool
	seenInput, seenVariables value.Value
}

func (r *run) touch(t *thread) {
	if r.plan.Changed = true; r.changes.tracking && !t.touched {
		t.touched, r.changes.threads = true, append(r.changes.threads, t)
	}
}

func (c *changes) visited(state int) {
	if c.tracking {
		c.states[state] = true
	}
}

func (t *thread) markSeen() {
	t.tracked = tracked{seen: true, seenFork: t.fork != nil, seenInput: t.input, seenVariables: t.variables}
	if t.fork != nil {
		t.fork.fresh, t.fork.finished = false, t.fork.finished[:0]
	}
}

func (r *run) track() {
	r.changes = changes{tracking: true, states: map[int]bool{}}
	r.walk(&r.top, (*thread).markSeen)
}

func (r *run) Edits(dst []stepper.Edit) []stepper.Edit {
	if !r.changes.tracking {
		r.track()
		return append(dst, stepper.Edit{Value: r.State()})
	}
	dst = append(dst, stepper.Edit{Path: []string{"control"}, Value: r.control()})
	for _, state := range slices.Sorted(maps.Keys(r.changes.states)) {
		dst = append(dst, stepper.Edit{Path: []string{"visits", r.States[state].Name}, Value: value.Int(r.visits[state])})
	}
	for _, t := range r.changes.threads {
		dst = r.threadEdits(dst, t)
		t.markSeen()
	}
	clear(r.changes.states)
	clear(r.changes.threads)
	r.changes.threads = r.changes.threads[:0]
	return dst
}

func (r *run) threadEdits(dst []stepper.Edit, t *thread) []stepper.Edit {
	set := func(v value.Value, path ...string) {
		dst = append(dst, stepper.Edit{Path: append([]string{"threads", t.key()}, path...), Value: v})
	}
	switch {
	case t.gone && t.seen:
		set(value.Value{})
	case t.gone:
	case !t.seen:
		set(r.threadValue(t))
	default:
		set(r.at(t), "at")
		if !value.Identical(t.input, t.seenInput) {
			set(t.input, "input")
		}
		for name, variable := range t.variables.Members() {
			if !value.Identical(variable, t.seenVariables.Member(name)) {
				set(variable, "variables", name)
			}
		}
		if f := t.fork; f == nil && t.seenFork || f != nil && f.fresh {
			read, results := f.values()
			set(read, "read")
			set(results, "results")
		} else if f != nil {
			for _, slot := range f.finished {
				set(f.results[slot], "results", strconv.Itoa(slot))
			}
		}
	}
	return dst
}
