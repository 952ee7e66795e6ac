// Package workflow runs generated workflows in the caller's process, on the caller's time.
//
// One call goes on until the run is done or has to wait. The run is kept in a [Store],
// or handed back as a snapshot to pass to the next call.
package workflow

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Workflow is a generated workflow bound to its tasks, with input I and result R.
// It is safe for concurrent use.
type Workflow[I, R any] struct {
	runner
	codec Codec[I, R]
}

// Codec converts a workflow's input and result. Generated code supplies it.
type Codec[I, R any] struct {
	Encode func(I) (value.Value, error)
	Decode func(value.Value) (R, error)
}

// Dynamic is the conversion of a value that has no Go type bound to it.
func Dynamic(v value.Value) (value.Value, error) { return v, nil }

// runner is the part of a Workflow that does not depend on its types.
type runner struct {
	program stepper.Deployment
	store   Store
	nested  graph.Nested
	rules   []rule
	err     error // a mistake in the options

	mu   sync.Mutex
	busy map[string]struct{}
}

// Option sets up a workflow.
type Option func(*runner)

// WithStore keeps runs in store.
func WithStore(store Store) Option { return func(r *runner) { r.store = store } }

// Nested says that a task runs another generated DAG or workflow,
// whose task versions thereby become part of this one's identity.
func Nested(task string, inner graph.Versioned) Option {
	return func(r *runner) { r.nested[task] = inner }
}

// New binds a workflow to its tasks. Generated code calls it.
func New[I, R any](definition stepper.Definition, perform graph.Performer, codec Codec[I, R], options ...Option) *Workflow[I, R] {
	w := &Workflow[I, R]{codec: codec}
	w.bind(definition, perform, options)
	return w
}

func (r *runner) bind(definition stepper.Definition, perform graph.Performer, options []Option) {
	r.nested, r.busy = graph.Nested{}, map[string]struct{}{}
	for _, option := range options {
		option(r)
	}
	if r.program.Program, r.err = definition.Bind(perform, r.nested); r.err == nil {
		r.err = r.applyRules()
	}
}

// Name returns the name under which runs are stored.
func (r *runner) Name() string { return r.program.Info().Name }

// Revision returns the SHA-256 of the exact document and task versions, in hexadecimal.
// A run resumes only on the revision that it began with.
func (r *runner) Revision() string { return r.program.Info().Revision }

// TaskVersions maps the path of each task node, nested ones too, to its version.
func (r *runner) TaskVersions() map[string]string { return maps.Clone(r.program.Info().TaskVersions) }

// Program returns the workflow as a driver sees it, or the mistake in its options.
func (r *runner) Program() (*stepper.Deployment, error) { return &r.program, r.err }

// Run starts the run with this id, or resumes it if it exists with the same input,
// and goes on until it is done or waits.
//
// After a failure the run keeps what it had finished, and the same call tries the rest again.
func (w *Workflow[I, R]) Run(ctx context.Context, runID string, input I, options ...RunOption) (Result[R], error) {
	encoded, err := w.encode(input)
	if err != nil {
		return Result[R]{}, err
	}
	return w.result(w.call(ctx, runID, encoded, options))
}

// Resume is like [Workflow.Run] for a run that exists, whose input it need not be told.
func (w *Workflow[I, R]) Resume(ctx context.Context, runID string, options ...RunOption) (Result[R], error) {
	return w.result(w.call(ctx, runID, value.Value{}, options))
}

// Send resumes a run with an event, as [WithEvent] describes.
func (w *Workflow[I, R]) Send(ctx context.Context, runID string, event Event, options ...RunOption) (Result[R], error) {
	return w.Resume(ctx, runID, append(slices.Clip(options), WithEvent(event))...)
}

func (w *Workflow[I, R]) result(progress Progress, err error) (Result[R], error) {
	result := Result[R]{Progress: progress}
	if err == nil && progress.Status == Done {
		result.Value, err = w.codec.Decode(progress.run.Result())
	}
	return result, err
}

// encode returns an input as it is stored.
func (w *Workflow[I, R]) encode(input I) (value.Value, error) {
	encoded, err := w.codec.Encode(input)
	if err == nil {
		encoded, err = w.program.Input(encoded)
	}
	if err != nil {
		return encoded, fault.Wrap(err, fault.NotJSON, "", "the input cannot be stored")
	}
	return encoded, nil
}
