package expr

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Param says which sequences an operator takes as one argument, and as which Go type its
// function gets them. Whatever a Param does not allow is the error JQ2001.
type Param uint8

// The parameters. When the argument of an IfAny parameter is empty, so is the operator's result,
// and the function is not called.
const (
	Items       Param = iota // []value.Value, not to be changed: any sequence
	Item                     // value.Value: one item, or absent for none
	ItemIfAny                // value.Value: one item
	OneItem                  // value.Value: exactly one item
	Lone                     // value.Value: the only item; absent for none and for several
	Number                   // float64: exactly one number
	NumberIfAny              // float64: one number
	Text                     // string: one string, or "" for none
	TextIfAny                // string: one string
	Cast                     // string: one scalar as `$string` spells it, or "" for none
	Truth                    // bool: the effective boolean value; several items are JQ2003
	Pattern                  // *query.Pattern: like Text, and compiled only once if it is a literal
	LonePattern              // *query.Pattern: like Pattern, but what is not one string matches nothing
	Verbatim                 // value.Value: the document's JSON, not evaluated; the argument is a *Literal
)

// Propagates reports whether an empty argument makes the result empty.
func (p Param) Propagates() bool { return p == ItemIfAny || p == NumberIfAny || p == TextIfAny }

// Operator is a row of the operator table.
//
// Its Go function takes the arguments as Params say; those that are optional must be variadic.
// It returns []value.Value if Card is Many. If Card is One and Result is a number, string or
// boolean, it returns float64, string or bool. Otherwise it returns a value.Value, absent for none.
// If CanFail, an error follows: a *fault.Error, which the generated code gives its pointer.
type Operator struct {
	Name     string
	Params   []Param
	Optional int  // how many of the last Params may be left out
	Variadic bool // the last Param repeats

	Result *shape.Type // of each item; nil when the items are those of the first argument
	Card   Card        // given that no IfAny argument is empty

	Package string // the function's package, below runtime/
	Func    string // empty when the emitter writes the operator out in Go
	CanFail bool
	Generic bool // the function only rearranges its first argument, and takes and returns any []T
	// Stepwise checks each argument, and stops at an empty IfAny, before it evaluates the next.
	// Otherwise all are evaluated first, and an empty IfAny comes before any error of the checks.
	Stepwise bool
	// Predicate makes the result false, and not empty, when an IfAny argument is empty.
	Predicate bool
	// Draws means that the function takes a context first, for package chance. Each call is made once, in its turn.
	Draws bool
	// Hoisted means that the function takes only the call's Plan, and is called once, as the program starts.
	Hoisted bool

	// Infer, if set, tells the type checker more than Result does, from the types of the arguments' items.
	Infer func(call *Call, args []*shape.Type) *shape.Type

	// Check, if set, refuses what the Params cannot, such as a malformed Verbatim argument.
	Check func(args []doc.Node) []doc.Diagnostic
	// Prepare, if set, adapts a call to its arguments, and may compile a literal one into its Plan.
	Prepare func(p *Parser, call *Call, args []doc.Node)
}

// Param returns the parameter that takes argument i.
func (op *Operator) Param(i int) Param { return op.Params[min(i, len(op.Params)-1)] }

// Unary reports whether a document writes the argument by itself and not in an array.
func (op *Operator) Unary() bool { return len(op.Params) == 1 && !op.Variadic }

var operators = map[string]*Operator{}

// Define adds rows to the table, from an init function. Queries can use those whose name begins with `$`.
func Define(rows ...Operator) {
	for _, row := range rows {
		if operators[row.Name] != nil {
			panic("expr: the operator " + row.Name + " is defined twice")
		}
		operators[row.Name] = &row
	}
}

// Lookup returns a row of the table, or nil.
func Lookup(name string) *Operator { return operators[name] }

// NewCall applies the operator of that name, which must be in the table.
func NewCall(pointer, name string, args ...Expr) *Call {
	return &Call{Info: At(pointer), Op: operators[name], Args: args}
}
