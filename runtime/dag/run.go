package dag

import (
	"context"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/value"
)

// run is one call of [Runner.Run]. Whatever may block, a task or a call of the store, is a job.
type run struct {
	*Runner
	id       string
	observer func(Record)
	drain    bool
	caller   context.Context
	ctx      context.Context // also ends when a node fails
	input    value.Value
	evaluate graph.Evaluator

	crew     crew.Crew[job]
	schedule graph.Schedule
	began    []time.Time // of the nodes under way; only with an observer
	identity value.Value
	loaded   *Checkpoints
	jobs     int // queued or running
	failure  error
}

type jobKind uint8

const (
	taskJob jobKind = iota
	loadJob
	saveJob
	completeJob
)

type job struct {
	kind jobKind
	node int32
	// A task's arguments; or the value to pass on, and the form of it that is stored.
	first, second value.Value
}

// Begin implements [crew.Work].
func (r *run) Begin() {
	const usualWidth = 12
	r.schedule.Reset(r.graph, r.input)
	if r.perform != nil {
		r.crew.Reserve(min(len(r.graph.Nodes), usualWidth))
	}
	if r.observer != nil {
		r.began = make([]time.Time, len(r.graph.Nodes))
	}
	switch {
	case r.caller.Err() != nil:
		r.Abort()
	case r.store != nil:
		r.load()
	default:
		r.advance()
	}
}

func (r *run) start(j job) {
	r.jobs++
	r.crew.Start(j)
}

// Do implements [crew.Work].
func (r *run) Do(j job) (result value.Value, err error) {
	node := &r.graph.Nodes[j.node]
	switch j.kind {
	case taskJob:
		return r.perform(r.ctx, node.Task.Index, j.first, j.second)
	case loadJob:
		r.loaded, err = r.store.Load(r.ctx, r.id)
	case saveJob:
		err = r.store.Save(r.ctx, r.id, node.ID, j.second, r.identity)
	case completeJob:
		err = r.store.Complete(r.ctx, r.id, j.first, r.identity)
	}
	return j.first, err
}

// Settle implements [crew.Work].
func (r *run) Settle(j job, result value.Value, err error) {
	r.jobs--
	node := int(j.node)
	switch {
	case r.caller.Err() != nil:
		r.Abort()
		return
	case err != nil && j.kind == taskJob:
		r.fail(node, r.graph.Nodes[node].Failure(err))
	case err != nil:
		r.fail(node, fault.Wrap(err, fault.StoreFailed, "", "the checkpoint store failed"))
	case j.kind == taskJob:
		r.produced(node, result)
	case j.kind == saveJob:
		r.complete(node, result)
	case j.kind == loadJob:
		r.restore()
	case j.kind == completeJob:
		r.crew.Finish()
		return
	}
	r.advance()
}

// advance evaluates or starts every node that is ready.
func (r *run) advance() {
	for r.failure == nil {
		node, ok := r.schedule.Next()
		if !ok {
			r.finishIfDone()
			return
		}
		if r.observer != nil {
			r.began[node] = time.Now()
		}
		switch input, with, err := r.schedule.Evaluate(r.ctx, node, r.evaluate); {
		case err != nil && r.caller.Err() != nil:
			r.Abort()
		case err != nil:
			r.fail(node, err)
		case r.graph.Nodes[node].Task != nil:
			r.start(job{taskJob, int32(node), input, with})
		default:
			r.produced(node, input)
		}
	}
}

func (r *run) finishIfDone() {
	switch {
	case !r.schedule.Done():
	case r.store != nil:
		r.start(job{kind: completeJob, first: r.schedule.Values[r.graph.Output]})
	default:
		r.crew.Finish()
	}
}

func (r *run) produced(node int, v value.Value) {
	if r.store != nil && r.graph.Nodes[node].Checkpoint {
		r.save(node, v)
	} else {
		r.complete(node, v)
	}
}

func (r *run) complete(node int, v value.Value) {
	r.record(node, OK)
	r.schedule.Complete(node, v)
}

// record reports a node that is under way.
func (r *run) record(node int, status Status) {
	if r.observer != nil && !r.began[node].IsZero() {
		crew.Observe(r.observer, Record{r.graph.Nodes[node].ID, status, time.Since(r.began[node])})
		r.began[node] = time.Time{}
	}
}

func (r *run) fail(node int, err error) {
	r.failure = err
	r.record(node, Failed)
	r.recall()
	r.finish()
}

// Abort implements [crew.Work].
func (r *run) Abort() {
	r.failure = graph.Canceled(r.caller)
	r.recall()
	if !r.drain || r.jobs == 0 {
		r.finish()
	}
}

// recall takes back the jobs that have not begun. Such a task leaves no record.
func (r *run) recall() {
	for _, j := range r.crew.Recall() {
		r.jobs--
		if r.observer != nil && j.kind == taskJob {
			r.began[j.node] = time.Time{}
		}
	}
}

func (r *run) finish() {
	for node := range r.began {
		r.record(node, Aborted)
	}
	r.crew.Finish()
}
