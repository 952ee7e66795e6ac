package jsonata

import (
	"context"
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

// Found returns the items of a path in a place where npm's throws if there are none, though there were some before.
func Found(items, before value.Value, place string) (value.Value, error) {
	if width(items) == 0 && width(before) > 0 {
		return items, Unsupported("finding nothing %s", place)
	}
	return items, nil
}

// Reused returns what is about to be grouped and then read again. npm's adds an item to an empty array as it groups it.
func Reused(items value.Value) (value.Value, error) {
	if isArray(items) && items.Len() == 0 && !IsSequence(items) {
		return items, Unsupported("grouping an empty array that is read again")
	}
	return items, nil
}

// Unprepared returns an argument for the library's function of that name, in a tail call or a partial application.
// There npm's cannot call most functions, unless an ordinary call has passed them on before.
func Unprepared(arg value.Value, name string) value.Value {
	f := FunctionOf(arg)
	if f == nil || f.compiled == nil || f.passed || name != "sort" && f.library() == "" && !f.partial {
		return arg
	}
	return (&Function{Arity: f.Arity, Body: func(context.Context, Arguments) (value.Value, error) {
		return value.Value{}, Unsupported("giving $%s this function in a lambda's last call or in a call with ?", name)
	}}).Value()
}

// CheckOpaque fails for a function that is an object to JavaScript, with members and a truth of its own.
func CheckOpaque(v value.Value) error {
	if f := FunctionOf(v); f != nil && f.compiled != nil {
		return Unsupported("using a function as data")
	}
	return nil
}
