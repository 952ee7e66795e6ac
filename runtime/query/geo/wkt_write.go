package geo

import (
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

// Text is `$geo-text`. It writes two dimensions.
func Text(v value.Value) (value.Value, error) {
	var w writer
	if !w.geography(v) {
		return value.Value{}, check("$geo-text", v)
	}
	return value.String(string(w.text)), nil
}

// writer's methods report whether Well-Known Text can spell what they are given.
type writer struct{ text []byte }

func (w *writer) write(text string) { w.text = append(w.text, text...) }

func (w *writer) geography(v value.Value) bool {
	if _, ok := positionOf(v); ok {
		return w.geometry(newGeometry(point, v))
	}
	if typeOf(v) != featureCollection {
		return w.geometry(unwrap(v))
	}
	var located value.ArrayBuilder
	for _, member := range v.Member("features").Items() {
		if _, ok := positionOf(member); ok || unwrap(member).Member("type").Kind() == value.KindString {
			located.Add(member)
		}
	}
	return w.tagged(geometryCollection, located.Value(), func(members value.Value) bool { return w.list(members, w.geography) })
}

func (w *writer) geometry(v value.Value) bool {
	kind := typeOf(v)
	content := v.Member(contentName(kind))
	if kind == geometryCollection {
		return w.tagged(kind, content, func(members value.Value) bool { return w.list(members, w.geometry) })
	}
	depth, ok := nesting[kind]
	return ok && w.tagged(kind, content, func(coordinates value.Value) bool {
		if kind == multiPoint {
			return w.list(coordinates, w.point)
		}
		return w.coordinates(coordinates, depth)
	})
}

func (w *writer) tagged(kind string, content value.Value, body func(value.Value) bool) bool {
	w.write(strings.ToUpper(kind))
	if isArray(content) && content.Len() == 0 {
		w.write(" EMPTY")
		return true
	}
	w.write(" ")
	return body(content)
}

func (w *writer) coordinates(v value.Value, depth int) bool {
	switch depth {
	case 0:
		return w.point(v)
	case 1:
		return w.list(v, w.position)
	}
	return w.list(v, func(part value.Value) bool { return w.coordinates(part, depth-1) })
}

func (w *writer) list(v value.Value, item func(value.Value) bool) bool {
	w.write("(")
	for i, member := range v.Items() {
		if i > 0 {
			w.write(", ")
		}
		if !item(member) {
			return false
		}
	}
	w.write(")")
	return isArray(v) && v.Len() > 0
}

func (w *writer) point(v value.Value) bool { return w.list(value.Array(v), w.position) }

func (w *writer) position(v value.Value) bool {
	p, ok := positionOf(v)
	w.text = value.Float(p.lon).Append(w.text)
	w.write(" ")
	w.text = value.Float(p.lat).Append(w.text)
	return ok && p.isFinite()
}
