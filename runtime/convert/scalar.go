package convert

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"

	"github.com/jarengen/jarengen/runtime/value"
)

// Bool encodes a boolean.
func Bool[T ~bool](x T) value.Value { return value.Bool(bool(x)) }

// Int encodes a signed integer.
func Int[T Integer](x T) value.Value { return value.Int(int64(x)) }

// Uint encodes an unsigned integer.
func Uint[T Unsigned](x T) value.Value { return value.Uint(uint64(x)) }

// Float64 encodes a float64.
func Float64[T ~float64](x T) value.Value { return value.Float(float64(x)) }

// Float32 encodes a float32 as its [Decimal].
func Float32[T ~float32](x T) value.Value { return value.Float(Decimal(x)) }

// Decimal returns the number that a float32 means: its shortest decimal, so 0.1 and not 0.10000000149.
func Decimal[T ~float32](x T) float64 {
	const maxExact = 1 << 24
	f := float64(x)
	if math.Abs(f) <= maxExact && f == math.Trunc(f) {
		return f
	}
	var text [24]byte
	f, _ = strconv.ParseFloat(string(strconv.AppendFloat(text[:0], f, 'g', -1, 32)), 64)
	return f
}

// String encodes a string.
func String[T ~string](x T) value.Value { return value.String(string(x)) }

// Bytes encodes a byte slice as base64 text.
func Bytes[S ~[]E, E ~uint8](x S) value.Value {
	if x == nil {
		return value.Null()
	}
	return value.String(base64.StdEncoding.EncodeToString(retype[byte](x)))
}

// retype converts between slices of byte and of a type defined as one.
func retype[To, From ~uint8](from []From) []To {
	if same, ok := any(from).([]To); ok {
		return same
	}
	to := make([]To, len(from))
	for i, b := range from {
		to[i] = To(b)
	}
	return to
}

// Quoted applies the `,string` option to a number or boolean.
// NaN and the infinities stay numbers, so that they are refused when stored.
func Quoted(v value.Value) value.Value {
	switch f, _ := v.Float(); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return v
	case f == 0 && math.Signbit(f):
		return value.String("-0")
	}
	return value.String(v.String())
}

// QuotedString encodes a string that has the `,string` option.
func QuotedString[T ~string](x T) value.Value {
	text, _ := json.Marshal(string(x)) // a string always has JSON
	return value.String(string(text))
}

// IntKey spells a map's signed key.
func IntKey[T Integer](key T) string { return strconv.FormatInt(int64(key), 10) }

// UintKey spells a map's unsigned key.
func UintKey[T Unsigned](key T) string { return strconv.FormatUint(uint64(key), 10) }
