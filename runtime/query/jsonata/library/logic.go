package library

import (
	"cmp"
	"context"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// Boolean is `$boolean`.
func Boolean(_ context.Context, v value.Value) (value.Value, error) {
	for query.ArrayLen(v) == 1 {
		v = v.Child(0)
	}
	if !v.Exists() {
		return v, nil
	}
	truth, err := jsonata.Truth(v)
	return value.Bool(truth), err
}

// Not is `$not`.
func Not(_ context.Context, v value.Value) (value.Value, error) {
	if !v.Exists() {
		return v, nil
	}
	truth, err := jsonata.Truth(v)
	return value.Bool(!truth), err
}

// Exists is `$exists`.
func Exists(_ context.Context, v value.Value) (value.Value, error) {
	return value.Bool(v.Exists()), nil
}

var typeNames = [...]string{
	value.KindNull: "null", value.KindBool: "boolean", value.KindNumber: "number", value.KindString: "string",
	value.KindArray: "array", value.KindObject: "object", value.KindFunction: "function",
}

// Type is `$type`.
func Type(_ context.Context, v value.Value) (value.Value, error) {
	if !v.Exists() {
		return v, nil
	}
	if jsonata.IsNaN(v) {
		return value.String(typeNames[value.KindObject]), nil
	}
	return value.String(typeNames[v.Kind()]), jsonata.CheckRange(v)
}

// Error is `$error`.
func Error(_ context.Context, message value.Value) (value.Value, error) {
	text, _ := message.Text()
	return value.Value{}, jsonata.Errorf("D3137", "%s", cmp.Or(text, "$error was called"))
}

// Assert is `$assert`.
func Assert(_ context.Context, condition, message value.Value) (value.Value, error) {
	if holds, _ := condition.Bool(); holds {
		return value.Value{}, nil
	}
	text, _ := message.Text()
	return value.Value{}, jsonata.Errorf("D3141", "%s", cmp.Or(text, "the condition of $assert does not hold"))
}
