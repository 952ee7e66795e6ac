// Package chance gives a query its random numbers and its time. A workflow supplies both through the
// query's context, so that evaluating the query again after a crash gives the same result.
package chance

import (
	"context"
	"math/rand/v2"
	"time"
)

// Source is the chance and time of one evaluation.
type Source interface {
	rand.Source
	Now() time.Time
}

// Key is the key under which a context holds its [Source].
type Key struct{}

// From returns the context's source, or else one that is truly random and tells the real time.
func From(ctx context.Context) Source {
	if source, ok := ctx.Value(Key{}).(Source); ok {
		return source
	}
	return world{}
}

type world struct{}

func (world) Uint64() uint64 { return rand.Uint64() }

func (world) Now() time.Time { return time.Now() }
