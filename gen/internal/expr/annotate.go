package expr

import (
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	anyArray  = &shape.Type{Form: shape.Array, Elem: shape.AnyType}
	anyObject = &shape.Type{Form: shape.Object, Elem: shape.AnyType}

	kindTypes = map[value.Kind]*shape.Type{
		value.KindNull: shape.NullType, value.KindBool: shape.BoolType, value.KindNumber: shape.NumberType,
		value.KindString: shape.StringType, value.KindArray: anyArray, value.KindObject: anyObject,
	}
)

// annotate sets the Card and Type of e and of all inside it. Types stop at the outermost form:
// the rest depends on the input, and is the type checker's to find.
func annotate(e Expr) *Info {
	info := e.About()
	switch e := e.(type) {
	case *FLWOR:
		info.Card, info.Type = annotateFLWOR(e)
		return info
	case *Quantifier:
		annotateLoops(e.For)
	case *Path:
		for _, segment := range e.Segments {
			for _, selector := range segment.Selectors {
				if filter, ok := selector.(Filter); ok {
					filter.Item.Card, filter.Item.Type = One, shape.AnyType
				}
			}
		}
	}
	children := Children(e)
	if quantifier, ok := e.(*Quantifier); ok {
		children = []Expr{quantifier.Test}
	}
	for _, child := range children {
		annotate(child)
	}
	info.Card, info.Type = infer(e)
	return info
}

func infer(e Expr) (Card, *shape.Type) {
	switch e := e.(type) {
	case *Literal:
		return One, kindTypes[e.Value.Kind()]
	case *Root:
		return One, shape.AnyType
	case *Ref:
		if e.Var.Type == nil {
			return e.Var.Card, shape.AnyType
		}
		return e.Var.Card, e.Var.Type
	case *Raise:
		return One, shape.NeverType
	case *Array:
		return One, anyArray
	case *Object, *Map:
		return One, anyObject
	case *Logic, *Compare, *Quantifier:
		return One, shape.BoolType
	case *If:
		return either(e.Then, e.Else)
	case *Seq:
		card, t := either(e.Parts...)
		return max(card, [...]Card{Optional, One, Many}[min(len(e.Parts), 2)]), t
	case *Coalesce:
		card, t := either(e.Operands...)
		for _, operand := range e.Operands {
			if card == Optional && operand.About().Card == One {
				card = One
			}
		}
		return card, t
	case *Path:
		card := max(e.Base.About().Card, Optional)
		for _, segment := range e.Segments {
			if !segment.Singular() {
				card = Many
			}
		}
		return card, shape.AnyType
	case *Call:
		return inferCall(e)
	case *HostCall, *Stylesheet, *Block, *Assign, *Lambda, *Loop:
		return Optional, shape.AnyType
	default:
		return Many, shape.AnyType
	}
}

func inferCall(e *Call) (Card, *shape.Type) {
	card := e.Op.Card
	for i, arg := range e.Args {
		if e.Op.Param(i).Propagates() && arg.About().Card != One {
			card = max(card, Optional)
		}
	}
	if e.Op.Result == nil {
		return card, e.Args[0].About().Type
	}
	return card, e.Op.Result
}

func either(options ...Expr) (Card, *shape.Type) {
	card, t := One, shape.NeverType
	for _, option := range options {
		card, t = max(card, option.About().Card), widen(t, option.About().Type)
	}
	return card, t
}

func widen(a, b *shape.Type) *shape.Type {
	switch {
	case a == shape.NeverType:
		return b
	case b == shape.NeverType || a == b:
		return a
	}
	return shape.AnyType
}

func annotateLoops(loops []For) {
	for _, loop := range loops {
		loop.Var.Card, loop.Var.Type = One, annotate(loop.Source).Type
		if loop.Var.Type.Form == shape.Array || loop.Var.Type.Form == shape.Union {
			loop.Var.Type = shape.AnyType
		}
		switch {
		case loop.Window != nil:
			loop.Var.Card = Many
		case loop.AllowEmpty:
			loop.Var.Card = Optional
		}
		annotatePosition(loop.At)
	}
}

func annotatePosition(v *Var) {
	if v != nil {
		v.Card, v.Type = One, shape.NumberType
	}
}

func annotateBindings(bindings []Binding) {
	for _, binding := range bindings {
		info := annotate(binding.Value)
		binding.Var.Card, binding.Var.Type = info.Card, info.Type
	}
}

func annotateFLWOR(e *FLWOR) (Card, *shape.Type) {
	if e.Fold == nil {
		annotateLoops(e.For)
		result := annotateClauses(e)
		switch {
		case len(e.For) > 0:
			return Many, result.Type
		case e.Where != nil:
			return max(result.Card, Optional), result.Type
		}
		return result.Card, result.Type
	}
	// The accumulator's cardinality only ever grows, so nested folds settle quickly too.
	accumulator := e.Fold.Var
	accumulator.Card, accumulator.Type = max(accumulator.Card, annotate(e.Fold.Value).Card), shape.AnyType
	annotateLoops(e.For)
	for annotateClauses(e).Card > accumulator.Card {
		accumulator.Card = e.Return.About().Card
	}
	return accumulator.Card, widen(e.Fold.Value.About().Type, e.Return.About().Type)
}

func annotateClauses(e *FLWOR) *Info {
	annotateBindings(e.Let)
	if e.Where != nil {
		annotate(e.Where)
	}
	annotateBindings(e.GroupBy)
	for _, key := range e.GroupBy {
		key.Var.Card = min(key.Var.Card, Optional)
	}
	annotateBindings(e.Grouped)
	for _, grouped := range e.Grouped {
		grouped.Var.Card = Many
	}
	for _, key := range e.OrderBy {
		annotate(key.Key)
	}
	annotatePosition(e.Count)
	return annotate(e.Return)
}
