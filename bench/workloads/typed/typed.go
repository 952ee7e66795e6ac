// Package typed holds workloads that are bound to the Go types of the hand-written code.
package typed

import (
	"context"

	"github.com/jarengen/jarengen/bench/limit"
)

//go:generate go tool jarengen -context=limit.Account -event=submit=limit.Payload -event=approve=limit.Payload -event=pay=limit.Payload -o=guarded.gen.go ../guarded.json
//go:generate go tool jarengen -input=limit.Order -tasks=Echoer -o=chain.gen.go ../chain.json

// Echoer gives the chain's task its types.
type Echoer interface {
	EchoV1(ctx context.Context, order limit.Order) (limit.Order, error)
}
