package value

import (
	"fmt"
	"math"
)

// MaxDepth is the deepest nesting that is parsed, written or stored.
const MaxDepth = 10_000

// MaxSize is the largest [Value.Size] that is written or stored. A value that shares its parts
// can be far larger as text than in memory.
const MaxSize = 512 << 20

var (
	errTooDeep  = fmt.Errorf("JSON nests deeper than %d levels", MaxDepth)
	errTooLarge = fmt.Errorf("JSON is larger than %d MiB", MaxSize>>20)
)

// Canonical returns the value that writing v as RFC 8785 text and parsing it would give, except
// that 64-bit integers keep every digit: members are sorted and an absent value is null.
// It fails for NaN, the infinities and beyond the limits, and takes constant time when v is canonical already.
func Canonical(v Value) (Value, error) { return checked(v, untidy) }

// Storable is like [Canonical], but keeps the order of members.
func Storable(v Value) (Value, error) { return checked(v, oddNumber|transient) }

func checked(v Value, flaws uint64) (Value, error) {
	switch {
	case v.Depth() > MaxDepth:
		return Value{}, errTooDeep
	case v.Size() > MaxSize:
		return Value{}, errTooLarge
	}
	return mend(v.OrNull(), flaws)
}

func mend(v Value, flaws uint64) (Value, error) {
	if v.isNumber() {
		if flaws&oddNumber == 0 {
			return v, nil
		}
		return canonicalNumber(v)
	}
	if v.bits&flaws == 0 {
		return v, nil
	}
	if v.Kind() == KindFunction {
		return Value{}, errFunction
	}
	children, shape := v.children(), v.shape()
	cells := make([]Value, len(children)+1)
	sorting := flaws&unsorted != 0 && shape != nil && shape.order != nil
	for i, child := range children {
		if sorting {
			child = children[shape.order[i]]
		}
		var err error
		if cells[i+1], err = mend(child.OrNull(), flaws); err != nil {
			return Value{}, err
		}
	}
	if sorting {
		shape = shape.sorted
	}
	return seal(cells, shape), nil
}

func canonicalNumber(v Value) (Value, error) {
	if v.tidyNumber() {
		return v, nil
	}
	if err := v.checkFinite(); err != nil {
		return Value{}, err
	}
	return parseNumber(v.String(), true), nil
}

func (v Value) checkFinite() error {
	if f, _ := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Errorf("JSON cannot hold the number %s", v)
	}
	return nil
}
