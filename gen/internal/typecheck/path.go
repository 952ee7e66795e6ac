package typecheck

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

func (in *inference) path(e *expr.Path) sequence {
	current := in.expr(e.Base)
	for _, segment := range e.Segments {
		next := in.segment(current.item, segment)
		if next.none() && in.report != nil {
			if message := in.whyNothing(current.item, segment); message != "" {
				in.refuse(codeNoPath, e.Pointer, message)
				return optional(shape.AnyType) // so that nothing more is refused on its account
			}
		}
		current = sequence{item: next.item, empty: current.empty || next.empty}
	}
	return current
}

func (in *inference) segment(t *shape.Type, segment expr.Segment) sequence {
	bases := []*shape.Type{t}
	if segment.Descendant {
		bases = t.Containers()
	}
	selected := sequence{item: shape.NeverType, empty: !segment.Singular()}
	for _, selector := range segment.Selectors {
		found := one(shape.NeverType)
		for _, base := range bases {
			found = found.or(in.selection(base, selector))
		}
		if filter, ok := selector.(expr.Filter); ok {
			found.item = in.filter(found.item, filter)
		}
		selected = selected.or(found)
	}
	return selected
}

// selection returns what a selector may pick, before any filter's test.
func (in *inference) selection(t *shape.Type, selector expr.Selector) sequence {
	switch selector := selector.(type) {
	case expr.Name:
		return in.member(t, string(selector))
	case expr.Index:
		return optional(t.ItemAt(int64(selector)))
	case expr.Slice:
		return optional(t.Item())
	default:
		return optional(t.Child())
	}
}

func (in *inference) member(t *shape.Type, name string) sequence {
	if in.history.owns(t) {
		return in.history.entry(t, name)
	}
	member, optional := t.Member(name)
	return sequence{item: member, empty: optional}
}

func (in *inference) filter(candidates *shape.Type, filter expr.Filter) *shape.Type {
	faults := in.faults
	in.vars[filter.Item] = one(candidates)
	in.expr(filter.Test)
	if in.faults > faults {
		return shape.AnyType
	}
	return candidates
}

// whyNothing explains a segment that selects nothing of t. It returns "" when that is no mistake:
// there was nothing to select from, or only an empty array or object.
func (in *inference) whyNothing(t *shape.Type, segment expr.Segment) string {
	if t.Form == shape.Never {
		return ""
	}
	if t.Form == shape.Union && (t.Go == nil || t.Go.Kind == shape.GoPointer) {
		t = t.NonNull()
	}
	switch selector := segment.Selectors[0].(type) {
	case expr.Name:
		name := string(selector)
		switch {
		case segment.Descendant:
			return fmt.Sprintf("nothing in %s has a JSON member %q%s", t.Describe(), name, hint(name, t.Containers()))
		case in.history.owns(t):
			return in.history.explain(t, name)
		case t == in.variablesInScope:
			return fmt.Sprintf("the variable $%s is never set before this state%s", name, doc.Suggest(name, t.MemberNames()))
		}
		message := fmt.Sprintf("%s has no JSON member %q", t.Describe(), name)
		if member, _ := t.Item().Member(name); member.Form != shape.Never && member.Form != shape.Any {
			return message + "; its items do, so put [*] before it"
		}
		return message + cmp.Or(hint(name, t.Alternatives()), deeperHint(name, t))
	case expr.Index, expr.Slice:
		if !t.May(shape.Array) {
			return t.Describe() + " has no items: it is not a JSON array"
		}
	default:
		if !t.May(shape.Array) && !t.May(shape.Object) {
			return t.Describe() + " has no items or members: it is neither a JSON array nor an object"
		}
	}
	return ""
}

// hint finds what was meant by a name that none of the objects has.
func hint(name string, objects []*shape.Type) string {
	var names []string
	for _, object := range objects {
		if text := goFieldHint(name, object.Go); text != "" {
			return text
		}
		names = append(names, object.MemberNames()...)
	}
	return doc.Suggest(name, names)
}

// deeperHint finds a name one level further down, as "input" is in $.context.
func deeperHint(name string, t *shape.Type) string {
	for _, outer := range t.MemberNames() {
		if member, _ := t.Member(outer); slices.Contains(member.MemberNames(), name) {
			return fmt.Sprintf("; there is one inside %q", outer)
		}
	}
	return ""
}

func goFieldHint(name string, owner *shape.Go) string {
	if owner == nil || owner.Kind != shape.GoStruct {
		return ""
	}
	for _, field := range owner.Fields {
		if field.Path[len(field.Path)-1].Name() == name {
			return fmt.Sprintf("%s (%s is the Go field's name)", didYouMean(field.Name), name)
		}
	}
	declared, ok := owner.Type.Underlying().(*types.Struct)
	if ok && slices.ContainsFunc(slices.Collect(declared.Fields()), func(v *types.Var) bool { return v.Name() == name }) {
		return "; encoding/json does not write its field of that name as a member"
	}
	return ""
}

func didYouMean(name string) string { return fmt.Sprintf("; did you mean %q?", name) }
