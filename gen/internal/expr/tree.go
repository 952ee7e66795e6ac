// Package expr is the one expression tree that every query language lowers to.
//
// An expression gives a flat sequence of JSON items. A front end builds the nodes, giving each
// its pointer, and hands the root to [New], which works out cardinalities and types.
package expr

import (
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Card bounds how many items an expression gives. Each includes those before it.
type Card uint8

// The cardinalities.
const (
	One Card = iota
	Optional
	Many
)

// Expr is a node of the tree: a pointer to one of the types that embed [Info].
type Expr interface{ About() *Info }

// Info is what every node knows, whatever its input is.
type Info struct {
	Pointer string // in the document; the parts of a path share that of its string
	Card    Card
	Type    *shape.Type // of each item
}

// About returns the node's Info.
func (i *Info) About() *Info { return i }

// At returns the Info of a new node.
func At(pointer string) Info { return Info{Pointer: pointer} }

// Var is a variable. References share it, so names play no part after parsing.
type Var struct {
	Name string
	Card Card
	Type *shape.Type
}

// Literal is a constant item.
type Literal struct {
	Info
	Value value.Value
}

// Constant returns the value of a literal, and an absent one for any other expression.
func Constant(e Expr) value.Value {
	if e, ok := e.(*Literal); ok {
		return e.Value
	}
	return value.Value{}
}

// Root is `$`, the query's input.
type Root struct{ Info }

// Ref reads a variable.
type Ref struct {
	Info
	Var *Var
}

// Raise fails when it is evaluated, as a variable that nothing binds does.
type Raise struct {
	Info
	Code    fault.Code
	Message string
}

// Seq is the items of its parts, one after another. Without parts it is the empty sequence.
type Seq struct {
	Info
	Parts []Expr
}

// Array is one array of the items of its parts.
type Array struct {
	Info
	Parts []Expr
}

// Object is one object with distinct, fixed names. A member without an item is left out,
// and one with several is an error.
type Object struct {
	Info
	Members []Member
}

// Member is a member of an [Object].
type Member struct {
	Name  string
	Value Expr
}

// Map is like [Object], but its names are computed and a later one replaces an earlier.
type Map struct {
	Info
	Pairs []Pair
}

// Pair is a member of a [Map].
type Pair struct{ Key, Value Expr }

// If evaluates one branch, by the effective boolean value of Cond. Else is never nil.
type If struct {
	Info
	Cond, Then, Else Expr
}

// Logic is `and`, or else `or`, over effective boolean values. It stops at the deciding operand.
type Logic struct {
	Info
	Or       bool
	Operands []Expr
}

// Coalesce is the first operand that gives any item. Those after it are not evaluated.
type Coalesce struct {
	Info
	Operands []Expr
}

// Relation is a comparison of two items, spelt as in Go.
type Relation string

// The relations. Only two numbers or two strings are ordered.
const (
	Equal          Relation = "=="
	NotEqual       Relation = "!="
	Less           Relation = "<"
	LessOrEqual    Relation = "<="
	Greater        Relation = ">"
	GreaterOrEqual Relation = ">="
)

// Compare is true when some item on the left and some item on the right are in the relation.
type Compare struct {
	Info
	Relation    Relation
	Left, Right Expr
	// InFilter selects the rules of RFC 9535: two empty sides are equal, and <= and >= hold for
	// equal items of any type. Neither side then gives several items, and Relation is not NotEqual.
	InFilter bool
	Eager    bool // Right is evaluated even if Left has no item
}

// Call applies an operator of the table.
type Call struct {
	Info
	Op   *Operator
	Args []Expr
	Plan any // if set, what the function gets for its Verbatim argument: plain data of a type in its package
	// Signature, if set, stands between Args and the function, which then gets any Plan before its arguments.
	Signature *Signature
}

// HostCall is `$call`: it applies a function of the application.
type HostCall struct {
	Info
	Name string
	Args []Expr
	Func *shape.Func // set when Go types are bound
}

// Gathers reports whether the parameter for argument i is a slice that takes all of its items,
// however few. Any other takes the argument as a query's result is taken.
func (e *HostCall) Gathers(i int) bool {
	return e.Func.Params[i].Kind == shape.GoSlice && e.Args[i].About().Card == Many
}

// Path applies its segments in turn to each item of Base.
type Path struct {
	Info
	Base     Expr
	Segments []Segment
}

// Segment applies each selector to a node, and if Descendant, then to every node below it.
type Segment struct {
	Descendant bool
	Selectors  []Selector
}

// Singular reports whether the segment selects at most one node.
func (s Segment) Singular() bool {
	if s.Descendant || len(s.Selectors) != 1 {
		return false
	}
	switch s.Selectors[0].(type) {
	case Name, Index:
		return true
	}
	return false
}

// Selector is a [Name], [Index], [Wildcard], [Slice] or [Filter].
type Selector interface{ selector() }

// Name selects an object's member.
type Name string

// Index selects an array's item. A negative one counts from the end.
type Index int64

// Wildcard selects an array's items or an object's members.
type Wildcard struct{}

// Slice selects a range of an array's items. A bound that the path leaves out lies beyond the array.
type Slice struct{ Start, End, Step int64 }

// Filter selects the items or members for which Test, with Item as `@`, is true.
type Filter struct {
	Item *Var
	Test Expr
}

func (Name) selector()     {}
func (Index) selector()    {}
func (Wildcard) selector() {}
func (Slice) selector()    {}
func (Filter) selector()   {}

// FLWOR makes a stream of tuples, and gives the items of Return for each. Clauses apply in
// the order of the fields; all but Return may be missing.
type FLWOR struct {
	Info
	Fold    *Binding // Return gives its next value, and its last value is the result
	For     []For
	Let     []Binding
	Where   Expr
	GroupBy []Binding
	// Grouped holds, for each variable of For and Let, the one that stands for it after GroupBy:
	// Value is a [Ref] to the former, and Var holds its items over the whole group.
	Grouped []Binding
	OrderBy []OrderKey
	Count   *Var
	Return  Expr
}

// Binding gives a variable all the items of an expression.
type Binding struct {
	Var   *Var
	Value Expr
}

// For binds Var to each item of Source in turn. An array stands for its items.
type For struct {
	Var        *Var
	Source     Expr
	At         *Var    // the position, or nil
	AllowEmpty bool    // without any item there is one tuple, with Var empty and At -1
	Window     *Window // Var holds a run of items
}

// Window is how a [For] cuts its items into runs.
type Window struct {
	Size, Step int64
	Sliding    bool // a run shorter than Size is dropped
}

// OrderKey is one key of a sort.
type OrderKey struct {
	Key           Expr
	Descending    bool
	EmptyGreatest bool
}

// Quantifier is true when Test is for some tuple, or else for every tuple.
type Quantifier struct {
	Info
	Every bool
	For   []For
	Test  Expr
}
