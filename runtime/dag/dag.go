// Package dag runs generated dataflow graphs.
//
// Nodes run as soon as their inputs are ready, and tasks that do not depend on each other run at
// the same time. The first failure ends the run and cancels the context of the other tasks.
package dag

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/value"
)

// Store keeps the values of nodes that declare `checkpoint`. Its methods may be called concurrently.
// The identity is absent when no revision was given to [WithStore].
type Store interface {
	// Load returns what was saved for a run, or nil.
	Load(ctx context.Context, runID string) (*Checkpoints, error)
	// Save records a node's value. Its dependants start only afterwards.
	Save(ctx context.Context, runID, node string, v, identity value.Value) error
	// Complete records a run's result.
	Complete(ctx context.Context, runID string, result, identity value.Value) error
}

// Checkpoints is what a [Store] holds for one run.
type Checkpoints struct {
	Identity value.Value
	Values   map[string]value.Value // by node id
}

// Record tells an observer how a node settled.
type Record struct {
	Node     string
	Status   Status
	Duration time.Duration // without the wait for its inputs
}

// Status is how a node settled.
type Status = graph.Status

// The statuses of a [Record].
const (
	OK       = graph.OK
	Failed   = graph.Failed
	Aborted  = graph.Aborted
	Restored = graph.Restored
)

// Option sets up a DAG.
type Option func(*Runner)

// WithStore makes runs resumable; each then needs a [RunID]. Checkpoints of another revision,
// document, input or task version are refused. An empty revision leaves that check to the store.
func WithStore(store Store, revision string) Option {
	return func(r *Runner) { r.store, r.revision = store, revision }
}

// Nested says that a task runs another generated DAG or workflow,
// whose task versions thereby become part of this one's identity.
func Nested(task string, inner graph.Versioned) Option {
	return func(r *Runner) { r.nested[task] = inner }
}

// RunOption sets up one run.
type RunOption func(*run)

// RunID names the run in the store.
func RunID(id string) RunOption { return func(r *run) { r.id = id } }

// OnNode calls observer for each node that began, one call at a time, before the run returns.
func OnNode(observer func(Record)) RunOption { return func(r *run) { r.observer = observer } }

// Drain makes a canceled run wait for the tasks that have begun. Otherwise it returns at once.
func Drain() RunOption { return func(r *run) { r.drain = true } }

// Runner is a graph bound to its tasks. Generated code wraps it in a typed Run method.
type Runner struct {
	graph      *graph.Graph
	perform    graph.Performer
	store      Store
	revision   string
	nested     graph.Nested
	versions   map[string]string
	provenance graph.Provenance
	err        error     // a mistake in the options
	spare      sync.Pool // of *buffers
}

// New binds a graph to its tasks. Generated code calls it.
func New(g *graph.Graph, document graph.Text, tasks []graph.Task, perform graph.Performer, options ...Option) *Runner {
	r := &Runner{graph: g, perform: perform, nested: graph.Nested{}}
	r.spare.New = func() any { return newBuffers(g) }
	for _, option := range options {
		option(r)
	}
	r.versions, r.err = g.TaskVersions(r.nested), r.nested.Check(tasks)
	if r.revision != "" {
		r.provenance = graph.NewProvenance(document.Canonical(), r.revision, r.versions)
	}
	return r
}

// TaskVersions maps the path of each versioned task node, nested ones too, to its version.
func (r *Runner) TaskVersions() map[string]string { return maps.Clone(r.versions) }

// NeedsInput reports whether runs need their input as JSON, for their identity.
func (r *Runner) NeedsInput() bool { return r.store != nil && r.revision != "" }

var errNoRunID = errors.New("a DAG with a store needs the run option dag.RunID")

// Run evaluates every node and returns the value of the output.
func (r *Runner) Run(ctx context.Context, input value.Value, evaluate graph.Evaluator, options ...RunOption) (value.Value, error) {
	spare, _ := r.spare.Get().(*buffers)
	if spare.idle == nil {
		spare.idle = new(run)
	}
	*spare.idle = run{Runner: r, caller: ctx, input: input, evaluate: evaluate, buffers: spare}
	result, err := spare.idle.execute(options)
	if err != nil {
		return value.Value{}, err // a task may still be using the buffers
	}
	if !spare.idle.crew.Alone() {
		spare.idle = nil
	}
	r.spare.Put(spare)
	return result, nil
}

func (r *run) execute(options []RunOption) (value.Value, error) {
	for _, option := range options {
		option(r)
	}
	switch {
	case r.err != nil:
		return value.Value{}, r.err
	case r.store != nil && r.id == "":
		return value.Value{}, errNoRunID
	}
	r.ctx = r.caller
	if r.perform != nil || r.store != nil {
		var cancel context.CancelCauseFunc
		r.ctx, cancel = context.WithCancelCause(r.caller)
		defer func() { cancel(r.failure) }()
	}
	r.crew.Run(r.caller, r)
	if r.failure != nil {
		return value.Value{}, r.failure
	}
	return r.schedule.Values[r.graph.Output], nil
}
