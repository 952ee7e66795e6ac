package machine

import (
	"context"
	"math"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// thread is the progress of the machine, of a branch or of an iteration.
//
// What a state computes from its input is not stored. Its chance and time are fixed for each attempt,
// so a resumed thread computes the same again.
type thread struct {
	id     int64
	parent *thread
	slot   int // its place in the parent's result

	state          int
	visit          int64
	input          value.Value
	variables      value.Value // those of its own scope
	entered, began float64     // the state, and the attempt
	retries        []int64     // by retrier
	phase          phase
	wake           float64 // when its timer fires
	expiry         float64 // when a callback is too late; 0 for never
	heartbeat      float64 // the most milliseconds between a callback's heartbeats; 0 for any
	fork           *fork

	// The outcome of the attempt, from when it is known until the thread's next step.
	resolved bool
	result   value.Value
	failure  *failure

	queued  bool // in the run's ready
	gone    bool
	timer   int // its place in the heap, from 1
	request *request
	token   string
	idle    int // states passed since it, or a child, last had to wait
	tracked
}

// phase is where in a state a thread is. Its text is stored.
type phase string

const (
	working    phase = "working" // nothing of the attempt is finished, apart from what its fork holds
	sleeping   phase = "sleeping"
	backingOff phase = "backoff"
	handing    phase = "handing" // a token is valid, and the call that hands it out has not returned
	awaiting   phase = "awaiting"
)

func (t *thread) attempt() (retries int64) {
	for _, n := range t.retries {
		retries += n
	}
	return retries
}

func (r *run) enter(t *thread, state int, input value.Value) {
	r.visits[state]++
	if r.plan.Tracing {
		record := stepper.Record{Type: stepper.TransitionRecord, Entered: []string{r.States[state].Name}}
		record.State, record.Visit = r.States[state].Name, r.visits[state]
		if t.state != 0 {
			record.Exited = []string{r.States[t.state].Name}
		}
		r.plan.Records = append(r.plan.Records, record)
	}
	t.state, t.visit, t.input, t.entered, t.retries = state, r.visits[state], input, r.time, nil
	r.changes.visited(state)
	r.begin(t)
}

// begin starts an attempt at the thread's state.
func (r *run) begin(t *thread) {
	t.phase, t.began, t.expiry, t.heartbeat = working, r.time, 0, 0
	r.touch(t)
	r.wakeUp(t)
}

func (r *run) wakeUp(t *thread) {
	if !t.queued {
		t.queued = true
		r.ready.push(t)
	}
}

// resolve gives the thread's attempt its outcome, and ends whatever the attempt still has under way.
func (r *run) resolve(t *thread, result value.Value, failure *failure) {
	r.stop(t)
	t.resolved, t.result, t.failure = true, result, failure
	r.wakeUp(t)
}

// stop ends a thread's timer, call, token and children.
func (r *run) stop(t *thread) {
	r.clearTimer(t)
	r.withdraw(t)
	if t.token != "" {
		delete(r.tokens, t.token)
		t.token = ""
	}
	if t.fork != nil {
		for _, child := range t.fork.running() {
			r.remove(child)
		}
		t.fork = nil
	}
	r.touch(t)
}

func (r *run) remove(t *thread) {
	r.stop(t)
	t.gone = true
	delete(t.parent.fork.children, t.slot)
}

// step does what the thread is ready for.
func (r *run) step(ctx context.Context, t *thread) {
	t.queued = false
	state := &r.States[t.state]
	if !t.resolved {
		if failure := r.work(ctx, t, state); failure != nil && r.halt == nil {
			r.resolve(t, value.Value{}, failure)
		}
		return
	}
	result, failure := t.result, t.failure
	t.resolved, t.result, t.failure = false, value.Value{}, nil
	if failure == nil {
		failure = r.leave(ctx, t, &state.Exit, result)
	}
	if failure != nil && r.halt == nil {
		r.recover(ctx, t, state, failure)
	}
}

// work begins or continues an attempt.
func (r *run) work(ctx context.Context, t *thread, state *State) *failure {
	switch state.Type {
	case Task:
		return r.callTask(ctx, t, state)
	case Choice:
		chosen, err := state.Choose(r.scope.open(ctx, t, forChoice, t.began), &r.scope)
		if err != nil {
			return r.queryFailure(ctx, t, err)
		}
		if chosen < 0 {
			return named(noChoiceMatched, "no rule of state %q holds, and it has no Default", state.Name)
		}
		return r.leave(ctx, t, &state.Choices[chosen], t.input)
	case Wait:
		return r.sleep(ctx, t, state)
	case Fail:
		return r.raise(ctx, t, state)
	case Parallel, Map:
		return r.branch(ctx, t, state)
	default:
		result, failure := r.arguments(ctx, t, state)
		if failure != nil {
			return failure
		}
		return r.leave(ctx, t, &state.Exit, result)
	}
}

func (r *run) arguments(ctx context.Context, t *thread, state *State) (value.Value, *failure) {
	if state.Arguments == nil {
		return t.input, nil
	}
	return r.evaluate(r.scope.open(ctx, t, forArguments, t.began), t, state.Arguments)
}

func (r *run) sleep(ctx context.Context, t *thread, state *State) (failure *failure) {
	var until float64
	if state.Seconds != nil {
		until, failure = r.count(ctx, t, "Seconds", state.Seconds, 0)
		until = t.began + 1000*until
	} else {
		until, failure = r.instant(ctx, t, state.Timestamp)
	}
	if failure != nil {
		return failure
	}
	if until <= r.time {
		return r.leave(ctx, t, &state.Exit, t.input)
	}
	r.pause(t, sleeping, until)
	return nil
}

func (r *run) pause(t *thread, phase phase, until float64) {
	t.phase, t.began, t.idle = phase, r.time, 0
	r.setTimer(t, until)
	r.touch(t)
}

// leave takes an exit. After a failure nothing has changed.
func (r *run) leave(ctx context.Context, t *thread, exit *Exit, result value.Value) (failure *failure) {
	if t.idle++; t.idle > maxIdleSteps {
		return named(runtimeError, "the machine has passed %d states without a task or a wait", maxIdleSteps)
	}
	output, assigned := result, value.Value{}
	if exit.Output != nil || exit.Assign != nil {
		ctx = r.scope.open(ctx, t, forExit, r.time)
		r.scope.result = result
	}
	if exit.Assign != nil {
		assigned, failure = r.evaluate(ctx, t, exit.Assign)
	}
	if exit.Output != nil && failure == nil {
		output, failure = r.evaluate(ctx, t, exit.Output)
	}
	if failure != nil {
		return failure
	}
	if !t.variables.Exists() && assigned.Exists() {
		t.variables = emptyObject
	}
	for name, variable := range assigned.Members() {
		t.variables = t.variables.With(name, variable)
	}
	if r.took != nil {
		r.took(r.States[t.state].transition(exit))
	}
	if exit.Next == 0 {
		r.finish(t, output, nil)
	} else {
		r.enter(t, exit.Next, output)
	}
	return nil
}

// transition tells which of the state's exits this is.
func (s *State) transition(exit *Exit) stepper.Transition {
	for i := range s.Choices {
		if exit == &s.Choices[i] {
			return stepper.Transition{State: s.Name, Field: "Choices", Index: i}
		}
	}
	for i := range s.Catch {
		if exit == &s.Catch[i].Exit {
			return stepper.Transition{State: s.Name, Field: "Catch", Index: i}
		}
	}
	return stepper.Transition{State: s.Name, Field: "Next"}
}

func (r *run) finish(t *thread, output value.Value, failure *failure) {
	if t.parent == nil {
		r.end(output, failure)
		return
	}
	r.remove(t)
	t.parent.idle = min(t.parent.idle, t.idle)
	r.join(t.parent, t.slot, output, failure)
}

// recover retries or catches a state's failure, or else fails the thread.
func (r *run) recover(ctx context.Context, t *thread, state *State, failure *failure) {
	if failure.state == "" {
		failure.state = state.Name
	}
	if r.retry(ctx, t, state, failure) {
		return
	}
	for i := range state.Catch {
		if catcher := &state.Catch[i]; failure.matches(catcher.ErrorEquals) {
			if failure = r.leave(ctx, t, &catcher.Exit, failure.output()); failure == nil || r.halt != nil {
				return
			}
			failure.state = state.Name
			break
		}
	}
	r.finish(t, value.Value{}, failure)
}

func (r *run) retry(ctx context.Context, t *thread, state *State, failure *failure) bool {
	const longest = 1e12 // seconds; a deadline has to stay finite
	for i := range state.Retry {
		retrier := &state.Retry[i]
		if !failure.matches(retrier.ErrorEquals) {
			continue
		}
		if t.retries == nil {
			t.retries = make([]int64, len(state.Retry))
		}
		if t.retries[i] >= retrier.MaxAttempts {
			return false
		}
		seconds := min(retrier.IntervalSeconds*math.Pow(retrier.BackoffRate, float64(t.retries[i])), longest)
		if retrier.MaxDelaySeconds > 0 {
			seconds = min(seconds, retrier.MaxDelaySeconds)
		}
		if retrier.Jitter {
			r.scope.open(ctx, t, forJitter, r.time)
			seconds *= float64(r.scope.Uint64()>>11) / (1 << 53)
		}
		if r.took != nil {
			r.took(stepper.Transition{State: state.Name, Field: "Retry", Index: i})
		}
		t.retries[i]++
		r.pause(t, backingOff, r.time+1000*seconds)
		return true
	}
	return false
}
