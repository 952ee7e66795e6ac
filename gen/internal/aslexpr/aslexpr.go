// Package aslexpr lowers the expressions of the States Language's JSONPath mode to the expression tree.
//
// Each method of a [Lowerer] reads one node of a document and returns an expression that gives exactly
// one item or fails. Its data argument stands for `$` and is evaluated once. After a fault, which goes
// to the report, the result is a stand-in. The caller completes a whole tree with expr.New.
package aslexpr

import (
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// The codes of an expression that is refused.
const (
	BadPath        = "JG3101"
	NotReference   = "JG3102"
	BadResultPath  = "JG3103"
	BadTemplate    = "JG3104"
	BadCall        = "JG3105"
	UnknownCall    = "JG3106"
	BadArity       = "JG3107"
	BadRule        = "JG3108"
	BadOperand     = "JG3109"
	BadPlaceholder = "JG3110"
	NotIn2016      = "JG3111"
)

// Lowerer lowers the expressions of one document.
type Lowerer struct {
	Report   *doc.Report
	Only2016 bool     // refuse what the founding grammar lacks
	Literal  []string // the placeholders that stay text

	settings map[string]bool
}

// Settings returns the placeholders that the expressions so far read, sorted.
func (l *Lowerer) Settings() []string { return slices.Sorted(maps.Keys(l.settings)) }

// Root returns a member of the query's root object, such as model.RootInput.
func Root(pointer, member string) expr.Expr {
	return extend(pointer, &expr.Root{Info: expr.At(pointer)}, child(expr.Name(member)))
}

// Let evaluates e once, first, and gives what body makes of it. Body may use its argument many times.
func Let(pointer string, e expr.Expr, body func(bound expr.Expr) expr.Expr) expr.Expr {
	if isPlain(e) {
		return body(e)
	}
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

func ref(pointer string, v *expr.Var) expr.Expr { return &expr.Ref{Info: expr.At(pointer), Var: v} }

func literal(pointer string, v value.Value) expr.Expr {
	return &expr.Literal{Info: expr.At(pointer), Value: v}
}

func text(pointer, s string) expr.Expr { return literal(pointer, value.String(s)) }

func child(selectors ...expr.Selector) expr.Segment { return expr.Segment{Selectors: selectors} }

// extend applies a segment to base. It keeps a path in one piece, so that what it reads of the root shows.
func extend(pointer string, base expr.Expr, segment expr.Segment) expr.Expr {
	if path, ok := base.(*expr.Path); ok {
		return &expr.Path{Info: expr.At(pointer), Base: path.Base, Segments: append(slices.Clip(path.Segments), segment)}
	}
	return &expr.Path{Info: expr.At(pointer), Base: base, Segments: []expr.Segment{segment}}
}

// refuse records a fault and returns a stand-in.
func (l *Lowerer) refuse(code string, node doc.Node, format string, args ...any) expr.Expr {
	l.Report.Errorf(code, node.Pointer, format, args...)
	return literal(node.Pointer, value.Null())
}
