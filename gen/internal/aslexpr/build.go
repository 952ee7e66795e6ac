package aslexpr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

// Root returns a member of the query's root object, such as model.RootInput.
func Root(pointer, name string) expr.Expr {
	return member(pointer, &expr.Root{Info: expr.At(pointer)}, name)
}

// Let evaluates e once, first, and gives what body makes of it. Body may use its argument many times.
func Let(pointer string, e expr.Expr, body func(bound expr.Expr) expr.Expr) expr.Expr {
	if isPlain(e) {
		return body(e)
	}
	return bind(pointer, e, body)
}

// bind is like [Let], but always makes a variable.
func bind(pointer string, e expr.Expr, body func(bound expr.Expr) expr.Expr) expr.Expr {
	v := &expr.Var{Name: "data"}
	return &expr.FLWOR{Info: expr.At(pointer), Let: []expr.Binding{{Var: v, Value: e}}, Return: body(ref(pointer, v))}
}

// isPlain reports whether e costs next to nothing and cannot fail.
func isPlain(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Root, *expr.Ref, *expr.Literal:
		return true
	case *expr.Path:
		return isPlain(e.Base) && !slices.ContainsFunc(e.Segments, func(s expr.Segment) bool { return !s.Singular() })
	}
	return false
}

// each gives what body makes of each item of e, in which there may be several only if many.
func each(pointer string, e expr.Expr, many bool, body func(item expr.Expr) expr.Expr) expr.Expr {
	if !many {
		return bind(pointer, e, body)
	}
	v := &expr.Var{Name: "item"}
	// The loop takes one array apart, and so must not meet those among the items.
	return &expr.FLWOR{Info: expr.At(pointer), For: []expr.For{{Var: v, Source: array(pointer, e)}}, Return: body(ref(pointer, v))}
}

// required fails with States.Runtime if e gives no item.
func required(pointer string, e expr.Expr, message string) expr.Expr {
	return orRaise(pointer, e, aslfunc.Runtime, message)
}

func orRaise(pointer string, e expr.Expr, code fault.Code, message string) expr.Expr {
	raise := &expr.Raise{Info: expr.At(pointer), Code: code, Message: message}
	return &expr.Coalesce{Info: expr.At(pointer), Operands: []expr.Expr{e, raise}}
}

func ref(pointer string, v *expr.Var) expr.Expr { return &expr.Ref{Info: expr.At(pointer), Var: v} }

func literal(pointer string, v value.Value) expr.Expr {
	return &expr.Literal{Info: expr.At(pointer), Value: v}
}

func array(pointer string, parts ...expr.Expr) expr.Expr {
	return &expr.Array{Info: expr.At(pointer), Parts: parts}
}

// object is an *expr.Object if its names are known and distinct.
func object(pointer string, pairs []expr.Pair) expr.Expr {
	fixed, seen := &expr.Object{Info: expr.At(pointer)}, map[string]bool{}
	for _, pair := range pairs {
		name, known := expr.Constant(pair.Key).Text()
		if !known || seen[name] {
			return &expr.Map{Info: expr.At(pointer), Pairs: pairs}
		}
		seen[name], fixed.Members = true, append(fixed.Members, expr.Member{Name: name, Value: pair.Value})
	}
	return fixed
}

func choose(pointer string, cond, then, orElse expr.Expr) expr.Expr {
	return &expr.If{Info: expr.At(pointer), Cond: cond, Then: then, Else: orElse}
}

func logic(pointer string, or bool, operands ...expr.Expr) expr.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	return &expr.Logic{Info: expr.At(pointer), Or: or, Operands: operands}
}

func all(pointer string, operands ...expr.Expr) expr.Expr { return logic(pointer, false, operands...) }

func not(pointer string, e expr.Expr) expr.Expr { return expr.NewCall(pointer, "$not", e) }

func compare(pointer string, left expr.Expr, relation expr.Relation, right expr.Expr) expr.Expr {
	return &expr.Compare{Info: expr.At(pointer), Relation: relation, Left: left, Right: right}
}

func member(pointer string, base expr.Expr, name string) expr.Expr {
	return extend(pointer, base, false, expr.Name(name))
}

// extend applies a segment to base. It keeps a path in one piece, so that what it reads of the root shows.
func extend(pointer string, base expr.Expr, descendant bool, selectors ...expr.Selector) expr.Expr {
	path := &expr.Path{Info: expr.At(pointer), Base: base}
	if begun, ok := base.(*expr.Path); ok {
		path.Base, path.Segments = begun.Base, slices.Clone(begun.Segments)
	}
	path.Segments = append(path.Segments, expr.Segment{Descendant: descendant, Selectors: selectors})
	return path
}
