// Package flows holds the generated workflows that the engine's tests run.
package flows

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
)

//go:generate go tool jarengen desk.json poller.json
//go:generate go tool jarengen -id=ticket -input=host -tasks=Clerk -event=start=handle ticket1.json
//go:generate go tool jarengen -id=ticket -input=host -tasks=Clerk -event=start=handle ticket2.json
//go:generate go tool jarengen -id=ticket -input=host -tasks=Clerk -event=start=host -name=Retyped -o=retyped.gen.go ticket1.json
//go:generate go tool jarengen -input=host -tasks=Clerk -event=start=handle -name=Misnamed -o=misnamed.gen.go ticket1.json

// Step is the one task of desk.json and poller.json.
type Step func(ctx context.Context, input value.Value) (value.Value, error)

// StepV1 calls the function.
func (s Step) StepV1(ctx context.Context, input value.Value) (value.Value, error) {
	return s(ctx, input)
}

// A ticket's types, states, events and task are named like the parts of a generated handle.
type (
	host   string
	handle int
)

// Clerk serves both revisions of a ticket.
type Clerk struct{}

// StartV1 names its revision.
func (Clerk) StartV1(context.Context) (string, error) { return "first", nil }

// StartV2 names its revision.
func (Clerk) StartV2(context.Context) (string, error) { return "second", nil }
