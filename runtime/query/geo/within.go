package geo

import (
	"cmp"
	"math"
	"math/big"

	"github.com/jarengen/jarengen/runtime/value"
)

// Within is `$within`. A polygon's boundary belongs to it, also around a hole.
func Within(a, b value.Value) (bool, error) {
	if err := cmp.Or(check("$within/0", a), check("$within/1", b)); err != nil {
		return false, err
	}
	p, ok := centroidOf(a)
	if !ok || !allFinite(b) {
		return false, nil
	}
	found := false
	eachPart(b, polygon, multiPolygon, func(rings value.Value) { found = found || covers(rings, p) })
	return found, nil
}

func covers(rings value.Value, p position) bool {
	if inside, onEdge := locate(rings.Index(0), p); onEdge || !inside {
		return onEdge
	}
	for hole := 1; hole < rings.Len(); hole++ {
		if inside, onEdge := locate(rings.Index(hole), p); inside && !onEdge {
			return false
		}
	}
	return true
}

// locate counts the edges that cross the parallel east of p: an odd number puts it inside.
func locate(ring value.Value, p position) (inside, onEdge bool) {
	eachEdge(ring, true, func(low, high position) {
		if low.lat > high.lat {
			low, high = high, low
		}
		if p.lat < low.lat || p.lat > high.lat || p.lon > max(low.lon, high.lon) {
			return
		}
		switch side := sideOf(low, high, p); {
		case side == 0 && p.lon >= min(low.lon, high.lon):
			onEdge = true
		case side > 0 && p.lat < high.lat:
			inside = !inside
		}
	})
	return inside, onEdge
}

// sideOf is positive if p is left of the line from a to b, negative if right, and 0 on it.
// It is exact, so that two polygons which share an edge leave no gap between them.
func sideOf(a, b, p position) int {
	const (
		rounding  = 0x1p-50 // bounds the relative error of the three operations behind each product, and of their difference
		underflow = 0x1p-1000
	)
	left, right := (b.lon-a.lon)*(p.lat-a.lat), (b.lat-a.lat)*(p.lon-a.lon)
	if math.Abs(left-right) > rounding*(math.Abs(left)+math.Abs(right))+underflow {
		return cmp.Compare(left, right)
	}
	minus := func(x, y float64) *big.Rat {
		exact := new(big.Rat).SetFloat64(x)
		return exact.Sub(exact, new(big.Rat).SetFloat64(y))
	}
	exactLeft := new(big.Rat).Mul(minus(b.lon, a.lon), minus(p.lat, a.lat))
	return exactLeft.Cmp(new(big.Rat).Mul(minus(b.lat, a.lat), minus(p.lon, a.lon)))
}
