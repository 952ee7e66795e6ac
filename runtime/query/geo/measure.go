package geo

import (
	"cmp"
	"math"

	"github.com/jarengen/jarengen/runtime/value"
)

const (
	earthRadius = 6_371_008.8 // the mean, in metres
	degree      = math.Pi / 180
)

type box struct{ west, south, east, north float64 }

// boxOf declines a value that has no position, or one that is not finite.
func boxOf(v value.Value) (box, bool) {
	b := box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for p := range positions(v) {
		b = box{min(b.west, p.lon), min(b.south, p.lat), max(b.east, p.lon), max(b.north, p.lat)}
	}
	return b, position{b.west, b.south}.isFinite() && position{b.east, b.north}.isFinite()
}

// centroidOf declines what [boxOf] does.
func centroidOf(v value.Value) (position, bool) {
	var sum position
	var n float64
	for p := range positions(v) {
		sum = position{sum.lon + p.lon, sum.lat + p.lat}
		n++
	}
	mean := position{sum.lon / n, sum.lat / n}
	return mean, mean.isFinite()
}

// Box is `$bbox`.
func Box(v value.Value) (value.Value, error) {
	b, ok := boxOf(v)
	if !ok {
		return value.Value{}, check("$bbox", v)
	}
	return value.Array(value.Float(b.west), value.Float(b.south), value.Float(b.east), value.Float(b.north)), nil
}

// BoxesIntersect is `$bbox-intersects`.
func BoxesIntersect(a, b value.Value) (bool, error) {
	p, hasP := boxOf(a)
	q, hasQ := boxOf(b)
	if !hasP || !hasQ {
		return false, cmp.Or(check("$bbox-intersects/0", a), check("$bbox-intersects/1", b))
	}
	return p.west <= q.east && q.west <= p.east && p.south <= q.north && q.south <= p.north, nil
}

// Centroid is `$centroid`.
func Centroid(v value.Value) (value.Value, error) {
	p, ok := centroidOf(v)
	if !ok {
		return value.Value{}, check("$centroid", v)
	}
	return p.value(), nil
}

// Distance is `$distance`.
func Distance(a, b value.Value) (value.Value, error) {
	p, hasP := centroidOf(a)
	q, hasQ := centroidOf(b)
	if !hasP || !hasQ {
		return value.Value{}, cmp.Or(check("$distance/0", a), check("$distance/1", b))
	}
	return measurement(greatCircle(p, q)), nil
}

// measurement is absent where coordinates were so large that they overflowed.
func measurement(n float64) value.Value {
	if !isFinite(n) {
		return value.Value{}
	}
	return value.Float(n)
}

// greatCircle is the haversine formula.
func greatCircle(p, q position) float64 {
	northward, eastward := math.Sin((q.lat-p.lat)*degree/2), math.Sin((q.lon-p.lon)*degree/2)
	h := northward*northward + math.Cos(p.lat*degree)*math.Cos(q.lat*degree)*eastward*eastward
	return 2 * earthRadius * math.Asin(math.Sqrt(min(max(h, 0), 1)))
}

// Length is `$length`.
func Length(v value.Value) (value.Value, error) {
	if err := check("$length", v); err != nil || !allFinite(v) {
		return value.Value{}, err
	}
	var metres float64
	add := func(from, to position) { metres += greatCircle(from, to) }
	eachPart(v, lineString, multiLineString, func(line value.Value) { eachEdge(line, false, add) })
	eachPart(v, polygon, multiPolygon, func(rings value.Value) {
		for _, ring := range rings.Items() {
			eachEdge(ring, true, add)
		}
	})
	return measurement(metres), nil
}

// Area is `$area`.
func Area(v value.Value) (value.Value, error) {
	if err := check("$area", v); err != nil || !allFinite(v) {
		return value.Value{}, err
	}
	var total float64
	eachPart(v, polygon, multiPolygon, func(rings value.Value) {
		area := ringArea(rings.Index(0))
		for hole := 1; hole < rings.Len(); hole++ {
			area -= ringArea(rings.Index(hole))
		}
		total += max(area, 0)
	})
	return measurement(total), nil
}

func ringArea(ring value.Value) float64 {
	var sum float64
	eachEdge(ring, true, func(from, to position) {
		sum += (to.lon - from.lon) * degree * (2 + math.Sin(from.lat*degree) + math.Sin(to.lat*degree))
	})
	return math.Abs(sum * earthRadius * earthRadius / 2)
}
