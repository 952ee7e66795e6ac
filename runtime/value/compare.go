package value

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// Equal reports whether two values are the same JSON. The order of members does not matter,
// numbers compare exactly, NaN equals nothing, and an absent value equals only another.
func Equal(a, b Value) bool { return equal(a, b, false) }

// Same is like [Equal], but NaN is the same as itself. It is the relation of grouping keys.
func Same(a, b Value) bool { return equal(a, b, true) }

// Identical reports in constant time whether a and b are copies of one Value. Equal values may not be.
func Identical(a, b Value) bool { return a.ptr == b.ptr && a.bits == b.bits }

func equal(a, b Value, reflexive bool) bool {
	kind := a.Kind()
	if kind != b.Kind() {
		return false
	}
	switch kind {
	case KindNumber:
		return compareNumbers(a, b) == 0 && (reflexive || !a.isNaN())
	case KindString:
		return a.text() == b.text()
	case KindArray, KindObject:
		return a.length() == b.length() && equalChildren(a, b, reflexive)
	default:
		return Identical(a, b)
	}
}

func equalChildren(a, b Value, reflexive bool) bool {
	if a.ptr == b.ptr && (reflexive || a.bits&oddNumber == 0) {
		return true
	}
	if a.shape() == b.shape() {
		return slices.EqualFunc(a.children(), b.children(), func(x, y Value) bool { return equal(x, y, reflexive) })
	}
	for name, member := range a.Members() {
		if !equal(member, b.Member(name), reflexive) {
			return false
		}
	}
	return true
}

func (v Value) isNaN() bool { return v.tag() == floatTag && math.IsNaN(v.float()) }

// Compare orders two numbers exactly, or two strings by code point. For any other pair ok is
// false. So it is when a number is NaN; order then puts NaN first and level with itself.
func Compare(a, b Value) (order int, ok bool) {
	switch {
	case a.isNumber() && b.isNumber():
		return compareNumbers(a, b), !a.isNaN() && !b.isNaN()
	case a.Kind() == KindString && b.Kind() == KindString:
		return strings.Compare(a.text(), b.text()), true
	}
	return 0, false
}

// Hash returns a hash that is equal for values that are the [Same].
func (v Value) Hash(seed maphash.Seed) uint64 {
	switch v.Kind() {
	case KindNumber:
		if v.isNaN() {
			return 0
		}
		if i, ok := v.Int(); ok {
			return maphash.Comparable(seed, i)
		}
		if u, ok := v.Uint(); ok {
			return maphash.Comparable(seed, u)
		}
		return maphash.Comparable(seed, v.bits)
	case KindString:
		return maphash.String(seed, v.text())
	case KindArray:
		hash := arrayBits
		for _, item := range v.children() {
			hash = maphash.Comparable(seed, [2]uint64{hash, item.Hash(seed)})
		}
		return hash
	case KindObject:
		hash := objectBits
		for name, member := range v.Members() { // a sum, because order does not matter
			hash += maphash.Comparable(seed, [2]uint64{maphash.String(seed, name), member.Hash(seed)})
		}
		return hash
	default:
		return maphash.Comparable(seed, v.bits)
	}
}
