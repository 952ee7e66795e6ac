//go:build unix

package crashtest

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// kind is a workflow, and the events that bring a run of it to its end. However they are timed,
// its result and its path must be the same. Each of its tasks must be checkpointed.
type kind struct {
	name   string
	bind   func(tasks) workflow.Revision
	events []string
	forks  bool // its branches enter their states in any order
}

var kinds = []kind{
	{name: "chain", bind: func(t tasks) workflow.Revision { return NewChain(t) }},
	{name: "fanout", bind: func(t tasks) workflow.Revision { return NewFanout(t) }},
	{name: "ticker", bind: func(t tasks) workflow.Revision { return NewTicker(t) }},
	{name: "inbox", bind: func(t tasks) workflow.Revision { return NewInbox(t) }, events: []string{"add", "add", "add", "close"}},
	{name: "forks", bind: func(t tasks) workflow.Revision { return NewForks(t) }, forks: true},
}

// tasks is the body of every task.
type tasks func(context.Context, value.Value) (value.Value, error)

func (t tasks) StepV1(ctx context.Context, input value.Value) (value.Value, error) {
	return t(ctx, input)
}

func bindAll(t tasks) []workflow.Revision {
	var workflows []workflow.Revision
	for _, k := range kinds {
		workflows = append(workflows, k.bind(t))
	}
	return workflows
}
