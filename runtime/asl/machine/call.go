package machine

import (
	"context"
	"strconv"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// request is a thread's call. It has been withdrawn unless it is still the thread's own.
type request struct {
	stepper.Call
	thread *thread
}

func (r *run) callTask(ctx context.Context, t *thread, state *State) *failure {
	arguments, failure := r.arguments(ctx, t, state)
	if failure != nil {
		return failure
	}
	limit, failure := r.count(ctx, t, "TimeoutSeconds", state.TimeoutSeconds, 1)
	if failure != nil {
		return failure
	}
	silence, failure := r.count(ctx, t, "HeartbeatSeconds", state.HeartbeatSeconds, 1)
	if failure != nil {
		return failure
	}
	call := r.ask(t, state.Task, arguments, "task")
	call.Timeout = time.Duration(limit) * time.Second
	if !state.hasToken() {
		call.Heartbeat = time.Duration(silence) * time.Second
		return nil
	}
	if call.Cancelable = true; state.Callback {
		call.With = value.String(r.tokenFor(t))
	}
	if t.phase == working {
		t.heartbeat = 1000 * silence
	}
	return nil
}

// ask queues a call for a thread.
func (r *run) ask(t *thread, task *graph.Task, input value.Value, role string) *stepper.Call {
	if attempt := t.attempt(); attempt > 0 {
		role += " retry " + strconv.FormatInt(attempt, 10)
	}
	if t.request, r.spare = r.spare, nil; t.request == nil {
		t.request = new(request)
	}
	t.idle, *t.request = 0, request{thread: t, Call: stepper.Call{
		Task: task, Input: input, Place: stepper.Place{State: r.States[t.state].Name, Visit: t.visit, Node: role},
		Cancelable: t.parent != nil || r.TimeoutSeconds > 0,
	}}
	r.unplaced.push(t.request)
	return &t.request.Call
}

// placeCalls comes last in a step, so that a branch whose sibling has just failed starts nothing.
func (r *run) placeCalls() {
	for len(r.requests) < maxCalls {
		request, ok := r.unplaced.pop()
		if !ok {
			return
		}
		if t := request.thread; t.request == request {
			if r.States[t.state].hasToken() && t.phase == working {
				r.issueToken(t, request.Timeout)
			}
			r.lastCall++
			request.ID, r.requests[r.lastCall] = r.lastCall, request
			r.plan.Calls = append(r.plan.Calls, request.Call)
		}
	}
}

func (r *run) withdraw(t *thread) {
	if t.request != nil && t.request.ID != 0 {
		delete(r.requests, t.request.ID)
		r.plan.Cancel = append(r.plan.Cancel, t.request.ID)
		r.trace(t.request, graph.Aborted, 0)
	}
	t.request = nil
}

func (r *run) Settle(call stepper.CallID, result value.Value, err error, took time.Duration) {
	request := r.requests[call]
	if request == nil {
		return
	}
	t := request.thread
	delete(r.requests, call)
	t.request, r.spare = nil, request
	dropped := r.States[t.state].Callback // the call only hands out the token
	if err == nil && !dropped {
		result, err = graph.Encoded(value.Storable(result))
	}
	if err == nil {
		r.trace(request, graph.OK, took)
	} else {
		r.trace(request, graph.Failed, took)
	}
	switch {
	case err != nil && graph.FailureCode(err) != fault.NodeFailed:
		// The program is at fault, not the task, so the run is kept for a mended one.
		halt := fault.Wrap(err, graph.FailureCode(err), "", "state %q failed", request.Place.State)
		halt.Node, r.halt = request.Place.State, halt
	case t.fork != nil:
		r.settleHostTask(t, result, err)
	case err != nil:
		r.resolve(t, value.Value{}, taskFailure(err))
	case dropped:
		t.phase = awaiting
		r.touch(t)
	default:
		r.resolve(t, result, nil)
	}
}

func (r *run) trace(request *request, status graph.Status, took time.Duration) {
	if r.plan.Tracing {
		r.plan.Records = append(r.plan.Records, stepper.Record{Type: stepper.NodeRecord, Place: request.Place, Status: status, Duration: took})
	}
}
