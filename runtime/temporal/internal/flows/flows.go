// Package flows holds the generated workflows that the tests run on Temporal.
package flows

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
)

//go:generate go tool jarengen desk.json loop.json relay.json
//go:generate go tool jarengen -id=desk desk-v2.json
//go:generate go tool jarengen -task=Do=Work watched.yaml wide.yaml

// Step is the one task of every document here.
type Step func(ctx context.Context, input value.Value) (value.Value, error)

// StepV1 calls the function.
func (s Step) StepV1(ctx context.Context, input value.Value) (value.Value, error) {
	return s(ctx, input)
}

// Do calls the function.
func (s Step) Do(ctx context.Context, input value.Value) (value.Value, error) { return s(ctx, input) }
