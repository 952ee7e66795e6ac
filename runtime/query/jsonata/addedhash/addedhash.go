// Package addedhash is `$hash`, apart from package added so that only its users link the algorithms.
package addedhash

import (
	"context"

	"github.com/jarengen/jarengen/runtime/query/aslhash"
	"github.com/jarengen/jarengen/runtime/value"
)

// Hash is `$hash`.
func Hash(_ context.Context, str, algorithm value.Value) (value.Value, error) {
	if !str.Exists() {
		return str, nil
	}
	digest, err := aslhash.Hash(str, algorithm)
	return value.String(digest), err
}
