package drive

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Pauser waits out the delay after a failed attempt. Its error ends the attempts.
type Pauser interface {
	Pause(ctx context.Context, failed stepper.Attempt, cause error, delay time.Duration) error
}

// Perform calls a task under its policy. Without a pauser it sleeps between attempts.
func Perform(ctx context.Context, program *stepper.Deployment, origin *stepper.Origin, call stepper.Call, pauser Pauser) (value.Value, error) {
	attempt := stepper.Attempt{Origin: origin, Place: call.Place, Number: 1}
	policy := program.Policy(call.Task.Index)
	if policy.Timeout = cmp.Or(call.Timeout, policy.Timeout); policy == (stepper.Policy{}) && call.Heartbeat == 0 && program.Observer == nil {
		return once(stepper.WithAttempt(ctx, attempt), program, call.Task.Index, call.Input, call.With)
	}
	task, input, with := call.Task.Index, call.Input, call.With
	for ; ; attempt.Number++ {
		result, err := observed(ctx, program.Observer, call.Task, attempt, func(ctx context.Context) (value.Value, error) {
			return within(ctx, attempt, policy.Timeout, call.Heartbeat, func(ctx context.Context) (value.Value, error) {
				return once(ctx, program, task, input, with)
			})
		})
		if err == nil || attempt.Number >= policy.Retry.Attempts || !stepper.Retryable(err) || ctx.Err() != nil {
			return result, err
		}
		delay := policy.Retry.Backoff(attempt.Number, rand.Float64())
		if pauser != nil {
			err = pauser.Pause(ctx, attempt, err, delay)
		} else {
			err = Sleep(ctx, delay)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
}

func once(ctx context.Context, program stepper.Program, task int, input, with value.Value) (value.Value, error) {
	result, err := program.Perform(ctx, task, input, with)
	if err != nil {
		_ = err.Error() // an error that holds a nil pointer panics here, where that only fails its task
	}
	return result, err
}

// within makes one attempt. It does not wait for a task that has outlasted a limit.
func within(ctx context.Context, attempt stepper.Attempt, timeout, heartbeat time.Duration, task func(context.Context) (value.Value, error)) (value.Value, error) {
	if timeout == 0 && heartbeat == 0 {
		return crew.Catch(stepper.WithAttempt(ctx, attempt), task)
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, stepper.ErrTimeout)
		defer cancel()
	}
	if heartbeat > 0 {
		var cancel context.CancelCauseFunc
		ctx, cancel = context.WithCancelCause(ctx)
		defer cancel(nil)
		watchdog := time.AfterFunc(heartbeat, func() { cancel(stepper.ErrSilent) })
		defer watchdog.Stop()
		attempt.Beat = func() { watchdog.Reset(heartbeat) }
	}
	return crew.Await(stepper.WithAttempt(ctx, attempt), task)
}

// Sleep returns after the delay, or with the context's error.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
