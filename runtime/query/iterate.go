package query

import "github.com/jarengen/jarengen/runtime/value"

// Width returns how many tuples `$for` makes of an item: an array stands for its items.
func Width(item value.Value) int {
	if item.Kind() == value.KindArray {
		return item.Len()
	}
	return 1
}

// Unpack returns one of the [Width] items.
func Unpack(item value.Value, i int) value.Value {
	if item.Kind() == value.KindArray {
		return item.Child(i)
	}
	return item
}

// SliceWidth is [Width] for a Go slice. A nil one is null, which is one item.
func SliceWidth[T any](items []T) int {
	if items == nil {
		return 1
	}
	return len(items)
}

// UnpackSlice is [Unpack] for a Go slice. It gives nil for null.
func UnpackSlice[T any](items []T, i int) *T {
	if items == nil {
		return nil
	}
	return &items[i]
}

// ArrayLen returns the length of an array, and 0 for any other value.
func ArrayLen(v value.Value) int {
	if v.Kind() == value.KindArray {
		return v.Len()
	}
	return 0
}

// Slice returns the first position and the number of items that a path's slice selects in an
// array of n. Step is not 0.
func Slice(n, start, end, step int) (first, count int) {
	clamp := func(i, lowest int) int {
		if i < 0 {
			i += n
		}
		return min(max(i, lowest), n+lowest)
	}
	var distance int
	if step > 0 {
		first = clamp(start, 0)
		distance = clamp(end, 0) - first
	} else {
		first, step = clamp(start, -1), -step
		distance = first - clamp(end, -1)
	}
	if distance <= 0 {
		return 0, 0
	}
	return first, (distance-1)/step + 1
}

// Windows returns the number of windows over n items, given the least that one must hold.
func Windows(n, least, step int) int {
	if n < least {
		return 0
	}
	return (n-least)/step + 1
}

// Window returns the items of window i, or none if i is -1.
func Window[T any](items []T, i, size, step int) []T {
	if i < 0 {
		return nil
	}
	items = items[i*step:]
	return items[:min(size, len(items))]
}

// Walker visits the arrays and objects in a value, each before those inside it.
type Walker struct {
	Node    value.Value
	pending []value.Value // the next is last
}

// Walk returns a walker that is about to visit v.
func Walk(v value.Value) Walker { return Walker{pending: []value.Value{v}} }

// Next moves to the next node, and reports whether there is one.
func (w *Walker) Next() bool {
	for i := w.Node.Len() - 1; i >= 0; i-- {
		if child := w.Node.Child(i); child.Len() > 0 {
			w.pending = append(w.pending, child)
		}
	}
	last := len(w.pending) - 1
	if last < 0 {
		return false
	}
	w.Node, w.pending = w.pending[last], w.pending[:last]
	return true
}
