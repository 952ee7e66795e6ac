package jsonata

import (
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// BoundedArray builds the result of a library function within the limits of a query.
type BoundedArray struct {
	items  value.ArrayBuilder
	budget query.Budget
}

// Add appends an item, unless it is undefined.
func (b *BoundedArray) Add(item value.Value) error {
	if !item.Exists() {
		return nil
	}
	b.items.Add(item)
	return b.budget.Take(item.Size())
}

// Len returns the number of items so far.
func (b *BoundedArray) Len() int { return b.items.Len() }

// Array returns the items as a plain array.
func (b *BoundedArray) Array() value.Value { return b.items.Value() }

// Sequence returns the items as a [Sequence].
func (b *BoundedArray) Sequence() value.Value { return Sequence(b.items.Value()) }
