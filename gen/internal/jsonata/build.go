package jsonata

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

const corePackage = "query/jsonata"

// operators are the functions of package runtime/query/jsonata, by name.
var operators = map[string]*expr.Operator{}

func init() {
	item, text := []expr.Param{expr.Item}, []expr.Param{expr.Item, expr.Text}
	define := func(row expr.Operator, functions ...string) {
		if row.Package, row.Variadic = corePackage, true; row.Result == nil {
			row.Result, row.Card = shape.AnyType, expr.Optional
		}
		if row.Params == nil {
			row.Params = item
		}
		for _, row.Func = range functions {
			operators[row.Func] = new(row)
		}
	}
	define(expr.Operator{}, "Constructed", "Fresh", "Wrapped", "Leading", "KeepPath", "Focus", "Foci", "Alone", "Context", "Gathered",
		"Each", "EachFirst", "Filter", "Sort", "Group", "Transform")
	define(expr.Operator{Name: "jsonata itself"}, "Collapse", "Keep", "Items", "Last")
	define(expr.Operator{Name: "jsonata itself", CanFail: true}, "Result", "Comparable")
	define(expr.Operator{Name: "jsonata field", Params: text}, "Field", "LastField", "Lookup")
	define(expr.Operator{Params: text}, "KeptField", "Unprepared", "Bound", "Numbered", "Bind")
	define(expr.Operator{Params: text, CanFail: true}, "Owning")
	define(expr.Operator{Params: []expr.Param{expr.Item, expr.Item, expr.Text}, CanFail: true}, "Found")
	define(expr.Operator{Name: "jsonata index", Params: []expr.Param{expr.Item, expr.Number}}, "Index")
	define(expr.Operator{CanFail: true}, "Reused", "Wildcard", "Descendants", "Range", "Array", "Tail", "Clone", "Bounded")
	define(expr.Operator{CanFail: true, Draws: true}, "Apply", "Chain")
	define(expr.Operator{CanFail: true, Draws: true, Params: []expr.Param{expr.Item, expr.Text, expr.Item}}, "Partial")
	define(expr.Operator{CanFail: true, Result: shape.NumberType, Card: expr.Optional},
		"Add", "Subtract", "Multiply", "Divide", "Modulo", "Negate")
	define(expr.Operator{CanFail: true, Result: shape.BoolType, Card: expr.Optional}, "Less", "LessOrEqual", "Greater", "GreaterOrEqual")
	define(expr.Operator{CanFail: true, Result: shape.StringType}, "Concat")
	define(expr.Operator{CanFail: true, Result: shape.BoolType}, "Truth")
	define(expr.Operator{Result: shape.BoolType}, "In", "IsEmpty")
}

func (l *lowerer) at() expr.Info { return expr.At(l.Pointer) }

func (l *lowerer) call(function string, args ...expr.Expr) *expr.Call {
	return &expr.Call{Info: l.at(), Op: operators[function], Args: args}
}

func (l *lowerer) literal(v value.Value) expr.Expr { return &expr.Literal{Info: l.at(), Value: v} }

func (l *lowerer) text(s string) expr.Expr { return l.literal(value.String(s)) }

func (l *lowerer) undefined() expr.Expr { return &expr.Block{Info: l.at()} }

func (l *lowerer) ref(v *expr.Var) expr.Expr { return &expr.Ref{Info: l.at(), Var: v} }

func (l *lowerer) choose(cond, then, orElse expr.Expr) expr.Expr {
	return &expr.If{Info: l.at(), Cond: cond, Then: then, Else: orElse}
}

// let evaluates e once, first, for body to use many times.
func (l *lowerer) let(name string, e expr.Expr, body func(expr.Expr) expr.Expr) expr.Expr {
	v := variableNamed(name)
	return &expr.Block{Info: l.at(), Steps: []expr.Expr{&expr.Assign{Info: l.at(), Var: v, Value: e}, body(l.ref(v))}}
}

// turn hands a loop's method what body makes of the item.
func (l *lowerer) turn(method string, body func(item expr.Expr) expr.Expr) expr.Turn {
	item := variableNamed("item")
	return expr.Turn{Item: item, Value: body(l.ref(item)), Method: method}
}

func (l *lowerer) loop(name string, start *expr.Call, turns ...expr.Turn) *expr.Loop {
	return &expr.Loop{Info: l.at(), Name: name, Start: start, Passes: [][]expr.Turn{turns}}
}

// truth casts to a boolean, unless e is one or undefined.
func (l *lowerer) truth(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Compare, *expr.Logic:
		return e
	case *expr.Call:
		if e.Op.Result == shape.BoolType {
			return e
		}
	}
	return l.call("Truth", e)
}
