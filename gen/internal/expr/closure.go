package expr

// The nodes of a language with functions and assignment. Each of them, and of their parts, gives at most one item.

// Block evaluates its steps in turn, and gives the item of the last.
type Block struct {
	Info
	Cells []*Var // the variables that may be assigned more than once, or read before; they begin empty
	Steps []Expr
}

// Assign gives the item of Value, after making it that of Var: a cell of a [Block] around it, or else
// a new variable, in which case the Assign is itself a step of a block.
type Assign struct {
	Info
	Var   *Var
	Value Expr
}

// Lambda is a function as an item. It shares the variables around it.
type Lambda struct {
	Info
	Params    []*Var
	Rest      *Var // if set, it holds all the arguments, for a [Call] that spreads them
	Focus     *Var // the caller's context item
	Arity     int
	Signature any // if set, a plan that the arguments must fit
	Body      Expr
}

// Signature is how the Args of a [Call], of which the first is the context item, become those of its function.
type Signature struct {
	Plan    any // plain data with a method Bind, which checks them and gives the arguments
	Params  int
	Repeats bool // the function is variadic, and takes them all
}

// Loop computes values for a run-time object that decides which items to visit and what becomes of the
// values. Start makes the object, and its method Result gives the loop's item.
type Loop struct {
	Info
	Name   string // for its variable
	Start  *Call
	Passes [][]Turn // each is a loop for as long as the method Next says
}

// Turn binds Item to what the method Item gives, and hands Value to a method that may fail.
type Turn struct {
	Item   *Var
	Value  Expr
	Method string
}

func (e *Loop) children() []Expr {
	children := []Expr{e.Start}
	for _, pass := range e.Passes {
		for _, turn := range pass {
			children = append(children, turn.Value)
		}
	}
	return children
}
