// Package jsonata parses JSONata 2.0.6 and lowers it to the expression tree.
package jsonata

import "github.com/jarengen/jarengen/gen/internal/expr"

// Options say what surrounds an expression. The expressions that they supply give at most one item.
type Options struct {
	Pointer string // of the string in its document

	// Input is `$` and `$$`. If it is nil, `$$` is refused, and so are `$` and field names at the top level.
	Input expr.Expr

	// Variable, if set, resolves a `$name` that the expression does not bind, at each use. It is asked
	// before the library, but for a call; see [InLibrary]. A nil result leaves the name to the library, or else undefined.
	// An error refuses the expression.
	Variable func(name string) (expr.Expr, error)
	// Member, if set, is asked first where a path begins `$name.member`. A nil result leaves it to Variable.
	Member func(name, member string) (expr.Expr, error)

	// Placeholder, if set, resolves a `${Name}`: to a string where it is inside a string literal, and otherwise
	// to any value. With a nil result the characters mean what they do in JSONata.
	Placeholder func(name string, inString bool) expr.Expr
}

// Problem is why an expression is refused.
type Problem struct {
	Kind    ProblemKind
	Offset  int // in bytes, from the start of the source
	Message string
	Err     error // what a function of the [Options] returned, for Unresolved
}

// ProblemKind sorts problems for their diagnostic codes.
type ProblemKind uint8

// The kinds of problem.
const (
	Syntax      ProblemKind = iota // it is not JSONata
	Unsupported                    // it cannot be compiled faithfully, or a literal argument is wrong
	NoInput                        // it reads the input, and there is none
	Unresolved                     // a function of the Options refused a name
)

// Lower returns an expression that gives the result as at most one item: none for undefined. A result that
// is or holds a function is an error at run time. The caller completes a whole tree with expr.New.
// If there is a problem, the expression is nil.
func Lower(source string, options Options) (e expr.Expr, problem *Problem) {
	defer func() {
		if caught := recover(); caught != nil {
			var refused bool
			if problem, refused = caught.(*Problem); !refused {
				panic(caught)
			}
		}
	}()
	root := parse(source, &options)
	l := &lowerer{Options: options, root: root, asked: map[*node]expr.Expr{}, seeks: root.seeks()}
	if e = l.block([]*node{root}, scope{focus: l.input, top: true}, nil); expr.Constant(e).Exists() {
		return e, nil
	}
	return l.call("Result", e), nil
}
