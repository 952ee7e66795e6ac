package lint

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// verdict returns what a guard always says, if that is known. No guard says yes.
func verdict(guard *expr.Query) (holds, known bool) {
	if guard == nil {
		return true, true
	}
	literal, ok := guard.Expr.(*expr.Literal)
	return ok && query.Truth(literal.Value), ok
}

func alwaysHolds(guard *expr.Query) bool {
	holds, _ := verdict(guard)
	return holds
}

func neverHolds(guard *expr.Query) bool {
	holds, known := verdict(guard)
	return known && !holds
}

// guard warns of data that stands where a test was meant.
func (l *linter) guard(guard *expr.Query) {
	if guard != nil {
		l.test(guard.Expr, "guard")
	}
}

func (l *linter) test(e expr.Expr, role string) {
	pointer := e.About().Pointer
	switch e := e.(type) {
	case *expr.Literal:
		if text, isText := e.Value.Text(); isText && text != "" {
			l.warn(codeConstant, pointer, `the %s %q is a string, not a test, and so is always true; write a query, such as {"$gt": ["$.payload.count", 3]}`, role, text)
		} else if e.Value.Kind() != value.KindBool { // true and false say what they mean
			l.warn(codeConstant, pointer, "the %s %s is a constant, and so is always %t", role, e.Value, query.Truth(e.Value))
		}
	case *expr.Array:
		l.warn(codeConstant, pointer, `the %s builds an array, which counts as true whatever it holds; join tests with "$and" or "$or"`, role)
	case *expr.Object:
		l.warn(codeConstant, pointer, "the %s builds an object, which counts as true whatever it holds%s", role, meantOperator(e))
	case *expr.Compare:
		if isLiteral(e.Left) && isLiteral(e.Right) {
			l.warn(codeConstant, pointer, `the %s compares two constants, and so never changes; a path begins with "$."`, role)
		}
	case *expr.Logic:
		for _, operand := range e.Operands {
			l.test(operand, "operand")
		}
	case *expr.Call:
		if e.Op.Name == "$not" {
			l.test(e.Args[0], "operand")
		}
	}
}

func isLiteral(e expr.Expr) bool {
	_, ok := e.(*expr.Literal)
	return ok
}

func meantOperator(object *expr.Object) string {
	if len(object.Members) != 1 {
		return ""
	}
	return doc.Suggest(object.Members[0].Name, []string{"$and", "$or", "$not", "$eq", "$ne", "$lt", "$le", "$gt", "$ge", "$exists"})
}
