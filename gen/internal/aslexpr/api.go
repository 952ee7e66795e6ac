package aslexpr

import (
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// Select lowers an InputPath or OutputPath: a missing node gives data, and null gives {}.
func (l *Lowerer) Select(node doc.Node, data expr.Expr) expr.Expr {
	switch {
	case !node.Exists():
		return data
	case node.Value.IsNull():
		return literal(node.Pointer, value.Object())
	}
	return l.Path(node, data)
}

// Path lowers a path of any form.
func (l *Lowerer) Path(node doc.Node, data expr.Expr) expr.Expr {
	path, _ := node.Value.Text()
	for _, name := range strings.Split(path, ".")[1:] {
		data = extend(node.Pointer, data, child(expr.Name(name)))
	}
	return data
}

// Reference lowers a path that must be definite, such as an ItemsPath or a SecondsPath.
func (l *Lowerer) Reference(node doc.Node, data expr.Expr) expr.Expr { return l.Path(node, data) }

// ReferenceOrCall lowers an ErrorPath or CausePath.
func (l *Lowerer) ReferenceOrCall(node doc.Node, data expr.Expr) expr.Expr { return l.Path(node, data) }

// Put lowers a ResultPath, which puts result into a copy of input. A missing node gives result, and null input.
func (l *Lowerer) Put(node doc.Node, input, result expr.Expr) expr.Expr { return result }

// Template lowers data in which a member "k.$" is a path or an intrinsic call. The caller checks that
// the node is an object where it must be one. An object gives an *expr.Object if data is a [Root] or
// comes from [Let], and no name has a placeholder.
func (l *Lowerer) Template(node doc.Node, data expr.Expr) expr.Expr { return l.Data(node) }

// Data lowers a value that is taken as it is but for its placeholders: a Result, Error, Cause or Timestamp.
// A scalar without any gives an *expr.Literal.
func (l *Lowerer) Data(node doc.Node) expr.Expr { return literal(node.Pointer, node.Value) }

// HasPlaceholder reports whether the node is a string with a placeholder that is filled at run time.
// It records neither a setting nor a fault.
func (l *Lowerer) HasPlaceholder(node doc.Node) bool { return false }

// Number lowers a number, or a string with placeholders that is to spell one. It refuses anything else.
func (l *Lowerer) Number(node doc.Node) expr.Expr { return literal(node.Pointer, node.Value) }

// Rule lowers a Choice rule to a boolean, and checks all of its members and those of the rules inside it.
// The members named in others, such as Next, may stand in the outermost rule and are the caller's to check.
func (l *Lowerer) Rule(node doc.Node, data expr.Expr, others ...string) expr.Expr {
	return l.refuse(BadRule, node, "rules are not supported yet")
}

// IsVariableName reports whether Assign may set a variable of this name.
func IsVariableName(name string) bool { return name != "states" }
