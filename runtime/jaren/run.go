package jaren

import (
	"context"
	"math"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

const maxMicrosteps = 1000

// run implements [stepper.Run].
type run struct {
	*program
	id    string
	plan  stepper.Plan
	scope Scope

	active int
	time   float64
	serial int64
	timer  timer
	// The format stores a wait as running if a call moved the run or its clock, and then failed.
	moved, interrupted bool

	input, data, event value.Value
	source             int           // the state whose result data is; 0 for the input
	visits             []int64       // by state
	results            []value.Value // by state

	work    work
	changes changes
}

// timer is the delay of the active wait. Without one its token is 0.
type timer struct {
	at    float64
	token int64
}

func (p *program) newRun(id string) *run {
	r := &run{program: p, id: id, visits: make([]int64, len(p.States)), results: make([]value.Value, len(p.States))}
	r.scope.run = r
	return r
}

func (p *program) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	if err := stepper.CheckTime(now, math.Inf(-1)); err != nil {
		return nil, err
	}
	r := p.newRun(runID)
	r.input, r.data, r.event, r.time = input, input, value.Null(), now
	if err := r.follow(Route{To: p.Initial}); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *run) state() *State { return &r.States[r.active] }

func (r *run) place() stepper.Place {
	return stepper.Place{State: r.state().ID, Visit: r.visits[r.active]}
}

func (r *run) Plan() *stepper.Plan { return &r.plan }

func (r *run) Input() value.Value { return r.input }

func (r *run) Result() value.Value {
	if r.state().Kind != Final {
		return value.Null()
	}
	return r.data
}

func (r *run) Position() stepper.Position {
	state := r.state()
	position := stepper.Position{Status: stepper.Running, State: state.ID, Visit: r.visits[r.active], Time: r.time}
	switch state.Kind {
	case Final:
		position.Status = stepper.Done
	case Wait:
		position.Status, position.Listening = stepper.Waiting, true
		position.HasTimer, position.Deadline, position.Armed = r.timer.token != 0, r.timer.at, r.timer.at-state.Delay
	default:
	}
	return position
}

func (r *run) Visits(wait string) (int64, bool) {
	state := r.catalog().byID[wait]
	return r.visits[state], state != 0 && r.States[state].Kind == Wait
}

func (r *run) SetTime(now float64) error {
	if err := stepper.CheckTime(now, r.time); err != nil {
		return err
	}
	r.settle()
	if r.moved = true; now != r.time {
		r.time, r.plan.Changed = now, true
	}
	return nil
}

func (r *run) interrupt(err error) error {
	if r.moved && !r.interrupted {
		r.interrupted, r.plan.Changed = true, true
	}
	return err
}

func (r *run) settle() {
	if r.interrupted {
		r.interrupted, r.plan.Changed = false, true
	}
}

func (r *run) Fire() error {
	if r.timer.token == 0 {
		return nil
	}
	before := r.time
	r.time = max(r.time, r.timer.at)
	if err := r.follow(r.state().After); err != nil {
		r.time = before
		return r.interrupt(err)
	}
	return nil
}

func (r *run) Deliver(ctx context.Context, event stepper.Event) (bool, error) {
	r.scope.Event, r.scope.Payload = event.Type, event.Payload.OrNull()
	route, err := r.route(ctx)
	r.scope.Event, r.scope.Payload = "", value.Value{}
	if err == nil && route.To != 0 {
		err = r.follow(route)
	}
	if err != nil {
		return false, r.interrupt(err)
	}
	if route.To == 0 {
		return false, nil
	}
	payload, _ := value.Canonical(event.Payload) // Admit has checked it
	if !event.Payload.Exists() {
		payload = value.Value{}
	}
	r.event, r.changes.event = eventShape.Of(payload, value.String(event.Type)), true
	return true, nil
}

func (r *run) route(ctx context.Context) (Route, error) {
	if r.Route == nil {
		return Route{}, nil
	}
	route, err := r.Route(ctx, r.active, &r.scope)
	if err != nil {
		return route, r.queryFailed(ctx, err, "a guard")
	}
	return route, nil
}

func (r *run) queryFailed(ctx context.Context, err error, what string) error {
	if ctx.Err() != nil {
		return graph.Canceled(ctx)
	}
	return fault.Wrap(err, fault.BadRun, r.state().ID, "%s failed", what)
}

func (r *run) Advance(ctx context.Context) error {
	// A loop without tasks would otherwise never notice cancellation.
	const stepsBetweenChecks = 256
	for steps := 1; ; steps++ {
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return graph.Canceled(ctx)
		}
		switch r.state().Kind {
		case Work:
			if left, err := r.advanceWork(ctx); !left {
				return err
			}
		case Choice:
			route, err := r.route(ctx)
			if err == nil {
				err = r.follow(route)
			}
			if err != nil {
				return err
			}
		default:
			return nil
		}
	}
}

// follow takes a route, and those out of each flow that it completes. On an error nothing has changed.
func (r *run) follow(route Route) error {
	var buffer [8]int
	entered, err := r.entries(buffer[:0], route.To)
	if err != nil {
		return err
	}
	leaf := entered[len(entered)-1]
	delayed, deadline := r.States[leaf].After.To != 0, r.time+r.States[leaf].Delay
	if delayed && (math.IsInf(deadline, 0) || r.serial == stepper.MaxCount) {
		return fault.New(fault.BadTime, r.States[leaf].ID, "the timer is out of range")
	}
	if err := r.admit(entered); err != nil {
		return err
	}
	if r.plan.Tracing && r.active != 0 {
		r.traceTransition(route, entered)
	}
	if r.took != nil {
		for _, index := range r.transitions(route, entered) {
			r.took(stepper.Transition{Index: index})
		}
	}
	r.settle()
	r.active, r.timer, r.moved, r.plan.Changed = leaf, timer{}, true, true
	if delayed {
		r.serial++
		r.timer = timer{deadline, r.serial}
	}
	return nil
}

// entries appends the states that are entered on the way from target to one that can rest or work.
func (r *run) entries(entered []int, target int) ([]int, error) {
	for completions := 0; completions <= maxMicrosteps; {
		entered = append(entered, target)
		switch state := &r.States[target]; {
		case state.Kind == Flow:
			target = state.Initial
		case state.Kind == Final && state.Parent != 0:
			target = r.States[state.Parent].Then.To
			completions++
		default:
			return entered, nil
		}
	}
	return nil, fault.New(fault.MicrostepLimit, r.States[target].ID, "flows completed %d times without any work", maxMicrosteps)
}

// admit counts a visit to each of the states, or to none.
func (r *run) admit(entered []int) error {
	for i, state := range entered {
		r.visits[state]++
		if limit := r.States[state].Limit; limit != 0 && r.visits[state] > limit {
			for _, counted := range entered[:i+1] {
				r.visits[counted]--
			}
			return fault.New(fault.VisitLimit, r.States[state].ID, "the state may be entered only %d times", limit)
		}
	}
	r.changes.touch(entered...)
	return nil
}

// transitions returns the route's own, unless the run is only starting, and that out of each flow that it completes.
func (r *run) transitions(route Route, entered []int) (indexes []int) {
	if r.active != 0 {
		indexes = append(indexes, route.Transition)
	}
	for _, i := range entered {
		if state := &r.States[i]; state.Kind == Final && state.Parent != 0 {
			indexes = append(indexes, r.States[state.Parent].Then.Transition)
		}
	}
	return indexes
}

func (r *run) traceTransition(route Route, entered []int) {
	leaf := entered[len(entered)-1]
	record := stepper.Record{
		Type:        stepper.TransitionRecord,
		Place:       stepper.Place{State: r.States[leaf].ID, Visit: r.visits[leaf]},
		Transitions: r.transitions(route, entered),
		Exited:      []string{r.state().ID},
	}
	for _, i := range entered {
		state := &r.States[i]
		record.Entered = append(record.Entered, state.ID)
		if state.Kind == Final && state.Parent != 0 {
			record.Exited = append(record.Exited, state.ID, r.States[state.Parent].ID)
		}
	}
	r.plan.Records = append(r.plan.Records, record)
}
