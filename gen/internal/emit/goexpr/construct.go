package goexpr

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// constants returns the items' values, absent for no item, if all are known.
func constants(items []item) ([]value.Value, bool) {
	values := make([]value.Value, len(items))
	for i, it := range items {
		switch {
		case it.when == yes && it.isConstant():
			values[i] = it.constant
		case it.when != no:
			return nil, false
		}
	}
	return values, true
}

// boxedArguments returns the items as value.Values, each on a line of its own if they are many.
func (b *builder) boxedArguments(items []item) *code {
	const maxOnLine = 3
	codes := make([]*code, len(items))
	for i, it := range items {
		codes[i] = b.value(it)
	}
	if len(codes) <= maxOnLine {
		return commas(codes...)
	}
	return primary("\n"+strings.Repeat("%s,\n", len(codes)), codes...)
}

func (b *builder) array(parts []expr.Expr) item {
	if slices.ContainsFunc(parts, isMany) {
		g := b.gather(func(out sink) {
			for _, part := range parts {
				b.produce(part, out)
			}
		})
		array, spend := b.declareAhead(g.ahead, "array", valueName("ArrayBuilder")), b.budget(g.ahead)
		b.complete(g, func(it item) { b.update(array, "%s", array.method("Add", spend(layout{}, it))) })
		return container(value.KindArray, b.define("array", array.method("Value")))
	}
	items := make([]item, len(parts))
	for i, part := range parts {
		items[i] = b.item(part)
	}
	if values, ok := constants(items); ok {
		return b.constant(value.Array(values...))
	}
	return container(value.KindArray, call(valueName("Array"), b.boxedArguments(items)))
}

func (b *builder) object(e *expr.Object) item {
	names, items := make([]string, len(e.Members)), make([]item, len(e.Members))
	for i, member := range e.Members {
		names[i], items[i] = member.Name, b.one(member.Value, query.WrongType)
	}
	return b.objectOf(names, items)
}

func (b *builder) objectOf(names []string, items []item) item {
	if values, ok := constants(items); ok {
		return b.constant(value.NewShape(names...).Of(values...))
	}
	shape := lazy(func() *jen.Statement { return b.file.Shape(names) })
	return container(value.KindObject, shape.method("Of", b.boxedArguments(items)))
}

func (b *builder) computedObject(e *expr.Map) item {
	object := b.declare("object", valueName("ObjectBuilder"))
	for _, pair := range e.Pairs {
		name := b.required(b.one(pair.Key, query.BadName), expectation{value.KindString, query.BadName, pair.Key})
		b.update(object, "%s", object.method("Set", name.code, b.value(b.one(pair.Value, query.WrongType))))
	}
	return container(value.KindObject, b.define("object", object.method("Value")))
}
