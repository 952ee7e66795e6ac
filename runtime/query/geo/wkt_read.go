package geo

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// maxCollections is how deeply the collections of Well-Known Text may nest.
const maxCollections = 8

var geometryTypes = []string{point, multiPoint, lineString, multiLineString, polygon, multiPolygon, geometryCollection}

// Parse is `$geo-parse`.
func Parse(text string) (value.Value, error) {
	r := reader{rest: text}
	if r.skipSpace() {
		return value.Value{}, nil
	}
	geometry := r.geometry(0)
	if r.rest != "" {
		return value.Value{}, r.tooLarge
	}
	return geometry, r.tooLarge
}

// reader's methods return an absent value for text that is malformed.
type reader struct {
	rest     string
	budget   query.Budget
	tooLarge error

	// Of the geometry that is being read:
	width    int       // the numbers of each position; 0 until a modifier or the first position tells
	measured bool      // the last of them is a measure, which GeoJSON has no place for
	numbers  []float64 // of the latest position
}

func (r *reader) takeWhile(belongs func(c byte) bool) string {
	n := 0
	for n < len(r.rest) && belongs(r.rest[n]) {
		n++
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) skipSpace() bool {
	return r.takeWhile(func(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }) != ""
}

func (r *reader) word() string {
	r.skipSpace()
	return strings.ToUpper(r.takeWhile(func(c byte) bool { return 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' }))
}

func (r *reader) take(mark string) (found bool) {
	r.skipSpace()
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

func (r *reader) geometry(depth int) value.Value {
	tag := r.word()
	i := slices.IndexFunc(geometryTypes, func(kind string) bool { return strings.EqualFold(kind, tag) })
	if i < 0 || depth > maxCollections {
		return value.Value{}
	}
	kind, word := geometryTypes[i], r.word()
	r.width, r.measured = 0, false
	if word == "Z" || word == "M" || word == "ZM" {
		r.width, r.measured = 2+len(word), word != "Z"
		word = r.word()
	}
	var content value.Value
	switch word {
	case "EMPTY":
		content = value.Array()
	case "":
		content = r.content(kind, depth)
	}
	if !content.Exists() {
		return content
	}
	return newGeometry(kind, content)
}

func (r *reader) content(kind string, depth int) value.Value {
	switch kind {
	case point:
		if !r.take("(") {
			return value.Value{}
		}
		return r.closed(r.position())
	case multiPoint:
		return r.list(1, r.member)
	case lineString:
		return r.line()
	case multiLineString:
		return r.list(1, r.line)
	case polygon:
		return r.polygon()
	case multiPolygon:
		return r.list(1, r.polygon)
	}
	return r.list(1, func() value.Value { return r.geometry(depth + 1) })
}

// closed returns v if a closing parenthesis follows.
func (r *reader) closed(v value.Value) value.Value {
	if !r.take(")") {
		return value.Value{}
	}
	return v
}

func (r *reader) list(least int, read func() value.Value) value.Value {
	var items value.ArrayBuilder
	for more := r.take("("); more; more = r.take(",") {
		item := read()
		if !item.Exists() {
			return item
		}
		if r.tooLarge = r.budget.Take(0); r.tooLarge != nil {
			return value.Value{}
		}
		items.Add(item)
	}
	if items.Len() < least {
		return value.Value{}
	}
	return r.closed(items.Value())
}

// member reads a point of a MULTIPOINT, whose parentheses are optional.
func (r *reader) member() value.Value {
	if r.take("(") {
		return r.closed(r.position())
	}
	return r.position()
}

func (r *reader) line() value.Value { return r.list(minLine, r.position) }

func (r *reader) polygon() value.Value { return r.list(1, r.ring) }

// ring compares all numbers of its ends, also the measures.
func (r *reader) ring() value.Value {
	var first []float64
	ring := r.list(minRing, func() value.Value {
		p := r.position()
		if first == nil {
			first = slices.Clone(r.numbers)
		}
		return p
	})
	if !slices.Equal(first, r.numbers) {
		return value.Value{}
	}
	return ring
}

func (r *reader) position() value.Value {
	const widest = 4
	r.numbers = r.numbers[:0]
	for r.skipSpace(); len(r.numbers) < widest; r.skipSpace() {
		token := r.takeWhile(func(c byte) bool { return '0' <= c && c <= '9' || strings.IndexByte("+-.eE", c) >= 0 })
		if token == "" {
			break
		}
		n, err := strconv.ParseFloat(token, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return value.Value{}
		}
		r.numbers = append(r.numbers, n)
	}
	if r.width == 0 {
		r.width = min(max(len(r.numbers), 2), 3)
	}
	if len(r.numbers) != r.width {
		return value.Value{}
	}
	kept := r.numbers
	if r.measured {
		kept = kept[:len(kept)-1]
	}
	items := value.NewArrayBuilder(len(kept))
	for _, n := range kept {
		items.Add(value.Float(n))
	}
	return items.Value()
}
