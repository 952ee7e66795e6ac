package value

import (
	"cmp"
	"math"
	"strconv"
	"unsafe"
)

// maxExact is the end of the range in which float64 holds every integer.
const maxExact = 1 << 53

// A number's ptr says how to read its bits. The integer tags are used only beyond maxExact.
var numberTags [3]byte

const (
	floatTag = iota
	negativeTag
	positiveTag
)

func (v Value) tag() uintptr { return uintptr(v.ptr) - uintptr(unsafe.Pointer(&numberTags)) }

func (v Value) isNumber() bool { return v.tag() < uintptr(len(numberTags)) }

func (v Value) float() float64 { return math.Float64frombits(v.bits) }

// Float returns a number. NaN and the infinities can be computed with, but not stored.
func Float(f float64) Value {
	return Value{ptr: unsafe.Pointer(&numberTags[floatTag]), bits: math.Float64bits(f)}
}

// Int returns a number that keeps every digit of i.
func Int(i int64) Value {
	switch {
	case i < -maxExact:
		return Value{ptr: unsafe.Pointer(&numberTags[negativeTag]), bits: uint64(i)}
	case i > maxExact:
		return Value{ptr: unsafe.Pointer(&numberTags[positiveTag]), bits: uint64(i)}
	}
	return Float(float64(i))
}

// Uint returns a number that keeps every digit of u.
func Uint(u uint64) Value {
	if u > maxExact {
		return Value{ptr: unsafe.Pointer(&numberTags[positiveTag]), bits: u}
	}
	return Float(float64(u))
}

// Float returns the nearest float64 if the value is a number.
func (v Value) Float() (float64, bool) {
	switch v.tag() {
	case floatTag:
		return v.float(), true
	case negativeTag:
		return float64(int64(v.bits)), true
	case positiveTag:
		return float64(v.bits), true
	}
	return 0, false
}

// Int returns the value if it is an integer that int64 holds.
func (v Value) Int() (int64, bool) {
	switch v.tag() {
	case floatTag:
		if f := v.float(); f >= -(1<<63) && f < 1<<63 && float64(int64(f)) == f {
			return int64(f), true
		}
	case negativeTag:
		return int64(v.bits), true
	case positiveTag:
		if v.bits <= math.MaxInt64 {
			return int64(v.bits), true
		}
	}
	return 0, false
}

// Uint returns the value if it is an integer that uint64 holds.
func (v Value) Uint() (uint64, bool) {
	switch v.tag() {
	case floatTag:
		if f := v.float(); f >= 0 && f < 1<<64 && float64(uint64(f)) == f {
			return uint64(f), true
		}
	case positiveTag:
		return v.bits, true
	}
	return 0, false
}

// compareNumbers is exact. Like cmp.Compare, it puts NaN first and level with itself.
func compareNumbers(a, b Value) int {
	x, _ := a.Float()
	y, _ := b.Float()
	if order := cmp.Compare(x, y); order != 0 || a.tag() == floatTag && b.tag() == floatTag {
		return order
	}
	// Both are large integers that round to one float64.
	if x < 0 {
		i, _ := a.Int()
		j, _ := b.Int()
		return cmp.Compare(i, j)
	}
	i, aFits := a.Uint()
	j, bFits := b.Uint()
	switch {
	case !aFits:
		return 1
	case !bFits:
		return -1
	}
	return cmp.Compare(i, j)
}

// appendNumber writes a number as ECMAScript does, which is the form that RFC 8785 asks for.
func appendNumber(dst []byte, v Value) []byte {
	switch v.tag() {
	case negativeTag:
		return strconv.AppendInt(dst, int64(v.bits), 10)
	case positiveTag:
		return strconv.AppendUint(dst, v.bits, 10)
	}
	f := v.float()
	switch size := math.Abs(f); {
	case size <= maxExact && float64(int64(f)) == f:
		return strconv.AppendInt(dst, int64(f), 10)
	case size >= 1e-6 && size < 1e21, math.IsNaN(f):
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if n := len(dst); dst[n-4] == 'e' && dst[n-2] == '0' { // e-07 is spelt e-7
		return append(dst[:n-2], dst[n-1])
	}
	return dst
}

// parseNumber reads a number that is known to follow JSON's grammar.
func parseNumber(text string, integer bool) Value {
	if integer && text != "-0" {
		if i, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Int(i)
		}
		if u, err := strconv.ParseUint(text, 10, 64); err == nil {
			return Uint(u)
		}
	}
	f, _ := strconv.ParseFloat(text, 64) // out of range gives an infinity
	return Float(f)
}
