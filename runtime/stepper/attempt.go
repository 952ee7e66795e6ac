package stepper

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Origin is the run that a call belongs to.
type Origin struct {
	Workflow string
	RunID    string
	// Incarnation tells apart runs that have had the same id. It is empty if the driver keeps none.
	Incarnation string
}

// Attempt is one try at a call.
type Attempt struct {
	*Origin
	Place
	Number int    // from 1
	Beat   func() // tells that the task is alive; nil if nobody asks
}

// IdempotencyKey is the same for every attempt at a call, and differs for any other call.
// Runs in flight depend on it across a deploy, so its recipe is part of the stored format.
func (a *Attempt) IdempotencyKey() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x/%x/%x/%x/%d/%x", a.Workflow, a.RunID, a.Incarnation, a.State, a.Visit, a.Node))
	return hex.EncodeToString(sum[:16])
}

type attemptKey struct{}

// attemptContext costs one allocation, where context.WithValue would cost two.
type attemptContext struct {
	context.Context
	attempt Attempt
}

func (c *attemptContext) Value(key any) any {
	if key == (attemptKey{}) {
		return &c.attempt
	}
	return c.Context.Value(key)
}

// WithAttempt returns the context for a task.
func WithAttempt(ctx context.Context, attempt Attempt) context.Context {
	return &attemptContext{ctx, attempt}
}

// AttemptOf returns the attempt that a task's context is for, or nil.
func AttemptOf(ctx context.Context) *Attempt {
	attempt, _ := ctx.Value(attemptKey{}).(*Attempt)
	return attempt
}
