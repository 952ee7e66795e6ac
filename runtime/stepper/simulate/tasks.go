package simulate

import (
	"context"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// lifetime lasts from a run's start, or a retry after its failure, to the next retry. Crashes do not end it.
type lifetime struct {
	run     *run
	retries int
}

type lifetimeKey struct{}

// Replies deals out a task's scripted replies: each call takes the next, and the last one repeats.
// It is not safe for concurrent use.
type Replies[Reply any] struct {
	List  []Reply
	dealt int
	given map[attempt]Reply
}

type attempt struct {
	lifetime
	key    string
	number int
}

// Next returns the reply to the call with this context, if there are any. A call that a [Host] repeats
// after a crash gets the reply that it got before, as it would from a service that heeds idempotency keys.
func (r *Replies[Reply]) Next(ctx context.Context) (reply Reply, ok bool) {
	if len(r.List) == 0 {
		return reply, false
	}
	life, onHost := ctx.Value(lifetimeKey{}).(lifetime)
	var this attempt
	if onHost {
		call := stepper.AttemptOf(ctx)
		this = attempt{life, call.IdempotencyKey(), call.Number}
		if earlier, ok := r.given[this]; ok {
			return earlier, true
		}
	}
	r.dealt = min(r.dealt+1, len(r.List))
	if reply = r.List[r.dealt-1]; onHost {
		if r.given == nil {
			r.given = map[attempt]Reply{}
		}
		r.given[this] = reply
	}
	return reply, true
}

// Intercept returns a program whose tasks are performed by another function.
func Intercept(program stepper.Program, perform graph.Performer) stepper.Program {
	return intercepted{program, perform}
}

type intercepted struct {
	stepper.Program
	perform graph.Performer
}

func (p intercepted) Perform(ctx context.Context, task int, input, with value.Value) (value.Value, error) {
	return p.perform(ctx, task, input, with)
}

// StartSeeded implements [machine.Seeded].
func (p intercepted) StartSeeded(runID string, input value.Value, now float64, seed machine.Seed) (stepper.Run, error) {
	return machine.StartSeeded(p.Program, runID, input, now, seed)
}
