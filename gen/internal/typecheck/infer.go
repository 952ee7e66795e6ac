package typecheck

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// inference finds the types in one query.
type inference struct {
	*checker
	root    *shape.Type
	history *view // nil outside a workflow's own scope
	vars    map[*expr.Var]sequence
}

func (c *checker) infer(q *expr.Query, root *shape.Type, history *view) sequence {
	in := &inference{c, root, history, map[*expr.Var]sequence{}}
	return in.expr(q.Expr)
}

func (in *inference) expr(e expr.Expr) sequence {
	s := in.node(e)
	s.many = e.About().Card == expr.Many
	return s
}

func (in *inference) node(e expr.Expr) sequence {
	switch e := e.(type) {
	case *expr.Literal:
		return one(shape.Of(e.Value))
	case *expr.Root:
		return one(in.root)
	case *expr.Ref:
		if s, ok := in.vars[e.Var]; ok {
			return s
		}
	case *expr.Raise:
		if in.definite {
			return failing
		}
	case *expr.Seq:
		return in.concatenation(e.Parts)
	case *expr.Array:
		return one(shape.ArrayOf(in.concatenation(e.Parts).item))
	case *expr.Object:
		return in.object(e)
	case *expr.Map:
		return in.computedObject(e)
	case *expr.If:
		in.expr(e.Cond)
		return in.expr(e.Then).or(in.expr(e.Else))
	case *expr.Coalesce:
		return in.coalesce(e)
	case *expr.Compare:
		in.compare(e, e.Relation)
		return one(shape.BoolType)
	case *expr.Call:
		if s, ok := in.pathCall(e); ok {
			return s
		}
		return in.call(e)
	case *expr.Block:
		return in.block(e)
	case *expr.Assign:
		return in.assign(e)
	case *expr.Loop:
		return in.loop(e)
	case *expr.HostCall:
		if e.Func != nil {
			return in.hostCall(e)
		}
	case *expr.Path:
		return in.path(e)
	case *expr.FLWOR:
		return in.flwor(e)
	case *expr.Quantifier:
		in.loops(e.For)
		in.expr(e.Test)
		return one(shape.BoolType)
	case *expr.Stylesheet:
		return in.stylesheet(e)
	}
	return in.opaque(e)
}

// opaque checks the parts of a node whose type does not depend on theirs.
func (in *inference) opaque(e expr.Expr) sequence {
	for _, child := range expr.Children(e) {
		in.expr(child)
	}
	info := e.About()
	if info.Type == nil || info.Type.Form == shape.Never {
		return optional(shape.AnyType)
	}
	return sequence{item: info.Type, empty: info.Card != expr.One}
}

func (in *inference) concatenation(parts []expr.Expr) sequence {
	all := nothing
	for _, part := range parts {
		s := in.expr(part)
		all = sequence{item: shape.Join(all.item, s.item), empty: all.empty && s.empty}
	}
	return all
}

func (in *inference) coalesce(e *expr.Coalesce) sequence {
	first := nothing
	for _, operand := range e.Operands {
		if _, ok := operand.(*expr.Raise); ok && !first.none() {
			return one(first.item) // what is missing fails
		}
		if s := in.expr(operand); first.empty {
			first = sequence{item: shape.Join(first.item, s.item), empty: s.empty}
		}
	}
	return first
}

func (in *inference) object(e *expr.Object) sequence {
	var members []shape.Member
	fails := false
	for _, member := range e.Members {
		s := in.expr(member.Value)
		if fails = fails || in.fails(s); !s.none() {
			members = append(members, shape.Member{Name: member.Name, Type: s.item, Optional: s.empty})
		}
	}
	if fails {
		return failing
	}
	return one(shape.ObjectOf(members...))
}

func (in *inference) computedObject(e *expr.Map) sequence {
	values := shape.NeverType
	for _, pair := range e.Pairs {
		in.expr(pair.Key)
		values = shape.Join(values, in.expr(pair.Value).item)
	}
	return one(&shape.Type{Form: shape.Object, Elem: values})
}

func (in *inference) flwor(e *expr.FLWOR) sequence {
	var initial sequence
	if e.Fold != nil {
		initial = in.expr(e.Fold.Value)
		in.vars[e.Fold.Var] = optional(shape.AnyType) // settling it would be exponential in nested folds
	}
	in.loops(e.For)
	in.bind(e.Let)
	if e.Where != nil {
		in.expr(e.Where)
	}
	in.bind(e.GroupBy)
	in.bind(e.Grouped)
	for _, key := range e.OrderBy {
		in.refuseTimeAsText(key.Key.About().Pointer, "$orderby", in.expr(key.Key))
	}
	in.bindPosition(e.Count)
	result := in.expr(e.Return)
	if e.Fold != nil {
		return initial.or(result)
	}
	result.empty = result.empty || len(e.For) > 0 || e.Where != nil
	return result
}

func (in *inference) bind(bindings []expr.Binding) {
	for _, binding := range bindings {
		in.vars[binding.Var] = in.expr(binding.Value)
	}
}

func (in *inference) bindPosition(v *expr.Var) {
	if v != nil {
		in.vars[v] = one(shape.NumberType)
	}
}

func (in *inference) loops(loops []expr.For) {
	for _, loop := range loops {
		source := in.expr(loop.Source).item
		whole := source.Filter(func(t *shape.Type) bool { return t.Form != shape.Array })
		in.vars[loop.Var] = sequence{item: shape.Join(source.Item(), whole), empty: loop.AllowEmpty}
		in.bindPosition(loop.At)
	}
}

// stylesheet checks each rule's body against what its pattern matches.
func (in *inference) stylesheet(e *expr.Stylesheet) sequence {
	in.vars[e.Input], in.vars[e.Location] = one(in.root), one(stringOrNull)
	for _, mode := range e.Modes {
		for _, rule := range mode.Rules {
			body := *in
			body.root = shape.AnyType
			if rule.Match != nil {
				body.root = in.expr(rule.Match).item
			}
			body.expr(rule.Body)
		}
	}
	return optional(shape.AnyType)
}
