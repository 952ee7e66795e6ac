package stepper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
)

// Deployment is a program with the application's settings for its tasks.
type Deployment struct {
	Program
	Policies []Policy // by [graph.Task.Index]; nil if none is set
	Observer Observer // or nil
}

// Policy returns the settings of a task.
func (d *Deployment) Policy(task int) Policy {
	if d.Policies == nil {
		return Policy{}
	}
	return d.Policies[task]
}

// Policy says how a task is called.
type Policy struct {
	Retry   Retry
	Timeout time.Duration // of each attempt; 0 is none
}

// Retry says how a task is called again after it has failed.
type Retry struct {
	Attempts int           // in all, the first included
	Delay    time.Duration // before the second attempt; 100 ms if zero
	Factor   float64       // by which each further delay grows; 2 if zero
	MaxDelay time.Duration // one minute, or Delay if that is longer, if zero
	Jitter   float64       // the share of each delay, from 0 to 1, that is taken off at random
}

// Backoff returns the delay after a failed attempt, counted from 1. Random is from 0 to 1.
func (r Retry) Backoff(attempt int, random float64) time.Duration {
	first := cmp.Or(r.Delay, 100*time.Millisecond)
	longest := cmp.Or(r.MaxDelay, max(first, time.Minute))
	delay := min(float64(first)*math.Pow(cmp.Or(r.Factor, 2), float64(attempt-1)), float64(longest), 1<<62)
	return time.Duration(delay * (1 - r.Jitter*random))
}

// The errors of a call that has outlasted its limits.
var (
	ErrTimeout = fmt.Errorf("the task gave no result in time: %w", context.DeadlineExceeded)
	ErrSilent  = fmt.Errorf("the task missed its heartbeat: %w", context.DeadlineExceeded)
)

// PermanentError marks a task's error that another attempt would not mend.
type PermanentError struct{ Err error }

func (e *PermanentError) Error() string { return e.Err.Error() }

func (e *PermanentError) Unwrap() error { return e.Err }

// Retryable reports whether a task's error is worth another attempt.
func Retryable(err error) bool {
	_, permanent := errors.AsType[*PermanentError](err)
	return !permanent && graph.FailureCode(err) == fault.NodeFailed
}
