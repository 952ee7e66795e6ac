// Package aslexpr lowers the expressions of the States Language to the expression tree.
//
// Each method of a [Lowerer] reads one node of a document and returns an expression that gives exactly
// one item or fails. Its data argument stands for `$` and is evaluated once. After a fault, which goes
// to the report, the result is a stand-in. The caller completes a whole tree with expr.New.
package aslexpr

import (
	"fmt"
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

	OneMark            = "JG3201"
	BadJSONata         = "JG3202"
	UnsupportedJSONata = "JG3203"
	NoInput            = "JG3204"
	NoOutcomeHere      = "JG3205"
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

// refuse records a fault and returns a stand-in.
func (l *Lowerer) refuse(code string, node doc.Node, format string, args ...any) expr.Expr {
	l.Report.Errorf(code, node.Pointer, format, args...)
	return standIn(node)
}

// refuseName is like refuse, but points at the member's name.
func (l *Lowerer) refuseName(code string, node doc.Node, format string, args ...any) expr.Expr {
	l.Report.Add(doc.Diagnostic{Code: code, Pointer: node.Pointer, AtName: true, Message: fmt.Sprintf(format, args...)})
	return standIn(node)
}

func standIn(node doc.Node) expr.Expr { return literal(node.Pointer, value.Null()) }

// describe shows a node in a message.
func describe(node doc.Node) string {
	const longestShown = 100
	if node.Value.Size() > longestShown {
		return node.Value.Kind().String()
	}
	return node.Value.String()
}
