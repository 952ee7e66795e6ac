// Package value is immutable JSON: the data of every document that has no Go type bound to it.
//
// Objects keep the order of their members. Values share structure, so passing one on copies
// nothing. Numbers are float64, except that an integer which fits 64 bits keeps every digit.
// The zero Value is absent, which is what looking up a missing member gives, so lookups chain:
//
//	total, ok := order.Member("items").Index(0).Member("price").Float()
package value

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds.
const (
	KindAbsent Kind = iota
	KindNull
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
	KindFunction // exists only inside a query; see [Function]
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "an array", "an object", "a function"}[k&7]
}

// Value is a JSON value, or absent. Compare values with [Equal].
type Value struct {
	_ [0]func() // == would compare addresses

	// A number has ptr in numberTags and its 64 bits in bits. For the other kinds bits holds
	// the kind, flags and length, and ptr points at a string's bytes or a container's header.
	ptr  unsafe.Pointer
	bits uint64
}

const (
	kindShift = 56
	// The flags of a container, which tell of all that it holds at any depth.
	unsorted   = 1 << 55 // members are not in canonical order
	oddNumber  = 1 << 54 // a number may not come back from its text as it is
	transient  = 1 << 53 // it is or holds a function, or an array with marks or absent items
	untidy     = unsorted | oddNumber | transient
	markShift  = 50
	lengthMask = 1<<markShift - 1

	nullBits   = uint64(KindNull) << kindShift
	boolBits   = uint64(KindBool) << kindShift
	stringBits = uint64(KindString) << kindShift
	arrayBits  = uint64(KindArray) << kindShift
	objectBits = uint64(KindObject) << kindShift
)

// Null returns JSON's null.
func Null() Value { return Value{bits: nullBits} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{bits: boolBits | 1}
	}
	return Value{bits: boolBits}
}

// String returns a string. As in encoding/json, each byte that is not UTF-8 becomes U+FFFD.
func String(s string) Value {
	if !isShortASCII(s) && !utf8.ValidString(s) {
		s = string([]rune(s))
	}
	return validString(s)
}

// isShortASCII settles most names and codes with two loads, which may overlap.
func isShortASCII(s string) bool {
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	switch n := len(b); {
	case n > 16 || n < 4:
		return false
	case n >= 8:
		return (binary.NativeEndian.Uint64(b)|binary.NativeEndian.Uint64(b[n-8:]))&0x8080808080808080 == 0
	default:
		return (binary.NativeEndian.Uint32(b)|binary.NativeEndian.Uint32(b[n-4:]))&0x80808080 == 0
	}
}

func validString(s string) Value {
	return Value{ptr: unsafe.Pointer(unsafe.StringData(s)), bits: stringBits | uint64(len(s))}
}

// Kind returns the value's JSON type.
func (v Value) Kind() Kind {
	if v.isNumber() {
		return KindNumber
	}
	return Kind(v.bits >> kindShift)
}

// Exists reports whether the value is not absent. Null exists.
func (v Value) Exists() bool { return v.ptr != nil || v.bits != 0 }

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v.ptr == nil && v.bits == nullBits }

// OrNull returns null in place of an absent value.
func (v Value) OrNull() Value {
	if v.Exists() {
		return v
	}
	return Null()
}

// Bool returns the value if it is a boolean.
func (v Value) Bool() (b, ok bool) {
	ok = v.ptr == nil && v.bits&^1 == boolBits
	return ok && v.bits&1 == 1, ok
}

// Text returns the value if it is a string. [Value.String] gives the JSON of any value.
func (v Value) Text() (string, bool) {
	if v.Kind() != KindString {
		return "", false
	}
	return v.text(), true
}

func (v Value) text() string { return unsafe.String((*byte)(v.ptr), v.length()) }

func (v Value) length() int { return int(v.bits & lengthMask) }

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// EscapePointer returns a member's name as one step of a JSON Pointer.
func EscapePointer(name string) string { return pointerEscapes.Replace(name) }
