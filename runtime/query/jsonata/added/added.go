// Package added holds the functions that the States Language adds to JSONata, but for `$hash`.
package added

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/query/chance"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

func floor(number value.Value) value.Value {
	if n, ok := number.Float(); ok && n != math.Floor(n) {
		return value.Float(math.Floor(n))
	}
	return number
}

// Partition is `$partition`.
func Partition(_ context.Context, array, size value.Value) (value.Value, error) {
	if !array.Exists() {
		return array, nil
	}
	return aslfunc.ArrayPartition(array, floor(size))
}

// Range is `$range`.
func Range(_ context.Context, first, last, step value.Value) (value.Value, error) {
	if !first.Exists() || !last.Exists() {
		return value.Value{}, nil
	}
	numbers, err := aslfunc.ArrayRange(floor(first), floor(last), floor(step))
	return jsonata.Sequence(numbers), err
}

// Parse is `$parse`.
func Parse(_ context.Context, str value.Value) (value.Value, error) {
	text, ok := str.Text()
	if !ok {
		return value.Value{}, nil
	}
	parsed, err := value.Parse(text)
	if err != nil {
		return value.Value{}, jsonata.Errorf("T0410", "the argument of $parse is not JSON: %v", err)
	}
	return parsed, nil
}

// UUID is `$uuid`.
func UUID(ctx context.Context) (value.Value, error) { return value.String(aslfunc.UUID(ctx)), nil }

// Random is `$random`. The same seed always gives the same number.
func Random(ctx context.Context, seed value.Value) (value.Value, error) {
	var source rand.Source = chance.From(ctx)
	if n, ok := floor(seed).Float(); ok {
		source = rand.NewPCG(math.Float64bits(n), 0)
	}
	return value.Float(rand.New(source).Float64()), nil
}
