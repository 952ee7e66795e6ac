package drive

import (
	"context"
	"errors"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/internal/crew"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Notify hands a notice to an observer.
func Notify(ctx context.Context, observer stepper.Observer, notice stepper.Notice) {
	crew.Observe(func(notice stepper.Notice) { observer.Notice(ctx, notice) }, notice)
}

// Fired returns the notice of a run's earliest timer, which fires at this time.
func Fired(position stepper.Position, now float64) stepper.Notice {
	const longest = 1e12 // ms; a Duration holds little more
	late := min(max(now-position.Deadline, 0), longest)
	return stepper.Notice{Type: stepper.TimerFired, State: position.State, Duration: time.Duration(late * float64(time.Millisecond))}
}

var errUnfinished = errors.New("the task ended its goroutine")

// observed makes an attempt under the eyes of an observer, if there is one.
func observed(ctx context.Context, observer stepper.Observer, task *graph.Task, attempt stepper.Attempt,
	try func(context.Context) (value.Value, error),
) (result value.Value, err error) {
	if observer == nil {
		return try(ctx)
	}
	var end func(error)
	crew.Observe(func(attempt stepper.Attempt) { ctx, end = observer.Attempt(ctx, *task, attempt) }, attempt)
	if end != nil {
		err = errUnfinished
		defer func() { crew.Observe(end, err) }()
	}
	return try(ctx)
}
