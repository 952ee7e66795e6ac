package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Encoder is the state of one conversion from Go. It keeps the first failure for
// [Encoder.Result], so that the code for a type need not check each part.
type Encoder struct {
	Sorted bool // order members as RFC 8785 does

	arena value.Arena
	depth int
	err   error
}

// failedText stands where the failure happened, which tells each container its step of the path.
const failedText = "\x00conversion failed\x00"

var failed = value.String(failedText)

func (e *Encoder) fail(err error) value.Value {
	if e.err != nil {
		return value.Null()
	}
	e.err = err
	return failed
}

// container returns v, or failed if that is one of its children.
func (e *Encoder) container(v value.Value) value.Value {
	if e.err == nil {
		return v
	}
	for i := range v.Len() {
		if v.Name(i) == failedText {
			return failed
		}
		if !value.Equal(v.Child(i), failed) {
			continue
		}
		step := indexStep(i)
		if v.Kind() == value.KindObject {
			step = memberStep(v.Name(i))
		}
		e.err = within(step, e.err)
		return failed
	}
	return v
}

// Result returns the encoded value of the named Go type, or the failure as a [fault.NotJSON].
func (e *Encoder) Result(goType string, v value.Value) (value.Value, error) {
	if e.err != nil {
		return value.Value{}, finish(fault.NotJSON, goType, e.err)
	}
	return v, nil
}

// Enter reports whether a value of a recursive type may be encoded.
// If so [Encoder.Leave] must follow; if not its place is taken by [Encoder.TooDeep].
func (e *Encoder) Enter() bool {
	if e.err != nil || e.depth >= value.MaxDepth {
		return false
	}
	e.depth++
	return true
}

// Leave undoes [Encoder.Enter].
func (e *Encoder) Leave() { e.depth-- }

var errTooDeep = fmt.Errorf("the value contains itself, or nests deeper than %d levels", value.MaxDepth)

// TooDeep fails the conversion.
func (e *Encoder) TooDeep() value.Value { return e.fail(errTooDeep) }

// Reserve lets the next n objects of a shape share one allocation.
func (e *Encoder) Reserve(n int, shape *value.Shape) { e.arena.Reserve(n, shape) }

// Object returns a struct's object. An absent member is left out.
func (e *Encoder) Object(shape *value.Shape, members ...value.Value) value.Value {
	return e.container(e.arena.Object(shape, members...))
}

// Array returns the array of a slice or Go array.
func (e *Encoder) Array(items *value.ArrayBuilder) value.Value {
	return e.container(e.arena.Array(items))
}

// Map returns a map's object, sorted by name.
func (e *Encoder) Map(members []value.Member) value.Value {
	slices.SortFunc(members, func(a, b value.Member) int {
		if e.Sorted {
			return cmp.Or(value.CompareNames(a.Name, b.Name), strings.Compare(a.Name, b.Name))
		}
		return strings.Compare(a.Name, b.Name)
	})
	return e.container(value.Object(members...))
}

// Key takes the results of a map key's MarshalText.
func (e *Encoder) Key(text []byte, err error) string {
	if err != nil {
		name, _ := e.fail(fmt.Errorf("a key: %w", err)).Text()
		return name
	}
	return string(text)
}

// Text takes the results of MarshalText.
func (e *Encoder) Text(text []byte, err error) value.Value {
	if err != nil {
		return e.fail(err)
	}
	return value.String(string(text))
}

// JSON takes the results of MarshalJSON.
func (e *Encoder) JSON(text []byte, err error) value.Value {
	if err != nil {
		return e.fail(err)
	}
	v, err := value.Parse(string(text))
	if err != nil {
		return e.fail(err)
	}
	return e.Value(v)
}

// Value encodes a value.Value. An absent one is null.
func (e *Encoder) Value(v value.Value) value.Value {
	if e.Sorted {
		if sorted, err := value.Canonical(v); err == nil { // what fails here is refused when stored
			return sorted
		}
	}
	return v.OrNull()
}

// Number encodes a json.Number.
func (e *Encoder) Number(n json.Number) value.Value {
	v, ok := parseNumber(cmp.Or(string(n), "0"))
	if !ok {
		return e.fail(fmt.Errorf("%q is not a JSON number", n))
	}
	return v
}

// QuotedNumber encodes a json.Number that has the `,string` option, and so keeps its spelling.
func (e *Encoder) QuotedNumber(n json.Number) value.Value {
	if v := e.Number(n); v.Kind() != value.KindNumber {
		return v
	}
	return String(cmp.Or(n, "0"))
}

func parseNumber(text string) (value.Value, bool) {
	v, err := value.Parse(text)
	return v, err == nil && v.Kind() == value.KindNumber && strings.TrimSpace(text) == text
}

// Follow shares with earlier whatever is encoded unchanged.
func (e *Encoder) Follow(earlier value.Value) { e.arena.Follow(earlier) }
