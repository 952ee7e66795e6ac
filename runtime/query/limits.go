package query

import (
	"context"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// The limits on what a query builds. They do not apply to its input.
const (
	MaxRange = 1_000_000 // the items of a `$range` that `$for` or a quantifier does not count through directly
	MaxItems = 4_000_000 // the items of one sequence or array, or the tuples of one sort, grouping or join
	MaxSize  = 256 << 20 // the bytes of one string, value or sequence, as value.Value.Size counts them
)

// CheckSize refuses more than [MaxItems] items or [MaxSize] bytes.
func CheckSize(items int, size int64) error {
	switch {
	case items > MaxItems:
		return fault.New(TooLarge, "", "the query builds a sequence of more than %d items", MaxItems)
	case size > MaxSize:
		return fault.New(TooLarge, "", "the query builds a value of more than %d MiB", MaxSize>>20)
	}
	return nil
}

// Check refuses items that together are too large, or one that nests too deeply.
func Check(items ...value.Value) error {
	var size int64
	for _, item := range items {
		if item.Depth() > value.MaxDepth {
			return fault.New(TooLarge, "", "the query builds a value that nests more than %d deep", value.MaxDepth)
		}
		size = min(size+item.Size(), MaxSize+1)
	}
	return CheckSize(len(items), size)
}

// Budget counts what a loop keeps.
type Budget struct {
	items int
	size  int64
}

// Take counts one more item, and fails once there is too much.
func (b *Budget) Take(size int64) error {
	b.items++
	b.size += size
	if b.items <= MaxItems && b.size <= MaxSize {
		return nil
	}
	return CheckSize(b.items, b.size)
}

// Pace lets nested loops notice that their context has ended.
type Pace uint8

// Step looks at ctx once in 256 calls.
func (p *Pace) Step(ctx context.Context) error {
	if *p++; *p != 0 {
		return nil
	}
	return interrupted(ctx)
}

func interrupted(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return fault.Wrap(context.Cause(ctx), fault.Canceled, "", "the query was interrupted")
}
