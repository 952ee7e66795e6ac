package workflow

import (
	"context"
	"time"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// WithObserver tells observer what the workflow's runs do, under Run and on the engine.
// Package telemetry has one for OpenTelemetry. A later option overrides an earlier one.
func WithObserver(observer stepper.Observer) Option {
	return func(r *runner) { r.program.Observer = observer }
}

// note keeps a notice until the next commit.
func (c *call) note(notice stepper.Notice) {
	if c.program.Observer != nil {
		c.notices = append(c.notices, notice)
	}
}

func (c *call) noteEvent(state string, err error) {
	notice := stepper.Notice{Type: stepper.EventHandled, State: state, Outcome: "ignored"}
	if err != nil {
		notice.Outcome = "rejected"
	} else if c.accepted {
		notice.Outcome = "accepted"
	}
	c.note(notice)
}

// noteEnd notes how a call has left its run. One that was interrupted, or found it ended, has not ended it.
func (c *call) noteEnd(ctx context.Context, position stepper.Position, err error) {
	switch {
	case c.wasEnded, err != nil && ctx.Err() != nil:
	case err != nil:
		c.note(stepper.Notice{Type: stepper.RunEnded, State: position.State, Outcome: string(Failed)})
	case position.Status == Done:
		c.note(stepper.Notice{Type: stepper.RunEnded, State: position.State, Outcome: string(Done)})
	}
}

// observeCommit makes a commit, and then tells of it and of what it holds.
func (c *call) observeCommit(ctx context.Context, run stepper.Run) error {
	began := time.Now()
	if err := c.commit(ctx, run); err != nil {
		return err
	}
	if c.store != nil {
		c.note(stepper.Notice{Type: stepper.Committed, State: run.Position().State, Duration: time.Since(began)})
	}
	c.notify(ctx)
	return nil
}

func (c *call) notify(ctx context.Context) {
	for _, notice := range c.notices {
		notice.Origin = c.origin
		drive.Notify(ctx, c.program.Observer, notice)
	}
	c.notices = c.notices[:0]
}
