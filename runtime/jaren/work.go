package jaren

import (
	"context"
	"slices"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// work is the activation of the active work state.
type work struct {
	// What is stored. The input is absent when there is no activation.
	input  value.Value
	begun  bool
	saved  []value.Value // checkpoints, by node
	result value.Value

	// What lasts only as long as this run does in memory.
	scheduled bool
	schedule  graph.Schedule
	firstCall stepper.CallID // node i's call is firstCall+i, so that no id is used twice
	nextCall  stepper.CallID
	calling   []bool // by node
	failure   error
}

func (w *work) activate(g *graph.Graph, input value.Value) {
	w.input, w.begun, w.result, w.scheduled, w.failure = input, false, value.Value{}, false, nil
	w.saved = resized(w.saved, len(g.Nodes))
}

func resized[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// advanceWork reports whether the run has left the state.
func (r *run) advanceWork(ctx context.Context) (left bool, err error) {
	w, state := &r.work, r.state()
	if !w.input.Exists() {
		input, err := r.workInput(ctx)
		if err != nil {
			return false, err
		}
		w.activate(state.Graph, input)
	}
	if !w.result.Exists() {
		if !w.scheduled {
			r.schedule()
		}
		r.evaluateReady(ctx)
		if w.failure != nil {
			return r.catch()
		}
		if !w.schedule.Done() {
			return false, nil
		}
		w.result, r.plan.Changed = w.saved[state.Graph.Output], true
	}
	return r.leave(state.Then, w.result)
}

func (r *run) workInput(ctx context.Context) (value.Value, error) {
	query := r.state().Input
	if query == nil {
		return r.data, nil
	}
	input, err := query(ctx, &r.scope)
	if err == nil {
		input, err = value.Canonical(input)
	}
	if err != nil {
		return input, r.queryFailed(ctx, err, "the input query")
	}
	return input, nil
}

func (r *run) schedule() {
	w, g := &r.work, r.state().Graph
	if !w.begun {
		w.begun, r.changes.activation, r.plan.Changed = true, true, true
	}
	w.scheduled, w.calling = true, resized(w.calling, len(g.Nodes))
	w.firstCall, w.nextCall = w.nextCall, w.nextCall+stepper.CallID(len(g.Nodes))
	w.schedule.Reset(g, w.input)
	for node, saved := range w.saved {
		if saved.Exists() {
			w.schedule.Complete(node, saved)
			r.traceNode(node, graph.Restored, 0)
		}
	}
}

// evaluateReady evaluates the nodes whose inputs have arrived, and plans the calls of tasks among them.
func (r *run) evaluateReady(ctx context.Context) {
	w, state := &r.work, r.state()
	for w.failure == nil {
		node, ok := w.schedule.Next()
		if !ok {
			return
		}
		switch input, with, err := w.schedule.Evaluate(ctx, node, state.Evaluate); {
		case err != nil:
			r.fail(node, err, 0)
		case state.Graph.Nodes[node].Task != nil:
			r.call(node, input, with)
		default:
			r.complete(node, input, 0)
		}
	}
}

func (r *run) call(node int, input, with value.Value) {
	w, g := &r.work, r.state().Graph
	w.calling[node] = true
	r.plan.Calls = append(r.plan.Calls, stepper.Call{
		ID: w.firstCall + stepper.CallID(node), Task: g.Nodes[node].Task, Input: input, With: with,
		Place:      r.nodePlace(node),
		Cancelable: len(g.Nodes) > oneTaskNodes,
	})
}

func (r *run) Settle(call stepper.CallID, result value.Value, err error, took time.Duration) {
	w := &r.work
	node := int(call - w.firstCall)
	if node < 0 || node >= len(w.calling) || !w.calling[node] {
		return
	}
	w.calling[node] = false
	if err != nil {
		r.fail(node, r.state().Graph.Nodes[node].Failure(err), took)
	} else {
		r.complete(node, result, took)
	}
}

func (r *run) complete(node int, v value.Value, took time.Duration) {
	if n := &r.state().Graph.Nodes[node]; n.Checkpoint {
		stored, err := n.Storable(v)
		if err != nil {
			r.fail(node, err, took)
			return
		}
		r.work.saved[node], r.plan.Changed = stored, true
		r.changes.checkpoint(node)
	}
	r.work.schedule.Complete(node, v)
	r.traceNode(node, graph.OK, took)
}

// fail ends the activation's graph: calls that are only planned are dropped, and the others canceled.
func (r *run) fail(node int, err error, took time.Duration) {
	w := &r.work
	w.failure = err
	r.traceNode(node, graph.Failed, took)
	for _, call := range r.plan.Calls {
		w.calling[call.ID-w.firstCall] = false
	}
	r.plan.Calls = r.plan.Calls[:0]
	for other, calling := range w.calling {
		if calling {
			r.plan.Cancel = append(r.plan.Cancel, w.firstCall+stepper.CallID(other))
			r.traceNode(other, graph.Aborted, 0)
		}
	}
	clear(w.calling)
}

var (
	caughtShape = value.NewShape("error")
	errorShape  = value.NewShape("code", "message", "nodeId")
)

func (r *run) catch() (left bool, err error) {
	failure, route := r.work.failure, r.state().Catch
	// Only the outermost code counts: a task's own error may wrap any other.
	coded, ok := failure.(*fault.Error) //nolint:errorlint // see above
	if !ok || coded.Code != fault.NodeFailed || route.To == 0 {
		return false, failure
	}
	return r.leave(route, caughtShape.Of(errorShape.Of(
		value.String(string(coded.Code)), value.String(coded.Error()), value.String(coded.Node))))
}

func (r *run) leave(route Route, result value.Value) (left bool, err error) {
	from := r.active
	if err := r.follow(route); err != nil {
		return false, err
	}
	r.data, r.source, r.results[from] = result, from, result
	r.work.input = value.Value{}
	r.changes.finished(from)
	return true, nil
}

func (r *run) nodePlace(node int) stepper.Place {
	place := r.place()
	place.Node = r.state().Graph.Nodes[node].ID
	return place
}

func (r *run) traceNode(node int, status graph.Status, took time.Duration) {
	if r.plan.Tracing {
		r.plan.Records = append(r.plan.Records, stepper.Record{
			Type: stepper.NodeRecord, Place: r.nodePlace(node), Pure: r.state().Graph.Nodes[node].Task == nil, Status: status, Duration: took,
		})
	}
}
