package jsonata

import (
	"context"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// tuple is an item of a path with what `@`, `#` and `%` have bound on the way to it.
// Like a function it travels as an opaque value, but it never leaves its path.
type tuple struct {
	focus    value.Value
	bindings *binding
}

type binding struct {
	name    string
	value   value.Value
	earlier *binding
}

func tupleOf(v value.Value) (tuple, bool) {
	if t, ok := v.Function().(*tuple); ok {
		return *t, true
	}
	return tuple{focus: v}, false
}

func (t tuple) with(name string, v value.Value) tuple {
	if name != "" {
		t.bindings = &binding{name, v, t.bindings}
	}
	return t
}

func (t tuple) withAll(b *binding) tuple {
	if b == nil {
		return t
	}
	return t.withAll(b.earlier).with(b.name, b.value)
}

// Focus returns a tuple's item. Anything else is its own item.
func Focus(v value.Value) value.Value {
	t, _ := tupleOf(v)
	return t.focus
}

// Bound returns what a tuple has under a name.
func Bound(v value.Value, name string) value.Value {
	t, _ := tupleOf(v)
	for b := t.bindings; b != nil; b = b.earlier {
		if b.name == name {
			return b.value
		}
	}
	return value.Value{}
}

// Foci returns the items of tuples.
func Foci(tuples value.Value) value.Value {
	items := value.NewArrayBuilder(width(tuples))
	for i := range width(tuples) {
		items.Place(Focus(query.Unpack(tuples, i)))
	}
	return Sequence(items.Value())
}

// Numbered binds a name to the position of each item or tuple.
func Numbered(items value.Value, name string) value.Value {
	tuples := value.NewArrayBuilder(width(items))
	for i := range width(items) {
		t, _ := tupleOf(query.Unpack(items, i))
		tuples.Add(value.Function(new(t.with(name, value.Float(float64(i))))))
	}
	return Sequence(tuples.Value())
}

// Alone returns v as the only item of a path, be it an array or undefined.
func Alone(v value.Value) value.Value { return value.Function(&tuple{focus: v}) }

// Context returns the items of a context item, of which undefined is one.
func Context(focus value.Value) value.Value {
	if focus.Exists() {
		return focus
	}
	return Alone(focus)
}

// Binder evaluates a step for each item or tuple, and makes tuples of the results.
type Binder struct {
	cursor
	item, index, parent string
	tuples              BoundedArray
}

// Bind begins a step that binds names, unless they are empty: to each result in place of moving on to it,
// to its position, and to the item that it came from.
func Bind(ctx context.Context, items value.Value, item, index, parent string) Binder {
	return Binder{cursor: over(ctx, items, width(items)), item: item, index: index, parent: parent}
}

// Put takes the step's result for the item.
func (b *Binder) Put(v value.Value) error {
	from, _ := tupleOf(b.Item())
	for i := range width(v) {
		result, nested := tupleOf(query.Unpack(v, i))
		next := from.withAll(result.bindings)
		if nested || b.item == "" {
			next.focus = result.focus
		}
		if !nested {
			next = next.with(b.item, result.focus).with(b.index, value.Float(float64(i))).with(b.parent, from.focus)
		}
		if err := b.tuples.Add(value.Function(&next)); err != nil {
			return err
		}
	}
	return b.heed()
}

// Result returns the tuples.
func (b *Binder) Result() value.Value { return b.tuples.Sequence() }
