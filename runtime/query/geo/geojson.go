// Package geo holds the spatial operators that compiled queries call.
//
// They read GeoJSON (RFC 7946) without validating it: what is not a position is passed over, and a
// ring is closed whether or not it repeats its first position. An absent result is no item.
package geo

import (
	"iter"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// The types of GeoJSON.
const (
	point              = "Point"
	multiPoint         = "MultiPoint"
	lineString         = "LineString"
	multiLineString    = "MultiLineString"
	polygon            = "Polygon"
	multiPolygon       = "MultiPolygon"
	geometryCollection = "GeometryCollection"
	feature            = "Feature"
	featureCollection  = "FeatureCollection"
)

// nesting is how many arrays lie around the positions of each type that has coordinates.
var nesting = map[string]int{point: 0, multiPoint: 1, lineString: 1, multiLineString: 2, polygon: 2, multiPolygon: 3}

var geometryShape = value.NewShape("type", "coordinates", "geometries")

func newGeometry(kind string, content value.Value) value.Value {
	if kind == geometryCollection {
		return geometryShape.Of(value.String(kind), value.Value{}, content)
	}
	return geometryShape.Of(value.String(kind), content, value.Value{})
}

func typeOf(v value.Value) string {
	kind, _ := v.Member("type").Text()
	return kind
}

func isArray(v value.Value) bool { return v.Kind() == value.KindArray }

// check refuses an argument that is no array or object. Its place is as for [query.BadArgument].
func check(place string, v value.Value) error {
	if isArray(v) || v.Kind() == value.KindObject {
		return nil
	}
	return query.BadArgument(place, "expected GeoJSON or a position, got %s", v.Kind())
}

// position is in degrees.
type position struct{ lon, lat float64 }

func positionOf(v value.Value) (position, bool) {
	lon, hasLon := v.Index(0).Float()
	lat, hasLat := v.Index(1).Float()
	return position{lon, lat}, hasLon && hasLat
}

func (p position) value() value.Value { return value.Array(value.Float(p.lon), value.Float(p.lat)) }

func (p position) isFinite() bool { return isFinite(p.lon) && isFinite(p.lat) }

func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

// positions yields every position in v, however it is nested.
func positions(v value.Value) iter.Seq[position] {
	return func(yield func(position) bool) { walkPositions(v, yield) }
}

func walkPositions(v value.Value, yield func(position) bool) bool {
	if p, ok := positionOf(v); ok {
		return yield(p)
	}
	if v.Kind() == value.KindObject {
		kind := typeOf(v)
		if v = v.Member(contentName(kind)); kind != featureCollection && kind != geometryCollection {
			return walkPositions(v, yield)
		}
	}
	for _, item := range v.Items() {
		if !walkPositions(item, yield) {
			return false
		}
	}
	return true
}

// contentName names the member that leads to the positions of an object of some type.
func contentName(kind string) string {
	switch kind {
	case feature:
		return "geometry"
	case featureCollection:
		return "features"
	case geometryCollection:
		return "geometries"
	}
	return "coordinates"
}

func allFinite(v value.Value) bool { return walkPositions(v, position.isFinite) }

// unwrap returns a feature's geometry, and anything else as it is.
func unwrap(v value.Value) value.Value {
	for typeOf(v) == feature {
		v = v.Member("geometry")
	}
	return v
}

// eachPart visits the coordinates of each geometry of the single type in v, and of each part of one of the multi type.
func eachPart(v value.Value, single, multi string, visit func(coordinates value.Value)) {
	inner := unwrap(v)
	kind := typeOf(inner)
	switch content := inner.Member(contentName(kind)); {
	case kind == single:
		visit(content)
	case kind == multi:
		for _, part := range content.Items() {
			visit(part)
		}
	case kind == geometryCollection, typeOf(v) == featureCollection:
		for _, member := range content.Items() {
			eachPart(member, single, multi, visit)
		}
	}
}

// eachEdge visits the consecutive positions of a line, and for a ring also its last and its first.
func eachEdge(line value.Value, isRing bool, visit func(from, to position)) {
	var first, last position
	started := false
	for _, item := range line.Items() {
		p, ok := positionOf(item)
		switch {
		case !ok:
			continue
		case started:
			visit(last, p)
		default:
			first, started = p, true
		}
		last = p
	}
	if isRing && last != first {
		visit(last, first)
	}
}
