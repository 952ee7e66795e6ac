package goexpr

import (
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// layout is the Go type that items are kept in: a basic type, a value.Value, or a pointer
// to the application's own data.
type layout struct {
	form     form
	goType   *shape.Go
	known    value.Kind
	optional bool // absent or nil stands for no item
	built    bool
}

// layoutOf returns the best layout for all these items, given that they exist.
func layoutOf(items ...item) layout {
	var l layout
	for i, it := range items {
		it = unwrap(it)
		next := layout{form: it.form, goType: it.goType, known: it.kind()}
		if it.form == asNative {
			next.known = value.KindAbsent
		}
		if it.form == asObject {
			next.form = asValue
		}
		if i > 0 && (next.form != l.form || next.goType != l.goType) {
			next.form, next.goType = asValue, nil
		}
		if i > 0 && next.known != l.known {
			next.known = value.KindAbsent
		}
		next.built = l.built || it.built
		l = next
	}
	return l
}

// columnLayout is like layoutOf for an item that may not exist.
func columnLayout(it item) layout {
	l := layoutOf(it)
	if l.optional = !it.isCertain(); l.optional && l.form != asNative {
		l.form = asValue
	}
	return l
}

// direct reports whether a bound pointer is kept as it is, and not by its address.
func (l layout) direct() bool { return l.goType.Kind == shape.GoPointer && !l.optional }

func (b *builder) goType(l layout) *code {
	switch l.form {
	case asValue:
		return valueName("Value")
	case asNative:
		t := b.spell(l.goType.Type)
		if l.direct() {
			return t
		}
		return primary("*%s", t)
	default:
		return primary(basicTypes[l.form].String())
	}
}

func (b *builder) sliceType(l layout) *code { return primary("[]%s", b.goType(l)) }

// put returns the item in the layout.
func (b *builder) put(l layout, it item) *code {
	switch {
	case l.form == asValue:
		return b.value(it)
	case l.form != asNative:
		return unwrap(it).plain()
	case l.direct():
		return it.code
	case it.when == yes:
		return it.code.address()
	}
	pointer := b.declare("item", b.goType(l))
	b.onlyIf(it.when, func() { b.assign(pointer, it.code.address()) })
	return pointer
}

// get returns the item that c holds.
func (l layout) get(c *code) item {
	it := newItem(l.form, c)
	it.goType, it.known, it.built = l.goType, l.known, l.built
	switch {
	case l.form == asValue:
		it.mayLack = l.optional
	case l.form == asNative && !l.direct():
		it.code = unary("*", c)
		if l.optional {
			it.when = binary(c, "!=", null)
		}
	}
	return it
}
