package library

import (
	"context"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// visitor calls a function for the children of a container. As far as the function has parameters,
// it is offered the child, its index or name, and the container.
type visitor struct {
	function  *jsonata.Function
	container value.Value
	args      []value.Value
}

func newVisitor(container, function value.Value) visitor {
	v := visitor{function: jsonata.FunctionOf(function), container: jsonata.Ordered(container)}
	if v.function != nil {
		v.args = []value.Value{2: container}[:min(max(v.function.Arity, 1), 3)]
	}
	return v
}

// visit gives true if there is no function.
func (v *visitor) visit(ctx context.Context, i int) (value.Value, error) {
	switch {
	case v.function == nil:
		return value.Bool(true), nil
	case len(v.args) > 1 && v.container.Kind() == value.KindObject:
		v.args[1] = value.String(v.container.Name(i))
	case len(v.args) > 1:
		v.args[1] = value.Int(int64(i))
	}
	v.args[0] = v.container.Child(i)
	return v.function.Call(ctx, v.args...)
}

// holds returns the truth of a visit.
func (v *visitor) holds(ctx context.Context, i int) (bool, error) {
	result, err := v.visit(ctx, i)
	if err != nil {
		return false, err
	}
	return jsonata.Truth(result)
}

// Map is `$map`.
func Map(ctx context.Context, array, function value.Value) (value.Value, error) {
	if !array.Exists() {
		return array, nil
	}
	return Each(ctx, array, function)
}

// Each is `$each`.
func Each(ctx context.Context, container, function value.Value) (value.Value, error) {
	var results jsonata.BoundedArray
	children := newVisitor(container, function)
	for i := range container.Len() {
		result, err := children.visit(ctx, i)
		if err == nil {
			err = results.Add(result)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
	return results.Sequence(), nil
}

// Filter is `$filter`.
func Filter(ctx context.Context, array, function value.Value) (value.Value, error) {
	if !array.Exists() {
		return array, nil
	}
	var kept value.ArrayBuilder
	items := newVisitor(array, function)
	for i := range array.Len() {
		keep, err := items.holds(ctx, i)
		if err != nil {
			return value.Value{}, err
		}
		if keep {
			kept.Place(array.Child(i))
		}
	}
	return jsonata.Sequence(kept.Value()), nil
}

// Sift is `$sift`.
func Sift(ctx context.Context, object, function value.Value) (value.Value, error) {
	if object.Len() > 0 && !function.Exists() {
		return value.Value{}, jsonata.Errorf("T0410", "$sift needs a function")
	}
	var kept value.ObjectBuilder
	members := newVisitor(object, function)
	for i := range object.Len() {
		keep, err := members.holds(ctx, i)
		if err != nil {
			return value.Value{}, err
		}
		if keep {
			kept.Set(members.container.Name(i), members.container.Child(i))
		}
	}
	if result := kept.Value(); result.Len() > 0 {
		return result, nil
	}
	return value.Value{}, nil
}

// Single is `$single`.
func Single(ctx context.Context, array, function value.Value) (value.Value, error) {
	found := -1
	items := newVisitor(array, function)
	for i := range array.Len() {
		switch fits, err := items.holds(ctx, i); {
		case err != nil:
			return value.Value{}, err
		case !fits:
		case found >= 0:
			return value.Value{}, jsonata.Errorf("D3138", "$single found more than one item: %d and %d", found, i)
		default:
			found = i
		}
	}
	if found < 0 && array.Exists() {
		return value.Value{}, jsonata.Errorf("D3139", "$single found no item")
	}
	return array.Child(found), nil
}

// Reduce is `$reduce`.
func Reduce(ctx context.Context, array, function, initial value.Value) (value.Value, error) {
	if !array.Exists() {
		return array, nil
	}
	combine := jsonata.FunctionOf(function)
	if combine == nil || combine.Arity < 2 {
		return value.Value{}, jsonata.Errorf("D3050", "the function of $reduce needs at least two parameters")
	}
	result, first := initial, 0
	if !initial.Exists() {
		result, first = array.Child(0), 1
	}
	args := []value.Value{3: array}
	for i := first; i < array.Len(); i++ {
		args[0], args[1], args[2] = result, array.Child(i), value.Int(int64(i))
		var err error
		if result, err = combine.Call(ctx, args[:min(combine.Arity, len(args))]...); err != nil {
			return value.Value{}, err
		}
	}
	return result, nil
}
