package jsonata

import (
	"cmp"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Between the steps of a path, undefined is no item, an array is its items, and any other value is one item.

func width(items value.Value) int {
	if !items.Exists() {
		return 0
	}
	return query.Width(items)
}

func isArray(v value.Value) bool { return v.Kind() == value.KindArray }

// Items returns the items that a step passes on when v is its only result.
func Items(v value.Value) value.Value {
	if v.Marks()&constructed != 0 {
		return Sequence(value.Array(v))
	}
	return v
}

// Last is like [Items] for the last step of a path, which leaves an array of the data whole.
func Last(v value.Value) value.Value {
	if IsSequence(v) {
		return Collapse(Sequence(v))
	}
	return v
}

// Constructed marks the array of a constructor that begins or ends a path.
func Constructed(array value.Value) value.Value { return array.Marked(constructed) }

// Wrapped returns the context item of a constructor that begins a path: the path's items, as an array.
func Wrapped(focus value.Value) value.Value {
	if isArray(focus) {
		return focus
	}
	return Sequence(value.Sparse([]value.Value{focus}))
}

// Leading returns the items of a constructor that begins a path. Predicates may have left no array.
func Leading(v value.Value) value.Value {
	if isArray(v) {
		return v
	}
	var characters value.ArrayBuilder
	text, _ := v.Text()
	for _, character := range text {
		characters.Add(value.String(string(character)))
	}
	return Sequence(characters.Value())
}

// IsEmpty reports whether v is an array or a string with nothing in it.
func IsEmpty(v value.Value) bool { return isArray(v) && v.Len() == 0 || query.IsText(v, "") }

// Keep is `[]` on anything but a path: it ends an expression without collapsing a sequence of one.
func Keep(v value.Value) value.Value {
	if IsSequence(v) {
		return Collapse(v.Marked(sequence | kept))
	}
	return v
}

// KeepPath is `[]` on a path.
func KeepPath(items value.Value) value.Value {
	if !isArray(items) || items.Marks() == constructed {
		items = Sequence(value.Array(items))
	}
	return Keep(items)
}

// results gathers those of one step.
type results struct {
	count int
	first value.Value
	items value.ArrayBuilder
}

func (r *results) add(v value.Value) {
	if !v.Exists() {
		return
	}
	switch r.count++; r.count {
	case 1:
		r.first = v
		return
	case 2:
		r.flatten(r.first)
	}
	r.flatten(v)
}

func (r *results) flatten(v value.Value) {
	if !isArray(v) || v.Marks()&constructed != 0 {
		r.items.Add(v)
		return
	}
	for i := range v.Len() {
		r.items.Place(v.Child(i))
	}
}

// value returns what is to go through [Items] or [Last].
func (r *results) value() value.Value {
	if r.count <= 1 {
		return r.first
	}
	return Sequence(r.items.Value())
}

// Field is a step that is a name, but not the last.
func Field(items value.Value, name string) value.Value { return Items(field(items, name)) }

// LastField is a name that ends a path.
func LastField(items value.Value, name string) value.Value {
	if member := items.Member(name); member.Exists() && member.Marks() == 0 {
		return member
	}
	return Last(field(items, name))
}

// KeptField is a name that ends a path which has `[]`.
func KeptField(items value.Value, name string) value.Value { return KeepPath(field(items, name)) }

func field(items value.Value, name string) value.Value {
	if !isArray(items) {
		return items.Member(name)
	}
	var found results
	for i := range items.Len() {
		found.add(Lookup(items.Child(i), name))
	}
	return found.value()
}

// Lookup is a name for one context item. It looks into the arrays of an array.
func Lookup(item value.Value, name string) value.Value {
	if !isArray(item) {
		return item.Member(name)
	}
	var found value.ArrayBuilder
	leaves(item, func(leaf value.Value) {
		member := leaf.Member(name)
		for i := range width(member) {
			found.Place(query.Unpack(member, i))
		}
	})
	return Collapse(Sequence(found.Value()))
}

// leaves visits v, or if it is an array, whatever else is in it and in its arrays.
func leaves(v value.Value, visit func(value.Value)) {
	if !isArray(v) {
		visit(v)
		return
	}
	for i := range v.Len() {
		leaves(v.Child(i), visit)
	}
}

// Wildcard is `*`. Once a member is an array, the result is no sequence.
func Wildcard(item value.Value) (value.Value, error) {
	var found value.ArrayBuilder
	plain := false
	item = Ordered(item)
	for i := range item.Len() {
		plain = plain || isArray(item.Child(i))
		leaves(item.Child(i), found.Place)
	}
	for _, mark := range [...]value.Marks{sequence, kept} {
		if item.Marks()&mark != 0 { // which npm's keeps as a member of the array
			found.Add(value.Bool(true))
		}
	}
	if plain {
		return found.Value(), nil
	}
	return Sequence(found.Value()), CheckOpaque(item)
}

// Descendants is `**`.
func Descendants(item value.Value) (value.Value, error) {
	if !item.Exists() {
		return item, nil
	}
	var (
		found value.ArrayBuilder
		visit func(value.Value)
		err   error
	)
	visit = func(v value.Value) {
		found.Place(v)
		err = cmp.Or(err, CheckOpaque(v))
		v = Ordered(v)
		for i := 0; i < v.Len() && found.Len() <= query.MaxItems; i++ {
			leaves(v.Child(i), visit)
		}
	}
	leaves(item, visit)
	err = cmp.Or(err, query.CheckSize(found.Len(), 0))
	return Collapse(Sequence(found.Value())), err
}

// Index is a predicate that is a number as it is written.
func Index(items value.Value, index float64) value.Value {
	var item value.Value
	if i := position(index, width(items)); i >= 0 && i < float64(width(items)) {
		item = query.Unpack(items, int(i))
	}
	if isArray(item) {
		return item
	}
	return Sequence(value.Array(item))
}

// position rounds an index down, and counts a negative one from the end.
func position(index float64, length int) float64 {
	if index = math.Floor(index); index < 0 {
		return index + float64(length)
	}
	return index
}
