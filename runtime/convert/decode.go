package convert

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/jarengen/jarengen/runtime/value"
)

// Decoder replaces *x by v. Its error is for [Mismatch].
type Decoder[T any] = func(v value.Value, x *T) error

// ToBool decodes a boolean.
func ToBool[T ~bool](v value.Value, x *T) error {
	b, ok := v.Bool()
	if !ok {
		return expected("a boolean", v)
	}
	*x = T(b)
	return nil
}

// ToInt decodes a signed integer.
func ToInt[T Integer](v value.Value, x *T) error {
	i, ok := v.Int()
	if !ok || int64(T(i)) != i {
		return expectedInteger[T](v)
	}
	*x = T(i)
	return nil
}

// ToUint decodes an unsigned integer.
func ToUint[T Unsigned](v value.Value, x *T) error {
	u, ok := v.Uint()
	if !ok || uint64(T(u)) != u {
		return expectedInteger[T](v)
	}
	*x = T(u)
	return nil
}

func expectedInteger[T Integer | Unsigned](v value.Value) error {
	return expected(fmt.Sprintf("an integer that fits %T", T(0)), v)
}

// ToFloat64 decodes the nearest float64.
func ToFloat64[T ~float64](v value.Value, x *T) error {
	f, ok := v.Float()
	if !ok {
		return expected("a number", v)
	}
	*x = T(f)
	return nil
}

// ToFloat32 decodes the nearest float32.
func ToFloat32[T ~float32](v value.Value, x *T) error {
	f, ok := v.Float()
	if ok && float64(float32(f)) != f && !math.IsNaN(f) {
		// Rounding the decimal once, not twice, is what undoes Decimal.
		var text [32]byte
		var err error
		f, err = strconv.ParseFloat(string(v.Append(text[:0])), 32)
		ok = err == nil
	}
	if !ok {
		return expected("a number that fits float32", v)
	}
	*x = T(f)
	return nil
}

// ToString decodes a string.
func ToString[T ~string](v value.Value, x *T) error {
	s, ok := v.Text()
	if !ok {
		return expected("a string", v)
	}
	*x = T(s)
	return nil
}

// ToBytes decodes base64 text.
func ToBytes[S ~[]E, E ~uint8](v value.Value, x *S) error {
	if v.IsNull() {
		*x = nil
		return nil
	}
	text, ok := v.Text()
	if !ok {
		return expected("base64 text", v)
	}
	data, err := base64.StdEncoding.DecodeString(text)
	*x = retype[E](data)
	return err
}

// ToNumber decodes a json.Number.
func ToNumber(v value.Value, x *json.Number) error {
	if f, ok := v.Float(); !ok || math.IsNaN(f) || math.IsInf(f, 0) {
		return expected("a finite number", v)
	}
	*x = json.Number(v.String())
	return nil
}

// ToQuotedNumber decodes a json.Number that has the `,string` option.
func ToQuotedNumber(v value.Value, x *json.Number) error {
	text, _ := v.Text()
	if _, ok := parseNumber(text); !ok {
		return expected("a string that holds a number", v)
	}
	*x = json.Number(text)
	return nil
}

var errNotQuoted = errors.New("the string does not hold JSON, as the `,string` option requires")

// ToQuoted decodes a field that has the `,string` option.
func ToQuoted[T any](v value.Value, x *T, decode Decoder[T]) error {
	text, ok := v.Text()
	if !ok {
		return expected("a string", v)
	}
	inner, err := value.Parse(text)
	if err != nil {
		return errNotQuoted
	}
	return decode(inner, x)
}

// ToValue decodes a value.Value.
func ToValue(v value.Value, x *value.Value) error {
	if !v.Exists() {
		return errMissing
	}
	*x = v
	return nil
}

// ToText decodes with UnmarshalText.
func ToText[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](v value.Value, x *T) error {
	text, ok := v.Text()
	if !ok {
		return expected("a string", v)
	}
	*x = *new(T)
	return P(x).UnmarshalText([]byte(text))
}

// ToJSON decodes with UnmarshalJSON.
func ToJSON[T any, P interface {
	*T
	json.Unmarshaler
}](v value.Value, x *T) error {
	return unmarshal(v, x, P(x).UnmarshalJSON)
}

// ToReflected decodes a type that can only marshal itself, as encoding/json does.
func ToReflected[T any](v value.Value, x *T) error {
	return unmarshal(v, x, func(text []byte) error { return json.Unmarshal(text, x) })
}

func unmarshal[T any](v value.Value, x *T, read func([]byte) error) error {
	if !v.Exists() {
		return errMissing
	}
	text, err := v.MarshalJSON()
	if err != nil {
		return err
	}
	*x = *new(T)
	return read(text)
}
