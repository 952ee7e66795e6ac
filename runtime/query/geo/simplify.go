package geo

import (
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// The fewest positions of a valid line and ring.
const (
	minLine = 2
	minRing = 4
)

// Simplify is `$geo-simplify`.
func Simplify(v value.Value, tolerance float64) (value.Value, error) {
	if tolerance < 0 || !isFinite(tolerance) {
		return value.Value{}, query.BadArgument("$geo-simplify/1", "the tolerance must be finite and not negative, but is %s", value.Float(tolerance))
	}
	if err := check("$geo-simplify/0", v); err != nil || tolerance == 0 {
		return v, err
	}
	return simplifier(tolerance * tolerance).geography(v), nil
}

// simplifier is the square of the distance, in degrees, that a position must stray to be kept.
type simplifier float64

func (s simplifier) geography(v value.Value) value.Value {
	kind := typeOf(v)
	content := v.Member(contentName(kind))
	switch kind {
	case feature:
		content = s.geography(content)
	case featureCollection, geometryCollection:
		content = mapItems(content, s.geography)
	case lineString, multiLineString:
		content = s.lines(content, nesting[kind], minLine)
	case polygon, multiPolygon:
		content = s.lines(content, nesting[kind], minRing)
	default:
		return v
	}
	return v.With(contentName(kind), content)
}

func mapItems(array value.Value, change func(value.Value) value.Value) value.Value {
	if !isArray(array) {
		return array
	}
	items := value.NewArrayBuilder(array.Len())
	for _, item := range array.Items() {
		items.Add(change(item))
	}
	return items.Value()
}

// lines leaves a line as it is if fewer than least positions would remain.
func (s simplifier) lines(v value.Value, depth, least int) value.Value {
	if depth > 1 {
		return mapItems(v, func(part value.Value) value.Value { return s.lines(part, depth-1, least) })
	}
	if !isArray(v) || v.Len() <= least {
		return v
	}
	if kept := s.douglasPeucker(v); kept.Len() >= least {
		return kept
	}
	return v
}

// douglasPeucker leaves a line as it is if it holds anything but positions.
func (s simplifier) douglasPeucker(line value.Value) value.Value {
	at := make([]position, line.Len())
	for i, item := range line.Items() {
		var ok bool
		if at[i], ok = positionOf(item); !ok {
			return line
		}
	}
	var kept value.ArrayBuilder
	kept.Add(line.Index(0))
	// The nearest of the ends that are still to be reached is last.
	for start, ends := 0, []int{len(at) - 1}; len(ends) > 0; {
		end := ends[len(ends)-1]
		farthest, greatest := end, float64(s)
		for i := start + 1; i < end; i++ {
			if d := squaredDistance(at[i], at[start], at[end]); d > greatest {
				farthest, greatest = i, d
			}
		}
		if farthest != end {
			ends = append(ends, farthest)
			continue
		}
		kept.Add(line.Index(end))
		start, ends = end, ends[:len(ends)-1]
	}
	return kept.Value()
}

// squaredDistance is planar, from p to the segment between a and b.
func squaredDistance(p, a, b position) float64 {
	along := position{b.lon - a.lon, b.lat - a.lat}
	nearest := a
	switch t := dot(position{p.lon - a.lon, p.lat - a.lat}, along) / dot(along, along); {
	case t > 1:
		nearest = b
	case t > 0:
		nearest = position{a.lon + float64(along.lon*t), a.lat + float64(along.lat*t)}
	}
	away := position{p.lon - nearest.lon, p.lat - nearest.lat}
	return dot(away, away)
}

// dot rounds each product, so that every processor drops the same positions.
func dot(p, q position) float64 { return float64(p.lon*q.lon) + float64(p.lat*q.lat) }
