package library

import (
	"cmp"
	"context"
	"slices"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// eachLeaf visits v, or what is no array inside it and its nested arrays.
func eachLeaf(v value.Value, visit func(value.Value)) error {
	if v.Kind() == value.KindArray {
		if err := query.Check(v); err != nil {
			return err
		}
	}
	var walk func(value.Value)
	walk = func(v value.Value) {
		if v.Kind() != value.KindArray {
			visit(v)
		}
		for _, item := range v.Items() {
			walk(item)
		}
	}
	walk(v)
	return nil
}

// Keys is `$keys`.
func Keys(_ context.Context, v value.Value) (value.Value, error) {
	all, err := v, error(nil)
	if v.Kind() != value.KindObject {
		all, err = merged(v)
	}
	names := value.NewArrayBuilder(all.Len())
	for name := range jsonata.Ordered(all).Members() {
		names.Add(value.String(name))
	}
	return jsonata.Sequence(names.Value()), err
}

// Merge is `$merge`.
func Merge(_ context.Context, objects value.Value) (value.Value, error) {
	if !objects.Exists() {
		return objects, nil
	}
	return merged(objects)
}

func merged(objects value.Value) (value.Value, error) {
	var all value.ObjectBuilder
	err := eachLeaf(objects, func(object value.Value) {
		for name, member := range object.Members() {
			all.Set(name, member)
		}
	})
	return all.Value(), err
}

// Lookup is `$lookup`.
func Lookup(_ context.Context, v, key value.Value) (value.Value, error) {
	name := sought(key)
	if _, err := jsonata.Owning(v, name); err != nil || v.Kind() != value.KindArray {
		return v.Member(name), err
	}
	var found value.ArrayBuilder
	err := eachLeaf(v, func(object value.Value) {
		member := object.Member(name)
		for i := 0; member.Exists() && i < query.Width(member); i++ {
			found.Place(query.Unpack(member, i))
		}
	})
	return jsonata.Sequence(found.Value()), err
}

// Spread is `$spread`.
func Spread(_ context.Context, v value.Value) (value.Value, error) {
	if v.Kind() != value.KindArray && v.Kind() != value.KindObject {
		return v, jsonata.CheckOpaque(v)
	}
	var (
		parts  value.ArrayBuilder
		opaque error
	)
	err := eachLeaf(v, func(leaf value.Value) {
		if leaf.Kind() != value.KindObject {
			parts.Add(leaf)
			opaque = cmp.Or(opaque, jsonata.CheckOpaque(leaf))
		}
		for name, member := range jsonata.Ordered(leaf).Members() {
			parts.Add(value.Object(value.Member{Name: name, Value: member}))
		}
	})
	if err = cmp.Or(err, opaque); v.Kind() == value.KindArray && slices.ContainsFunc(v.AppendChildren(nil), value.Value.Exists) {
		return parts.Value(), err
	}
	return jsonata.Sequence(parts.Value()), err
}

// Clone is `$clone`: what reading the value's `$string` back would give.
func Clone(_ context.Context, v value.Value) (value.Value, error) {
	return jsonata.Clone(v)
}
