package machine

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// fork is the progress of an attempt at a Parallel or a Map.
type fork struct {
	read     value.Value // what the reader gave
	next     int         // the slot to start next
	failed   int
	results  []value.Value // by slot, up to next; absent while it runs
	children map[int]*thread

	// What is worked out again when a run is resumed.
	planned   bool
	inputs    []value.Value
	limit     int
	tolerated float64 // failures; negative if the first one is the state's own

	fresh    bool  // the driver has not seen it
	finished []int // the slots whose result it has not seen
}

func (f *fork) running() []*thread {
	var threads []*thread
	for _, slot := range slices.Sorted(maps.Keys(f.children)) {
		threads = append(threads, f.children[slot])
	}
	return threads
}

// branch reads and plans, if it has not yet, and starts what may start. With all done it resolves the state.
func (r *run) branch(ctx context.Context, t *thread, state *State) *failure {
	if t.fork == nil {
		t.fork = &fork{children: map[int]*thread{}, fresh: true}
		r.touch(t)
	}
	f := t.fork
	if t.request != nil {
		return nil
	}
	if state.Map != nil && state.Map.Reader != nil && !f.read.Exists() {
		return r.callHostTask(ctx, t, state.Map.Reader, "reader", value.Value{})
	}
	if !f.planned {
		if failure := r.planFork(ctx, t, state); failure != nil {
			return failure
		}
	}
	for ; f.next < len(f.inputs) && len(f.children) < f.limit; f.next++ {
		r.lastThread++
		child := &thread{id: r.lastThread, parent: t, slot: f.next, idle: t.idle}
		f.children[f.next], f.results = child, append(f.results, value.Value{})
		r.enter(child, state.Branches[min(f.next, len(state.Branches)-1)], f.inputs[f.next])
		r.touch(t)
	}
	if len(f.children) > 0 {
		return nil
	}
	outputs := value.Array(f.results...)
	if state.Map != nil && state.Map.Writer != nil {
		return r.callHostTask(ctx, t, state.Map.Writer, "writer", outputs)
	}
	r.resolve(t, outputs, nil)
	return nil
}

func (r *run) planFork(ctx context.Context, t *thread, state *State) (failure *failure) {
	f, items := t.fork, t.fork.read
	if !items.Exists() {
		if items, failure = r.arguments(ctx, t, state); failure != nil {
			return failure
		}
	}
	if state.Type == Parallel {
		f.inputs, f.limit, f.tolerated = slices.Repeat([]value.Value{items}, len(state.Branches)), len(state.Branches), -1
	} else if failure = r.planMap(ctx, t, state.Map, items); failure != nil {
		return failure
	}
	if f.planned = true; f.next > len(f.inputs) {
		r.halt = stepper.Malformed("state %q has begun %d iterations, and has only %d", state.Name, f.next, len(f.inputs))
		return named(runtimeError, "%v", r.halt)
	}
	return nil
}

func (r *run) planMap(ctx context.Context, t *thread, settings *MapSettings, items value.Value) *failure {
	f := t.fork
	if items.Kind() != value.KindArray {
		return r.unfit(t, "the items", "an array", items)
	}
	most, failure := r.count(ctx, t, "MaxItems", settings.MaxItems, 0)
	if failure != nil {
		return failure
	}
	if f.inputs = items.AppendChildren(nil); most > 0 {
		f.inputs = f.inputs[:min(len(f.inputs), int(most))]
	}
	itemCount := len(f.inputs)
	if settings.ItemSelector != nil {
		selecting := r.scope.open(ctx, t, forItems, t.began)
		for i, item := range f.inputs {
			r.scope.index, r.scope.item = i, item
			if f.inputs[i], failure = r.evaluate(selecting, t, settings.ItemSelector); failure != nil {
				return failure
			}
		}
	}
	if settings.MaxItemsPerBatch != nil || settings.MaxInputBytesPerBatch != nil {
		if f.inputs, failure = r.batch(ctx, t, settings, f.inputs); failure != nil {
			return failure
		}
	}
	concurrency, failure := r.count(ctx, t, "MaxConcurrency", settings.MaxConcurrency, 0)
	if failure != nil {
		return failure
	}
	if f.limit = maxIterations; concurrency > 0 {
		f.limit = min(int(concurrency), maxIterations)
	}
	f.tolerated, failure = r.tolerance(ctx, t, settings, itemCount)
	return failure
}

// tolerance returns how many items may fail.
func (r *run) tolerance(ctx context.Context, t *thread, settings *MapSettings, items int) (float64, *failure) {
	count, failure := r.count(ctx, t, "ToleratedFailureCount", settings.ToleratedFailureCount, 0)
	if failure != nil {
		return 0, failure
	}
	percentage, failure := r.number(ctx, t, "ToleratedFailurePercentage", settings.ToleratedFailurePercentage,
		"a number from 0 to 100", func(n float64) bool { return n >= 0 && n <= 100 })
	share := percentage * float64(items) / 100
	switch hasCount, hasShare := settings.ToleratedFailureCount != nil, settings.ToleratedFailurePercentage != nil; {
	case hasCount && hasShare:
		return math.Min(count, share), failure
	case hasCount || hasShare || settings.Distributed:
		return count + share, failure
	}
	return -1, nil
}

var batchShape = value.NewShape("BatchInput", "Items")

func (r *run) batch(ctx context.Context, t *thread, settings *MapSettings, items []value.Value) (batches []value.Value, failure *failure) {
	var (
		mostItems, mostBytes float64
		shared               value.Value
	)
	if mostItems, failure = r.count(ctx, t, "MaxItemsPerBatch", settings.MaxItemsPerBatch, 1); failure == nil {
		mostBytes, failure = r.count(ctx, t, "MaxInputBytesPerBatch", settings.MaxInputBytesPerBatch, 1)
	}
	if failure == nil && settings.BatchInput != nil {
		shared, failure = r.field(ctx, t, "BatchInput", settings.BatchInput)
	}
	if failure != nil {
		return nil, failure
	}
	text := batchShape.Of(shared, value.Array()).Append(nil)
	frame := len(text) - 1 // the first item has no comma
	for len(items) > 0 {
		n := 0
		for size := frame; n < len(items) && (mostItems == 0 || n < int(mostItems)); n++ {
			if mostBytes > 0 {
				// An item that is too large by itself makes a batch of one.
				text = items[n].Append(text[:0])
				if size += len(text) + 1; n > 0 && size > int(mostBytes) {
					break
				}
			}
		}
		batches, items = append(batches, batchShape.Of(shared, value.Array(items[:n]...))), items[n:]
	}
	return batches, nil
}

// join takes the outcome of a branch or iteration. A failure that is tolerated leaves its error output.
func (r *run) join(t *thread, slot int, output value.Value, failure *failure) {
	f, settings := t.fork, r.States[t.state].Map
	if failure != nil {
		if f.tolerated < 0 {
			r.resolve(t, value.Value{}, failure)
			return
		}
		items := 1
		if settings.MaxItemsPerBatch != nil || settings.MaxInputBytesPerBatch != nil {
			items = f.inputs[slot].Member("Items").Len()
		}
		if f.failed += items; float64(f.failed) > f.tolerated {
			r.resolve(t, value.Value{}, named(tooManyFailures, "%d items failed, the last in state %q with %v", f.failed, failure.state, failure.named()))
			return
		}
		output = failure.output()
	}
	if f.results[slot] = output; r.changes.tracking {
		f.finished = append(f.finished, slot)
	}
	r.touch(t)
	r.wakeUp(t)
}

func (r *run) callHostTask(ctx context.Context, t *thread, task *HostTask, role string, outputs value.Value) *failure {
	ctx = r.scope.open(ctx, t, purpose(role), t.began)
	r.scope.result = outputs
	arguments, failure := r.evaluate(ctx, t, task.Arguments)
	if failure == nil {
		r.ask(t, task.Task, arguments, role)
	}
	return failure
}

func (r *run) settleHostTask(t *thread, result value.Value, err error) {
	writing := t.fork.planned
	switch {
	case err != nil:
		failure := taskFailure(err)
		if failure.name = value.String(readerFailed); writing {
			failure.name = value.String(writerFailed)
		}
		r.resolve(t, value.Value{}, failure)
	case writing:
		r.resolve(t, result, nil)
	case result.Kind() != value.KindArray:
		r.resolve(t, value.Value{}, named(readerFailed, "the reader must give an array, not %s", result.Kind()))
	default:
		t.fork.read, t.fork.fresh = result, true
		r.touch(t)
		r.wakeUp(t)
	}
}
