package value

import (
	"iter"
	"slices"
)

// Member is a name and its value.
type Member struct {
	Name  string
	Value Value
}

// Object returns an object with the members that are not absent.
// A repeated name keeps its first place and takes its last value.
func Object(members ...Member) Value {
	b := ObjectBuilder{
		names: nameSet{names: make([]string, 0, len(members))},
		cells: make([]Value, 1, len(members)+1),
	}
	for _, member := range members {
		b.Set(member.Name, member.Value)
	}
	return b.Value()
}

// ObjectBuilder makes an object whose names are not known ahead. The zero builder is empty.
// A builder that is in use must not be copied.
type ObjectBuilder struct {
	names nameSet
	cells []Value
}

// Set adds a member, or replaces the value of an earlier one. An absent value changes nothing.
func (b *ObjectBuilder) Set(name string, v Value) {
	if !v.Exists() {
		return
	}
	if b.cells == nil {
		b.cells = make([]Value, 1, 5)
	}
	if i := b.names.add(String(name).text()) + 1; i < len(b.cells) {
		b.cells[i] = v
	} else {
		b.cells = append(b.cells, v)
	}
}

// Value returns the object and empties the builder.
func (b *ObjectBuilder) Value() Value {
	shape, cells := b.names.shape(), b.cells
	*b = ObjectBuilder{}
	if cells == nil {
		cells = make([]Value, 1)
	}
	return seal(cells, shape)
}

// Member returns an object's member, or an absent value.
func (v Value) Member(name string) Value {
	if v.Kind() != KindObject {
		return Value{}
	}
	if i := v.shape().find(name); i >= 0 {
		return v.child(i)
	}
	return Value{}
}

// Position returns the position of an object's member, or -1.
func (v Value) Position(name string) int {
	if v.Kind() != KindObject {
		return -1
	}
	return v.shape().find(name)
}

// WithChildren returns an object with the names of v and these values, by position, or else an
// array of them. Absent values are left out.
func (v Value) WithChildren(children []Value) Value {
	if v.Kind() == KindObject {
		return v.shape().Of(children...)
	}
	return Array(children...)
}

// Lookup reads one member of many objects. It remembers where the last one had it,
// since rows mostly share a shape. The zero Lookup is ready for use.
type Lookup struct {
	shape    *Shape
	position int
}

// Member is like [Value.Member]. The name must be the same at every call.
func (l *Lookup) Member(v Value, name string) Value {
	if v.Kind() != KindObject {
		return Value{}
	}
	if shape := v.shape(); shape != l.shape {
		l.shape, l.position = shape, shape.find(name)
	}
	if l.position < 0 {
		return Value{}
	}
	return v.child(l.position)
}

// Name returns the name of an object's member by position, or "".
func (v Value) Name(i int) string {
	if v.Kind() != KindObject || uint(i) >= uint(v.length()) {
		return ""
	}
	return v.shape().names[i]
}

// Members yields an object's members in order, and nothing for other values.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != KindObject {
			return
		}
		names := v.shape().names
		for i, member := range v.children() {
			if !yield(names[i], member) {
				return
			}
		}
	}
}

// With returns a copy of an object with one member set, or removed if member is absent.
// Any other value counts as an empty object.
func (v Value) With(name string, member Value) Value {
	if v.Member(name).Exists() {
		values := slices.Clone(v.children())
		values[v.shape().find(name)] = member
		return v.shape().Of(values...)
	}
	var b ObjectBuilder
	for name, old := range v.Members() {
		b.Set(name, old)
	}
	b.Set(name, member)
	return b.Value()
}
