package aslfunc

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// ArrayPartition cuts an array into chunks.
func ArrayPartition(array, size value.Value) (value.Value, error) {
	args := Arguments{Of: "ArrayPartition"}
	args.array(array)
	n := args.integer(2, size)
	if args.Want(n > 0, 2, "positive", size); args.Err != nil {
		return value.Value{}, args.Err
	}
	var chunks value.ArrayBuilder
	for chunk := range slices.Chunk(array.AppendChildren(nil), int(min(n, int64(array.Len())+1))) {
		chunks.Add(value.Array(chunk...))
	}
	return chunks.Value(), nil
}

// ArrayContains reports whether an item equals sought.
func ArrayContains(array, sought value.Value) (bool, error) {
	args := Arguments{Of: "ArrayContains"}
	if args.array(array); args.Err != nil {
		return false, args.Err
	}
	if err := query.Check(array); err != nil {
		return false, err
	}
	for _, item := range array.Items() {
		if value.Equal(item, sought) {
			return true, nil
		}
	}
	return false, nil
}

// ArrayRange counts from first as far as last.
func ArrayRange(first, last, step value.Value) (value.Value, error) {
	const most = 1000
	args := Arguments{Of: "ArrayRange"}
	from, to, by := args.integer(1, first), args.integer(2, last), args.integer(3, step)
	if args.Want(by != 0, 3, "a step other than 0", step); args.Err != nil {
		return value.Value{}, args.Err
	}
	if from != to && (from < to) != (by > 0) {
		return value.Array(), nil
	}
	steps := distance(from, to) / distance(0, by)
	if steps >= most {
		return value.Value{}, fault.New(IntrinsicFailure, "", "States.ArrayRange would give more than %d items", most)
	}
	numbers := value.NewArrayBuilder(int(steps) + 1)
	for i := range int64(steps) + 1 {
		numbers.Add(value.Int(from + i*by))
	}
	return numbers.Value(), nil
}

func distance(a, b int64) uint64 { return uint64(max(a, b)) - uint64(min(a, b)) }

// ArrayGetItem returns an item, or null beyond the end.
func ArrayGetItem(array, index value.Value) (value.Value, error) {
	args := Arguments{Of: "ArrayGetItem"}
	args.array(array)
	i := args.integer(2, index)
	if args.Want(i >= 0, 2, "an index from 0", index); args.Err != nil {
		return value.Value{}, args.Err
	}
	return array.Index(int(min(i, int64(array.Len())))).OrNull(), nil
}

// ArrayLength counts an array's items.
func ArrayLength(array value.Value) (float64, error) {
	args := Arguments{Of: "ArrayLength"}
	args.array(array)
	return float64(array.Len()), args.Err
}

// ArrayUnique keeps the first of equal items.
func ArrayUnique(array value.Value) (value.Value, error) {
	args := Arguments{Of: "ArrayUnique"}
	if args.array(array); args.Err != nil {
		return value.Value{}, args.Err
	}
	return query.Unique(array)
}
