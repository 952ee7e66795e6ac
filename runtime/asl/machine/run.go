package machine

import (
	"container/heap"
	"context"
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	maxCalls      = 1000      // of one run at once; further ones queue
	maxIterations = 10_000    // of one Map at once
	maxIdleSteps  = 1_000_000 // states that one branch may pass without a task or a wait
)

// run implements [stepper.Run].
type run struct {
	*program
	id    string
	plan  stepper.Plan
	scope Scope

	input         value.Value
	seed          Seed
	started, time float64
	visits        []int64 // by state, over all branches and iterations
	lastThread    int64
	top           thread
	ended         bool
	output        value.Value
	failure       *failure

	// What is worked out again when a run is resumed.
	ready    queue[*thread]
	unplaced queue[*request]
	requests map[stepper.CallID]*request // the calls that are under way
	lastCall stepper.CallID
	spare    *request // one that has settled, to be used again
	timers   timers
	tokens   map[string]*thread
	dormant  int   // how many of ready only have to plan their fork again, in a run that waits
	halt     error // stops the run until it is resumed

	changes changes
}

// queue is first in, first out, and reuses its memory whenever it runs empty.
type queue[T any] struct {
	items []T
	taken int
}

func (q *queue[T]) push(item T) { q.items = append(q.items, item) }

func (q *queue[T]) pop() (item T, ok bool) {
	if q.taken == len(q.items) {
		return item, false
	}
	item, q.items[q.taken] = q.items[q.taken], item
	if q.taken++; q.taken == len(q.items) {
		q.items, q.taken = q.items[:0], 0
	}
	return item, true
}

func (p *program) newRun(id string) *run {
	r := &run{program: p, id: id, visits: make([]int64, len(p.States)), requests: map[stepper.CallID]*request{}}
	r.scope.run = r
	return r
}

func (r *run) Plan() *stepper.Plan { return &r.plan }

func (r *run) Input() value.Value { return r.input }

func (r *run) Result() value.Value { return r.output.OrNull() }

// Visits knows no waits: a token, not a visit, says what an event answers.
func (r *run) Visits(string) (int64, bool) { return 0, false }

func (r *run) status() stepper.Status {
	switch {
	case r.failure != nil:
		return stepper.Failed
	case r.ended:
		return stepper.Done
	case len(r.requests)+len(r.unplaced.items) > 0 || len(r.ready.items) > r.dormant || r.halt != nil:
		return stepper.Running
	}
	return stepper.Waiting
}

func (r *run) Position() stepper.Position {
	position := stepper.Position{Status: r.status(), State: r.States[r.top.state].Name, Visit: r.top.visit, Time: r.time}
	if r.ended {
		return position
	}
	position.Listening = true
	if r.TimeoutSeconds > 0 {
		position.HasTimer, position.Deadline, position.Armed = true, r.deadline(), r.started
	}
	if len(r.timers) > 0 && (!position.HasTimer || r.timers[0].wake < position.Deadline) {
		position.HasTimer, position.Deadline, position.Armed = true, r.timers[0].wake, r.timers[0].began
	}
	return position
}

func (r *run) deadline() float64 { return r.started + 1000*r.TimeoutSeconds }

func (r *run) SetTime(now float64) error {
	if err := stepper.CheckTime(now, r.time); err != nil {
		return err
	}
	if now != r.time && !r.ended {
		r.time, r.plan.Changed = now, true
	}
	return nil
}

func (r *run) Fire() error {
	position := r.Position()
	if !position.HasTimer {
		return nil
	}
	if r.time = max(r.time, position.Deadline); r.timedOut() {
		return nil
	}
	// Timers of one instant fire together, or else Run would call their tasks one at a time.
	for len(r.timers) > 0 && r.timers[0].wake == position.Deadline {
		t := r.timers[0]
		switch r.clearTimer(t); t.phase {
		case sleeping:
			r.resolve(t, t.input, nil)
		case backingOff:
			r.begin(t)
		default:
			r.resolve(t, value.Value{}, timeout(t.wake != t.expiry))
		}
	}
	return nil
}

// timedOut ends a run whose time is up.
func (r *run) timedOut() bool {
	if !r.ended && r.TimeoutSeconds > 0 && r.time >= r.deadline() {
		failure := timeout(false)
		failure.state = r.States[r.top.state].Name
		r.end(value.Value{}, failure)
	}
	return r.ended
}

func (r *run) end(output value.Value, failure *failure) {
	r.stop(&r.top)
	r.ended, r.output, r.failure, r.plan.Changed = true, output, failure, true
	r.ready, r.unplaced = queue[*thread]{}, queue[*request]{}
}

func (r *run) Advance(ctx context.Context) error {
	const stepsBetweenChecks = 256
	r.dormant = 0
	r.timedOut()
	for steps := 1; r.halt == nil; steps++ {
		t, ok := r.ready.pop()
		if !ok {
			break
		}
		if !t.gone {
			r.step(ctx, t)
		}
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			r.halt = graph.Canceled(ctx)
		}
	}
	if len(r.plan.Cancel) > 0 {
		r.plan.Calls = slices.DeleteFunc(r.plan.Calls, func(call stepper.Call) bool { return r.requests[call.ID] == nil })
	}
	if r.failure != nil {
		err := fault.Wrap(r.failure.named(), fault.StatesError, "", "state %q failed", r.failure.state)
		err.Node = r.failure.state
		return err
	}
	if r.halt == nil {
		r.placeCalls()
	}
	return r.halt
}

// timers is a heap of the threads that have one. Of equal timers the older thread's fires first.
type timers []*thread

func (h timers) Len() int { return len(h) }

func (h timers) Less(i, j int) bool {
	return h[i].wake < h[j].wake || h[i].wake == h[j].wake && h[i].id < h[j].id
}

func (h timers) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].timer, h[j].timer = i+1, j+1
}

func (h *timers) Push(x any) {
	t := x.(*thread)
	*h = append(*h, t)
	t.timer = len(*h)
}

func (h *timers) Pop() any {
	t := (*h)[len(*h)-1]
	*h, t.timer = (*h)[:len(*h)-1], 0
	return t
}

func (r *run) setTimer(t *thread, at float64) {
	r.clearTimer(t)
	t.wake = at
	heap.Push(&r.timers, t)
}

func (r *run) clearTimer(t *thread) {
	if t.timer != 0 {
		heap.Remove(&r.timers, t.timer-1)
	}
}
