package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// checkAlike refuses an item that cannot be ordered with an earlier one, which may be absent.
func checkAlike(code fault.Code, earlier, item value.Value) error {
	switch kind := item.Kind(); {
	case kind != value.KindNumber && kind != value.KindString:
		return Want(code, "", "a number or a string", kind)
	case earlier.Exists() && earlier.Kind() != kind:
		return fault.New(code, "", "numbers and strings have no order among each other")
	}
	return nil
}

// Sort is `$sort`.
func Sort(items []value.Value) ([]value.Value, error) {
	for _, item := range items {
		if err := checkAlike(BadSortKey, items[0], item); err != nil {
			return nil, err
		}
	}
	sorted := make([]value.Value, len(items))
	for i, from := range Order(len(items), func(a, b int) int {
		order, _ := value.Compare(items[a], items[b])
		return order
	}) {
		sorted[i] = items[from]
	}
	return sorted, nil
}

// Sorted is `$sort` for integers or strings.
func Sorted[T int64 | uint64 | string](items []T) []T {
	sorted := slices.Clone(items)
	slices.Sort(sorted)
	return sorted
}

// SortedFloats is `$sort` for floats.
func SortedFloats(items []float64) []float64 {
	sorted := slices.Clone(items)
	// Only 0 and -0 are level and yet differ, so only they need the slower, stable sort.
	if slices.ContainsFunc(items, func(n float64) bool { return n == 0 && math.Signbit(n) }) {
		slices.SortStableFunc(sorted, cmp.Compare)
	} else {
		slices.Sort(sorted)
	}
	return sorted
}

// Order returns the positions of n tuples in stable order.
func Order(n int, compare func(a, b int) int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	slices.SortFunc(positions, func(a, b int) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		return a - b
	})
	return positions
}

// CheckKey refuses what cannot be a key of `$orderby`.
func CheckKey(key value.Value) error {
	if !key.Exists() {
		return nil
	}
	return checkAlike(BadSortKey, value.Value{}, key)
}

// KeyOrder compares the values of one key of `$orderby`.
type KeyOrder struct {
	EmptyGreatest bool
	Err           error // set once a number has met a string
}

// Compare orders two keys that passed [CheckKey].
func (o *KeyOrder) Compare(a, b value.Value) int {
	order, ok := value.Compare(a, b)
	if ok || a.Kind() == b.Kind() {
		return order
	}
	order = cmp.Compare(a.Kind(), b.Kind())
	switch {
	case a.Exists() && b.Exists():
		if o.Err == nil {
			o.Err = checkAlike(BadSortKey, a, b)
		}
	case o.EmptyGreatest:
		return -order
	}
	return order
}
