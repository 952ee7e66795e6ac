package convert

import (
	"fmt"

	"github.com/jarengen/jarengen/runtime/value"
)

// Reader keeps the first failure in decoding the fields of one struct.
type Reader struct {
	shape *value.Shape
	err   error
}

// Read begins to decode v into a struct whose fields have the shape's names.
func Read(v value.Value, shape *value.Shape) Reader {
	if v.Kind() != value.KindObject {
		return Reader{shape, expected("an object", v)}
	}
	return Reader{shape: shape}
}

// Check takes the outcome of decoding a field, by its position in the shape.
func (r *Reader) Check(field int, err error) {
	if err != nil {
		r.fail(field, err)
	}
}

func (r *Reader) fail(field int, err error) {
	if r.err == nil {
		r.err = within(memberStep(r.shape.Name(field)), err)
	}
}

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// ToPointer decodes null as nil, and anything else into a new T.
func ToPointer[P ~*T, T any](v value.Value, x *P, decode Decoder[T]) error {
	if v.IsNull() {
		*x = nil
		return nil
	}
	*x = new(T)
	return decode(v, *x)
}

// ToSlice decodes null as nil, and an array into a new slice.
func ToSlice[S ~[]T, T any](v value.Value, x *S, decode Decoder[T]) error {
	switch v.Kind() {
	case value.KindNull:
		*x = nil
		return nil
	case value.KindArray:
		*x = make(S, v.Len())
	}
	return ToArray(v, *x, decode)
}

// ToArray decodes an array of exactly len(items) items.
func ToArray[T any](v value.Value, items []T, decode Decoder[T]) error {
	switch {
	case v.Kind() != value.KindArray:
		return expected("an array", v)
	case v.Len() != len(items):
		return fmt.Errorf("expected an array of length %d, found one of length %d", len(items), v.Len())
	}
	for i := range items {
		if err := decode(v.Child(i), &items[i]); err != nil {
			return within(indexStep(i), err)
		}
	}
	return nil
}

// ToMap decodes null as nil, and an object into a new map. Its keys are decoded from strings.
func ToMap[M ~map[K]T, K comparable, T any](v value.Value, x *M, decodeKey Decoder[K], decode Decoder[T]) error {
	if v.IsNull() {
		*x = nil
		return nil
	}
	if v.Kind() != value.KindObject {
		return expected("an object", v)
	}
	*x = make(M, v.Len())
	var key K
	var item T
	for name, member := range v.Members() {
		if err := decodeKey(value.String(name), &key); err != nil {
			return within(memberStep(name), fmt.Errorf("the key: %w", err))
		}
		if err := decode(member, &item); err != nil {
			return within(memberStep(name), err)
		}
		(*x)[key] = item
	}
	return nil
}

// ToIntKey decodes a map's signed key.
func ToIntKey[T Integer](v value.Value, x *T) error {
	name, _ := v.Text()
	if number, _ := parseNumber(name); ToInt(number, x) != nil || IntKey(*x) != name {
		return fmt.Errorf("expected the digits of an integer that fits %T", *x)
	}
	return nil
}

// ToUintKey decodes a map's unsigned key.
func ToUintKey[T Unsigned](v value.Value, x *T) error {
	name, _ := v.Text()
	if number, _ := parseNumber(name); ToUint(number, x) != nil || UintKey(*x) != name {
		return fmt.Errorf("expected the digits of an integer that fits %T", *x)
	}
	return nil
}
