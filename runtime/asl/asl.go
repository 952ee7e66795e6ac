// Package asl is what the tasks and callers of a States Language workflow use: named errors,
// heartbeats and task tokens.
package asl

import (
	"context"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// Error is a States error. A task returns a *Error, or wraps one, to give its failure a name that
// Retry and Catch can match; any other error is States.TaskFailed. The error of a run that has failed
// wraps one too.
type Error = fault.Named

// Heartbeat tells the state that the task with this context is alive. A task with HeartbeatSeconds
// has to call it that often.
func Heartbeat(ctx context.Context) {
	if attempt := stepper.AttemptOf(ctx); attempt != nil && attempt.Beat != nil {
		attempt.Beat()
	}
}
