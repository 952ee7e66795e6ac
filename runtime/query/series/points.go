package series

import (
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// point is a row of the result of `$resample` or `$rolling`.
type point struct {
	reading
	at    float64
	count int
}

var (
	countedShape = value.NewShape("at", "count", "value")
	filledShape  = value.NewShape("at", "value", "count")
)

// checkCount refuses too many points before they are made.
func checkCount(n float64) error {
	if !(n <= query.MaxItems) {
		return query.CheckSize(query.MaxItems+1, 0)
	}
	return nil
}

func valuesOf(points []point) []value.Value {
	var slab value.Slab
	slab.Reserve(4 * len(points))
	values := make([]value.Value, len(points))
	for i, p := range points {
		at, count := value.Float(p.at), value.Int(int64(p.count))
		if p.count == 0 {
			values[i] = slab.Object(filledShape, at, p.value(), count)
		} else {
			values[i] = slab.Object(countedShape, at, count, p.value())
		}
	}
	return values
}
