package typecheck

import (
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Types follow JSONata through members, predicates, sorts and variables. Anything else may give any value.

func (in *inference) block(e *expr.Block) sequence {
	for _, cell := range e.Cells {
		in.vars[cell] = optional(shape.AnyType)
	}
	last := nothing
	for _, step := range e.Steps {
		last = in.expr(step)
	}
	return last
}

func (in *inference) assign(e *expr.Assign) sequence {
	s := in.expr(e.Value)
	if _, isCell := in.vars[e.Var]; !isCell {
		in.vars[e.Var] = s
	}
	return s
}

func (in *inference) loop(e *expr.Loop) sequence {
	start := e.Start.Op.Func
	if !slices.Contains([]string{"Filter", "Sort", "Each"}, start) {
		return in.opaque(e)
	}
	items := orAny(stepItems(in.expr(e.Start.Args[0]).item))
	for _, turn := range slices.Concat(e.Passes...) {
		in.vars[turn.Item] = one(items)
		if s := in.expr(turn.Value); start == "Each" {
			items = orAny(stepItems(s.item))
		}
	}
	return someOf(items)
}

// pathCall returns the type of a call that is part of a JSONata path.
func (in *inference) pathCall(e *expr.Call) (s sequence, ok bool) {
	switch e.Op.Name {
	case "jsonata itself":
		return optional(in.expr(e.Args[0]).item), true
	case "jsonata index":
		return optional(orAny(stepItems(in.expr(e.Args[0]).item))), true
	case "jsonata field":
		return in.field(e), true
	}
	return s, false
}

func (in *inference) field(e *expr.Call) sequence {
	var name string
	if literal, ok := e.Args[1].(*expr.Literal); ok {
		name, _ = literal.Value.Text()
	}
	base := in.expr(e.Args[0]).item
	owner := stepItems(base)
	if owner.May(shape.Array) { // which the step would go into
		return optional(shape.AnyType)
	}
	member, _ := owner.Member(name)
	switch {
	case member.Form == shape.Never:
		// Only a Go type is sure to lack it for good: a document may well ask its own data for what is not there.
		if owner = owner.NonNull(); owner.Go != nil && in.report != nil {
			in.refuse(codeNoPath, e.Pointer, fmt.Sprintf("%s has no JSON member %q%s", owner.Describe(), name, hint(name, owner.Alternatives())))
		}
		return optional(shape.AnyType)
	case base.May(shape.Array):
		return someOf(stepItems(member))
	}
	return optional(member)
}

// stepItems returns the type of what a step visits: an array's items, or any other value itself.
func stepItems(t *shape.Type) *shape.Type {
	return shape.Join(t.Item(), t.Filter(func(t *shape.Type) bool { return t.Form != shape.Array }))
}

// someOf is the type of a collapsed sequence.
func someOf(item *shape.Type) sequence { return optional(shape.Join(item, shape.ArrayOf(item))) }
