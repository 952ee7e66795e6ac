package jslt

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
)

// The limits of a stylesheet, besides those of package query on each value that it builds.
const (
	MaxDepth = 1024              // dispatches inside one another
	MaxHeld  = 2 * query.MaxSize // the bytes that they hold together while they wait for an inner one
)

// The room that is counted for an item of a collection, and for a [Node].
const (
	CellSize = 16
	NodeSize = 64
)

// holdings estimates what the open dispatches keep alive. Without it, each of [MaxDepth] levels
// could hold a value of the largest size.
type holdings struct {
	slots []slot // those of each open dispatch, outermost first
	frame
	total int64
}

// frame is the innermost dispatch's part of the holdings.
type frame struct {
	firstSlot int
	before    int64 // the total when it began
	largest   int64 // of the results that inner dispatches have given it
}

// slot is the latest value that one place in a rule has built.
type slot struct {
	own  query.Budget
	size int64
}

func (h *holdings) open() (outer frame) {
	outer, h.frame = h.frame, frame{firstSlot: len(h.slots), before: h.total}
	return outer
}

func (h *holdings) close(outer frame, result int64) {
	h.slots, h.total = h.slots[:h.firstSlot], h.before
	if h.frame = outer; result > h.largest {
		h.total += result - h.largest
		h.largest = result
	}
}

func (h *holdings) check() error {
	if h.total <= MaxHeld {
		return nil
	}
	return fault.New(query.TooLarge, "", "the stylesheet's unfinished rules hold more than %d MiB", MaxHeld>>20)
}

// Budget is like [query.Budget], and also counts against [MaxHeld] until the dispatch ends.
type Budget struct {
	holdings *holdings
	slot     int
}

// Budget begins a count for the place of that number in the rule at hand, and drops its earlier one.
func (r *Run) Budget(place int) Budget {
	h := &r.holdings
	i := h.firstSlot + place
	for len(h.slots) <= i {
		h.slots = append(h.slots, slot{})
	}
	h.total -= h.slots[i].size
	h.slots[i] = slot{}
	return Budget{h, i}
}

// Take counts one more item, and fails once its collection is too large.
func (b Budget) Take(size int64) error {
	s := &b.holdings.slots[b.slot]
	s.size += CellSize + size
	b.holdings.total += CellSize + size
	return s.own.Take(size)
}
