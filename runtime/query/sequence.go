package query

import (
	"math"
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// Result takes the array of a query's items, and returns it only if it has several:
// one item is returned by itself, and none as an absent value.
func Result(items value.Value) value.Value {
	if items.Len() > 1 {
		return items
	}
	return items.Child(0)
}

// Or returns v, or fallback if v is absent.
func Or(v, fallback value.Value) value.Value {
	if v.Exists() {
		return v
	}
	return fallback
}

// Reverse is `$reverse`.
func Reverse[T any](items []T) []T {
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	return reversed
}

// Tail is `$tail`.
func Tail[T any](items []T) []T { return items[min(1, len(items)):] }

// Subsequence is `$subsequence`.
func Subsequence[T any](items []T, start float64, length ...float64) []T {
	from, to := span(len(items), start, length)
	return items[from:to]
}

// span returns which of n positions a start and an optional length select.
func span(n int, start float64, length []float64) (from, to int) {
	first, end := round(start), math.Inf(1)
	if len(length) > 0 {
		end = first + round(length[0])
	}
	first, end = max(first, 0), min(end, float64(n))
	if first < end { // false for NaN
		return int(first), int(end)
	}
	return 0, 0
}

// round takes a half toward +Inf. Adding 0.5 first would round the number just below a half up.
func round(n float64) float64 {
	whole := math.Floor(n)
	if n-whole >= 0.5 {
		return whole + 1
	}
	return whole
}

// IndexOf is `$index-of`.
func IndexOf(items []value.Value, sought value.Value) []value.Value {
	var positions []value.Value
	for i, item := range items {
		if value.Equal(item, sought) {
			positions = append(positions, value.Int(int64(i)))
		}
	}
	return positions
}

// Get is `$get`.
func Get(target, key value.Value) value.Value {
	if name, ok := key.Text(); ok {
		return target.Member(name)
	}
	if i, ok := key.Int(); ok && int64(int(i)) == i {
		return target.Index(int(i))
	}
	return value.Value{}
}

var entryShape = value.NewShape("key", "value")

// Entries is `$entries`.
func Entries(items []value.Value) ([]value.Value, error) {
	count := 0
	for _, item := range items {
		if item.Kind() == value.KindObject {
			count += item.Len()
		}
	}
	if err := CheckSize(count, 0); err != nil {
		return nil, err
	}
	entries := make([]value.Value, 0, count)
	for _, item := range items {
		for name, member := range item.Members() {
			entries = append(entries, entryShape.Of(value.String(name), member))
		}
	}
	return entries, nil
}

// FromEntries is `$from-entries`.
func FromEntries(entries []value.Value) value.Value {
	var object value.ObjectBuilder
	for _, entry := range entries {
		if name, ok := entry.Member("key").Text(); ok {
			object.Set(name, entry.Member("value").OrNull())
		}
	}
	return object.Value()
}
