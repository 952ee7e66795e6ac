package crew

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
)

// Catch calls a task, and returns its panic as an error.
func Catch(ctx context.Context, task func(context.Context) (value.Value, error)) (result value.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(cause)
		}
	}()
	return task(ctx)
}

// Await is like [Catch], but returns the context's cause as soon as that ends, even if the task goes on.
func Await(ctx context.Context, task func(context.Context) (value.Value, error)) (value.Value, error) {
	var result value.Value
	done := make(chan error, 1)
	go func() {
		err := errExited
		defer func() { done <- err }()
		result, err = Catch(ctx, task)
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return value.Value{}, context.Cause(ctx)
}
