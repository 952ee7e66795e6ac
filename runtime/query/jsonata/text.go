package jsonata

import (
	"math"
	"strconv"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Text is `$string`, with "" for undefined. With pretty, containers are indented by two spaces.
func Text(v value.Value, pretty bool) (string, error) {
	if text, ok := v.Text(); ok || !v.Exists() || v.Kind() == value.KindFunction {
		return text, nil
	}
	if n, _ := v.Float(); !isFinite(n) {
		return "", Errorf("D3001", "the number %s has no text", v)
	}
	if err := query.Check(v); err != nil {
		return "", err
	}
	w := writer{pretty: pretty}
	w.value(v, 0)
	return string(w.text), w.err
}

func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

type writer struct {
	text   []byte
	pretty bool
	err    error
}

func (w *writer) value(v value.Value, depth int) {
	switch v.Kind() {
	case value.KindFunction:
		w.text = append(w.text, `""`...)
	case value.KindNumber:
		w.number(v)
	case value.KindArray:
		w.container(v, depth, '[', ']')
	case value.KindObject:
		w.container(Ordered(v), depth, '{', '}')
	default:
		w.text = v.Append(w.text)
	}
}

// number rounds to 15 significant digits, except that a 64-bit integer beyond a float's reach keeps them all.
func (w *writer) number(v value.Value) {
	const digits = 15
	switch n, _ := v.Float(); {
	case math.IsNaN(n):
		v = value.Null()
	case !isFinite(n):
		w.err = outOfRange(n)
	case value.Identical(v, value.Float(n)) && (n != math.Trunc(n) || math.Abs(n) >= 1e15):
		v = value.Float(rounded(n, digits))
	}
	w.text = v.Append(w.text)
}

// rounded takes a tie away from zero, as ECMAScript's toPrecision does and strconv does not.
func rounded(n float64, digits int) float64 {
	const beyondAnyTie = 30
	var buffer [64]byte
	if exact := strconv.AppendFloat(buffer[:0], math.Abs(n), 'e', beyondAnyTie, 64); string(exact[digits+1:beyondAnyTie+2]) == "5000000000000000" {
		above, _ := strconv.ParseFloat(string(exact[:digits+1])+string(exact[beyondAnyTie+2:]), 64)
		exponent, _ := strconv.Atoi(string(exact[beyondAnyTie+3:]))
		n = math.Copysign(above+math.Pow10(exponent-digits+1), n)
	}
	n, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], n, 'e', digits-1, 64)), 64)
	return n
}

func outOfRange(n float64) error {
	return Errorf("D1001", "the number %s is out of range", value.Float(n))
}

func (w *writer) container(v value.Value, depth int, opening, closing byte) {
	w.text = append(w.text, opening)
	for i := 0; i < v.Len() && w.err == nil; i++ {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		w.newline(depth + 1)
		if v.Kind() == value.KindObject {
			if w.text = append(value.String(v.Name(i)).Append(w.text), ':'); w.pretty {
				w.text = append(w.text, ' ')
			}
		}
		if w.value(v.Child(i), depth+1); w.err == nil {
			w.err = query.CheckSize(0, int64(len(w.text)))
		}
	}
	if v.Len() > 0 {
		w.newline(depth)
	}
	w.text = append(w.text, closing)
}

func (w *writer) newline(depth int) {
	if w.pretty {
		w.text = append(w.text, '\n')
		for range depth {
			w.text = append(w.text, "  "...)
		}
	}
}
