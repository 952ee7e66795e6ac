// Package vector holds the vector operator that compiled queries call.
package vector

import (
	"cmp"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Similarity is `$similarity`. It is absent for vectors that are empty, not finite or of different widths.
func Similarity(a, b value.Value) (value.Value, error) {
	largestA, errA := largest("$similarity/0", a)
	largestB, errB := largest("$similarity/1", b)
	switch err := cmp.Or(errA, errB); {
	case err != nil, a.Len() == 0, a.Len() != b.Len(), !(max(largestA, largestB) <= math.MaxFloat64):
		return value.Value{}, err
	case largestA == 0, largestB == 0:
		return value.Float(0), nil
	}
	scaleA, scaleB := scale(largestA), scale(largestB)
	var ab, aa, bb float64
	for i, item := range a.Items() {
		x, _ := item.Float()
		y, _ := b.Index(i).Float()
		x, y = x*scaleA, y*scaleB
		// Each product is rounded, so that every processor ranks alike.
		ab, aa, bb = ab+float64(x*y), aa+float64(x*x), bb+float64(y*y)
	}
	return value.Float(min(max(ab/(math.Sqrt(aa)*math.Sqrt(bb)), -1), 1)), nil
}

// largest returns the greatest magnitude in a vector, or NaN if it holds one.
func largest(place string, vector value.Value) (float64, error) {
	if vector.Kind() != value.KindArray {
		return 0, query.BadArgument(place, "expected an array of numbers, got %s", vector.Kind())
	}
	var greatest float64
	for i, item := range vector.Items() {
		n, ok := item.Float()
		if !ok {
			return 0, query.BadArgument(place, "expected a number as element %d, got %s", i, item.Kind())
		}
		greatest = max(greatest, math.Abs(n))
	}
	return greatest, nil
}

// scale returns a power of two that keeps squares from overflowing or vanishing, and changes no digit.
func scale(magnitude float64) float64 {
	const widest = 1000
	_, exponent := math.Frexp(magnitude)
	return math.Ldexp(1, min(-exponent, widest))
}
