// Package expr is the one expression tree that every query language lowers to.
package expr

import "github.com/jarengen/jarengen/gen/internal/doc"

// Query is a whole query.
type Query struct {
	Source doc.Node
}
