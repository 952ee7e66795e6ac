package aslfunc

import (
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// StringToJSON parses JSON. A blank text is null.
func StringToJSON(v value.Value) (value.Value, error) {
	args := Arguments{Of: "StringToJson"}
	text := args.text(1, v)
	if strings.TrimSpace(text) == "" {
		return value.Null(), args.Err
	}
	parsed, err := value.Parse(text)
	if err != nil {
		return value.Value{}, fault.Wrap(err, IntrinsicFailure, "", "the argument of States.StringToJson is not JSON")
	}
	return parsed, nil
}

// JSONToString writes compact JSON, with members in their order.
func JSONToString(v value.Value) (string, error) {
	if err := query.Check(v); err != nil {
		return "", err
	}
	return v.String(), nil
}

// JSONMerge puts the members of over into a copy of base.
func JSONMerge(base, over, deep value.Value) (value.Value, error) {
	args := Arguments{Of: "JsonMerge"}
	isDeep, isBool := deep.Bool()
	args.Want(base.Kind() == value.KindObject, 1, "an object", base)
	args.Want(over.Kind() == value.KindObject, 2, "an object", over)
	if args.Want(isBool, 3, "a boolean", deep); args.Err == nil && isDeep {
		args.Err = query.Check(over)
	}
	if args.Err != nil {
		return value.Value{}, args.Err
	}
	return merge(base, over, isDeep), nil
}

func merge(base, over value.Value, deep bool) value.Value {
	var merged value.ObjectBuilder
	for name, member := range base.Members() {
		merged.Set(name, member)
	}
	for name, member := range over.Members() {
		if deep && member.Kind() == value.KindObject {
			member = merge(base.Member(name), member, deep)
		}
		merged.Set(name, member)
	}
	return merged.Value()
}
