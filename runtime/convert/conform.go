package convert

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// Check tests stored JSON against the Go types that are bound to its parts.
type Check func(value.Value) error

// Conforms returns a test whose error is a [Mismatch] of the value called root.
// It passes an absent value, since nothing was stored.
func Conforms(root string, check Check) func(value.Value) error {
	return func(v value.Value) error { return Mismatch(root, Optional(check)(v)) }
}

// Decodes checks that a value can be decoded.
func Decodes[T any](decode Decoder[T]) Check {
	return func(v value.Value) error { return decode(v, new(T)) }
}

// As adds the name of a Go type to the path of a failure.
func As(goType string, check Check) Check { return inside(".("+goType+")", check) }

func inside(step string, check Check) Check {
	return func(v value.Value) error {
		if err := check(v); err != nil {
			return within(step, err)
		}
		return nil
	}
}

// Optional passes an absent value.
func Optional(check Check) Check {
	return func(v value.Value) error {
		if !v.Exists() {
			return nil
		}
		return check(v)
	}
}

// Member checks one member of an object.
func Member(name string, check Check) Check {
	check = inside(memberStep(name), check)
	return func(v value.Value) error { return check(v.Member(name)) }
}

// Children checks an array's items, or an object's members but for those named.
func Children(check Check, except ...string) Check {
	return func(v value.Value) error {
		for i, item := range v.Items() {
			if err := check(item); err != nil {
				return within(indexStep(i), err)
			}
		}
		for name, member := range v.Members() {
			if slices.Contains(except, name) {
				continue
			}
			if err := check(member); err != nil {
				return within(memberStep(name), err)
			}
		}
		return nil
	}
}

// Is checks a value's kind, and then the value with each of checks.
func Is(kind value.Kind, checks ...Check) Check {
	return func(v value.Value) error {
		if v.Kind() != kind {
			return expected(kind.String(), v)
		}
		for _, check := range checks {
			if err := check(v); err != nil {
				return err
			}
		}
		return nil
	}
}

// Exists checks that a value is not absent.
func Exists(v value.Value) error { return ToValue(v, new(value.Value)) }

// None fails for every value.
func None(v value.Value) error { return expected("nothing", v) }

// OneOf passes what one of the checks passes. Otherwise it gives the failure of the first.
func OneOf(first Check, others ...Check) Check {
	return func(v value.Value) error {
		err := first(v)
		if err != nil && slices.ContainsFunc(others, func(check Check) bool { return check(v) == nil }) {
			return nil
		}
		return err
	}
}
