package jsonata

import (
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Unsupported returns the error for what has no faithful answer, mostly because npm's shows its JavaScript.
func Unsupported(format string, args ...any) error {
	return Errorf("D3137", format+" is not supported", args...)
}

// IsInherited reports whether every JavaScript object has a member of that name.
func IsInherited(name string) bool {
	switch name {
	case "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf",
		"__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__":
		return true
	}
	return false
}

// Owning returns item, unless looking for the name in it would find what an object inherits.
func Owning(item value.Value, name string) (_ value.Value, err error) {
	if IsInherited(name) {
		leaves(item, func(leaf value.Value) {
			if leaf.Kind() == value.KindObject && !leaf.Member(name).Exists() {
				err = Unsupported("reading the inherited member %q", name)
			}
		})
	}
	return item, err
}

// Comparable returns v, unless what it equals depends on how JavaScript has stored it.
func Comparable(v value.Value) (value.Value, error) {
	if v.Kind() < value.KindArray {
		return v, nil
	}
	if err := query.Check(v); err != nil {
		return v, err
	}
	if holdsIncomparable(v) {
		return v, Unsupported("comparing a function, or a value that holds one or NaN,")
	}
	return v, nil
}

func holdsIncomparable(v value.Value) bool {
	for i := range v.Len() {
		if holdsIncomparable(v.Child(i)) {
			return true
		}
	}
	return v.Kind() == value.KindFunction || IsNaN(v)
}

// IsNaN reports whether v is the number NaN.
func IsNaN(v value.Value) bool {
	n, _ := v.Float()
	return math.IsNaN(n)
}

// Found returns the items of a path in a place where npm's throws if there are none.
func Found(items value.Value, place string) (value.Value, error) {
	if width(items) == 0 {
		return items, Unsupported("finding nothing %s", place)
	}
	return items, nil
}

// checkOpaque fails for a function whose workings a wildcard would list.
func checkOpaque(v value.Value) error {
	if f := FunctionOf(v); f != nil && f.compiled != nil {
		return Unsupported("a wildcard on a function")
	}
	return nil
}
