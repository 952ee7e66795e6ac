// Package convert holds the parts from which generated code builds its conversions between
// Go types and [value.Value]. Applications have no need to call it.
//
// A Go value means what encoding/json would write for it. Reading is strict: nothing is
// rounded to an integer, cut short or silently left zero.
package convert

import "reflect"

// Integer is any signed integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64
}

// Unsigned is any unsigned integer type.
type Unsigned interface {
	~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// NoMethods proves that a type lacks a method which would change its JSON. In a struct that embeds
// both, the selector of such a field becomes ambiguous as soon as the type gains the method.
type NoMethods struct {
	MarshalJSON, UnmarshalJSON, MarshalText, UnmarshalText, IsZero struct{}
}

// IsZero reports whether x is its type's zero value.
func IsZero[T comparable](x T) bool {
	var zero T
	return x == zero
}

// IsOpaqueZero is [IsZero] for a type that can neither be compared nor looked into.
func IsOpaqueZero[T any](x *T) bool { return reflect.ValueOf(x).Elem().IsZero() }
