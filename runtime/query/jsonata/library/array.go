package library

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// Count is `$count`.
func Count(_ context.Context, array value.Value) (value.Value, error) {
	return value.Int(int64(array.Len())), nil
}

// Append is `$append`.
func Append(_ context.Context, a, b value.Value) (value.Value, error) {
	if !a.Exists() || !b.Exists() {
		return query.Or(a, b), nil
	}
	count := query.Width(a) + query.Width(b)
	if err := query.CheckSize(count, a.Size()+b.Size()); err != nil {
		return value.Value{}, err
	}
	items := value.NewArrayBuilder(count)
	for _, side := range [...]value.Value{a, b} {
		for i := range query.Width(side) {
			items.Place(query.Unpack(side, i))
		}
	}
	return items.Value(), nil
}

// Reverse is `$reverse`.
func Reverse(_ context.Context, array value.Value) (value.Value, error) {
	if array.Len() <= 1 {
		return array, nil
	}
	items := array.AppendChildren(nil)
	slices.Reverse(items)
	return value.Sparse(items), nil
}

// Shuffle is `$shuffle`.
func Shuffle(ctx context.Context, array value.Value) (value.Value, error) {
	if array.Len() <= 1 {
		return array, nil
	}
	items := array.AppendChildren(nil)
	rand.New(chance.From(ctx)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return value.Sparse(items), nil
}

// Distinct is `$distinct`.
func Distinct(_ context.Context, array value.Value) (value.Value, error) {
	if query.ArrayLen(array) <= 1 {
		return array, nil
	}
	if err := query.Check(array); err != nil {
		return value.Value{}, err
	}
	var (
		seen   query.Keys
		unique value.ArrayBuilder
	)
	for _, item := range array.Items() {
		if _, err := jsonata.Comparable(item); err != nil {
			return value.Value{}, err
		}
		if _, fresh := seen.Add(item); fresh || jsonata.IsNaN(item) {
			unique.Place(item)
		}
	}
	if jsonata.IsSequence(array) {
		return jsonata.Sequence(unique.Value()), nil
	}
	return unique.Value(), nil
}

// Zip is `$zip`.
func Zip(_ context.Context, arrays ...value.Value) (value.Value, error) {
	var tuples jsonata.BoundedArray
	for i := 0; len(arrays) > 0; i++ {
		tuple := value.NewArrayBuilder(len(arrays))
		for _, array := range arrays {
			if !array.Exists() || i >= query.Width(array) {
				return tuples.Array(), nil
			}
			tuple.Place(query.Unpack(array, i))
		}
		if err := tuples.Add(tuple.Value()); err != nil {
			return value.Value{}, err
		}
	}
	return tuples.Array(), nil
}

// Sort is `$sort`.
func Sort(ctx context.Context, array, function value.Value) (value.Value, error) {
	if array.Len() <= 1 {
		return array, nil
	}
	items := array.AppendChildren(nil)
	if after := jsonata.FunctionOf(function); after != nil {
		err := mergeSort(ctx, items, make([]value.Value, len(items)/2), after)
		return value.Sparse(items), err
	}
	for _, item := range items {
		if err := jsonata.CheckRange(item); err != nil {
			return value.Value{}, err
		}
	}
	kind := items[0].Kind()
	isOdd := func(v value.Value) bool { return v.Kind() != kind || jsonata.IsNaN(v) }
	if kind != value.KindNumber && kind != value.KindString || slices.ContainsFunc(items, isOdd) {
		return value.Value{}, jsonata.Errorf("D3070", "$sort needs a function unless the items are all numbers or all strings")
	}
	slices.SortStableFunc(items, func(a, b value.Value) int {
		if first, ok := a.Text(); ok {
			second, _ := b.Text()
			return value.CompareNames(first, second)
		}
		order, _ := value.Compare(a, b)
		return order
	})
	return value.Sparse(items), nil
}

// mergeSort is not the standard library's sort: the result for a function that is no strict order, such as `>=`, depends on the algorithm.
func mergeSort(ctx context.Context, items, scratch []value.Value, after *jsonata.Function) error {
	if len(items) <= 1 {
		return nil
	}
	left, right := items[:len(items)/2], items[len(items)/2:]
	for _, half := range [...][]value.Value{left, right} {
		if err := mergeSort(ctx, half, scratch, after); err != nil {
			return err
		}
	}
	left = append(scratch[:0], left...)
	pair := make([]value.Value, 2)
	for ; len(left) > 0 && len(right) > 0; items = items[1:] {
		pair[0], pair[1] = left[0], right[0]
		swap, err := after.Call(ctx, pair...)
		if err != nil {
			return err
		}
		if swap.Kind() == value.KindFunction || query.Truth(swap) { // Here even an empty array is true.
			items[0], right = right[0], right[1:]
		} else {
			items[0], left = left[0], left[1:]
		}
	}
	copy(items, left)
	return nil
}
