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

	crew crew.Crew[job]
	*buffers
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
}

// operands are a task's arguments; or a value to pass on, and the form of it that is stored.
type operands struct{ first, second value.Value }

// buffers are the memory that a run which has succeeded leaves to a later one.
type buffers struct {
	schedule graph.Schedule
	operands []operands // by node
	queue    []job
	idle     *run // a finished one that no other goroutine knows, or nil
}

func newBuffers(g *graph.Graph) *buffers {
	return &buffers{operands: make([]operands, len(g.Nodes)), queue: make([]job, 0, len(g.Nodes))}
}

// Begin implements [crew.Work].
func (r *run) Begin() {
	r.schedule.Reset(r.graph, r.input)
	r.crew.Use(r.queue)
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

func (r *run) start(kind jobKind, node int, first, second value.Value) {
	r.jobs++
	r.operands[node] = operands{first, second}
	r.crew.Start(job{kind, int32(node)})
}

// Do implements [crew.Work].
func (r *run) Do(j job) (result value.Value, err error) {
	node, given := &r.graph.Nodes[j.node], &r.operands[j.node]
	switch j.kind {
	case taskJob:
		return r.perform(r.ctx, node.Task.Index, given.first, given.second)
	case loadJob:
		r.loaded, err = r.store.Load(r.ctx, r.id)
	case saveJob:
		err = r.store.Save(r.ctx, r.id, node.ID, given.second, r.identity)
	case completeJob:
		err = r.store.Complete(r.ctx, r.id, given.first, r.identity)
	}
	return given.first, err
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
			r.start(taskJob, node, input, with)
		default:
			r.produced(node, input)
		}
	}
}

func (r *run) finishIfDone() {
	switch {
	case !r.schedule.Done():
	case r.store != nil:
		r.start(completeJob, r.graph.Output, r.schedule.Values[r.graph.Output], value.Value{})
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
