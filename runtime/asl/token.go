package asl

import (
	"context"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Token is the task token of a .waitForTaskToken state. Whoever has it can finish that task.
// It is not encrypted: it shows the workflow's name and the run's id.
type Token string

// TokenOf returns the token of the task with this context: the same as $$.Task.Token.
// It is empty unless the state waits for one.
func TokenOf(ctx context.Context) Token { return Token(machine.TokenOf(ctx)) }

// Key returns the run that the token belongs to.
func (t Token) Key() (workflow.Key, error) {
	name, runID, err := machine.ParseToken(string(t))
	return workflow.Key{Workflow: name, RunID: runID}, err
}

// Success returns the event that gives the task its result.
func (t Token) Success(output value.Value) workflow.Event { return machine.Success(string(t), output) }

// Failure returns the event that fails the task with a States error.
func (t Token) Failure(name, cause string) workflow.Event {
	return machine.Failure(string(t), name, cause)
}

// Heartbeat returns the event that starts the task's HeartbeatSeconds afresh.
func (t Token) Heartbeat() workflow.Event { return machine.Heartbeat(string(t)) }

// SendSuccess sends [Token.Success] to the run on host, and returns once the run has taken it.
// If the task is over, the error is [workflow.ErrIgnored] or [workflow.ErrFinished].
func (t Token) SendSuccess(ctx context.Context, host workflow.Host, output value.Value) error {
	return t.send(ctx, host, t.Success(output))
}

// SendFailure is like [Token.SendSuccess] for [Token.Failure].
func (t Token) SendFailure(ctx context.Context, host workflow.Host, name, cause string) error {
	return t.send(ctx, host, t.Failure(name, cause))
}

// SendHeartbeat is like [Token.SendSuccess] for [Token.Heartbeat].
func (t Token) SendHeartbeat(ctx context.Context, host workflow.Host) error {
	return t.send(ctx, host, t.Heartbeat())
}

func (t Token) send(ctx context.Context, host workflow.Host, event workflow.Event) error {
	key, err := t.Key()
	if err != nil {
		return err
	}
	if TokenOf(ctx) == t && ctx.Err() == nil {
		ctx = context.WithoutCancel(ctx) // the task answers its own token, and that answer ends its context
	}
	return host.Send(ctx, key, workflow.Message{Event: event, Confirm: true})
}
