package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// scope is what an expression can see.
type scope struct {
	focus func(at *node) expr.Expr // the context item
	top   bool                     // it is the input, which is one item even if it is an array
	kept  bool                     // it is a predicate's, and may be in the result
	frame *frame
}

func (s scope) on(focus expr.Expr) scope {
	return scope{focus: func(*node) expr.Expr { return focus }, frame: s.frame}
}

// frame holds the variables of a block, a call or a tuple.
type frame struct {
	outer *frame
	fixed map[string]expr.Expr
	cells map[string]*cell
}

// cell is a variable that a closure may see change, or that is bound in the middle of an expression.
// Until it is bound, its name means what it does outside.
type cell struct {
	value, bound *expr.Var
	certain      bool // it is bound wherever the code at hand runs
}

func variableNamed(name string) *expr.Var { return &expr.Var{Name: name, Card: expr.Optional} }

func (s scope) inner() scope {
	s.frame = &frame{outer: s.frame, fixed: map[string]expr.Expr{}, cells: map[string]*cell{}}
	return s
}

func (f *frame) has(name string) bool {
	return f != nil && (f.fixed[name] != nil || f.cells[name] != nil || f.outer.has(name))
}

// block lowers statements in a frame of their own. The last may make a tail call.
func (l *lowerer) block(statements []*node, s scope, tail expr.Expr) expr.Expr {
	s = s.inner()
	block := &expr.Block{Info: l.at()}
	for _, name := range cellsOf(statements) {
		c := &cell{value: variableNamed(name), bound: variableNamed("bound")}
		s.frame.cells[name], block.Cells = c, append(block.Cells, c.value, c.bound)
	}
	for i, n := range statements {
		// Nothing runs between the definitions of functions that follow one another.
		for _, next := range statements[i:] {
			if next.kind != bindNode || next.last().kind != lambdaNode || !next.last().isBare() {
				break
			}
			s.frame.settle(next.text)
		}
		if i < len(statements)-1 {
			block.Steps = append(block.Steps, l.lower(n, s))
		} else {
			block.Steps = append(block.Steps, l.ending(n, s, tail))
		}
		if n.kind == bindNode {
			s.frame.settle(n.text)
		}
	}
	if len(statements) == 1 && block.Cells == nil && statements[0].kind != bindNode {
		return block.Steps[0]
	}
	return block
}

func (f *frame) settle(name string) {
	if c := f.cells[name]; c != nil {
		c.certain = true
	}
}

// cellsOf returns the names that the statements bind, and for which a new variable at each binding will not do.
func cellsOf(statements []*node) (names []string) {
	captured := map[string]bool{}
	need := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var visit func(n *node, nested, closure bool)
	visit = func(n *node, nested, closure bool) {
		switch {
		case n.kind == variableNode && closure:
			captured[n.text] = true
		case n.kind == bindNode && !nested:
			need(n.text)
		}
		encloses := n.kind == lambdaNode || n.kind == transformNode
		for _, part := range n.parts {
			visit(part, nested || encloses || n.kind == blockNode, closure || encloses)
		}
		n.eachPostfix(func(part *node) { visit(part, nested, closure) })
	}
	for _, n := range statements {
		if n.kind != bindNode {
			visit(n, false, false)
			continue
		}
		if n.each(func(part *node) { visit(part, false, false) }); captured[n.text] {
			need(n.text)
		}
	}
	return names
}

// refuseRace refuses a constructor in which one part binds a variable that another reads.
// JSONata evaluates the parts side by side, so the outcome depends on how much each has to do.
func refuseRace(constructor *node) {
	for _, part := range constructor.parts {
		for _, name := range cellsOf([]*node{{kind: arrayNode, parts: []*node{part}}}) {
			if slices.ContainsFunc(constructor.parts, func(other *node) bool { return other != part && other.reads(name) }) {
				refuse(Unsupported, part.offset, "binding $%s in one part of a constructor and reading it in another is not supported", name)
			}
		}
	}
}

func (n *node) reads(name string) bool {
	found := n.kind == variableNode && n.text == name
	n.each(func(part *node) { found = found || part.reads(name) })
	return found
}

func (l *lowerer) bind(n *node, s scope) expr.Expr {
	assign := &expr.Assign{Info: l.at(), Value: l.lower(n.last(), s)}
	c := s.frame.cells[n.text]
	if c == nil {
		assign.Var = variableNamed(n.text)
		s.frame.fixed[n.text] = l.ref(assign.Var)
		return assign
	}
	assign.Var = c.value
	mark := &expr.Assign{Info: l.at(), Var: c.bound, Value: l.literal(value.Bool(true))}
	return &expr.Block{Info: l.at(), Steps: []expr.Expr{assign, mark, l.ref(c.value)}}
}

// variable reads a name from a frame or from those around it.
func (l *lowerer) variable(n *node, f *frame) expr.Expr {
	if f == nil {
		return l.free(n)
	}
	switch c := f.cells[n.text]; {
	case f.fixed[n.text] != nil:
		return f.fixed[n.text]
	case c == nil:
		return l.variable(n, f.outer)
	case c.certain:
		return l.ref(c.value)
	default:
		return l.choose(l.ref(c.bound), l.ref(c.value), l.variable(n, f.outer))
	}
}

// free reads a name that the expression does not bind.
func (l *lowerer) free(n *node) expr.Expr {
	if given := l.given(n); given != nil {
		return given
	}
	if row := library[n.text]; row != nil {
		return l.libraryValue(row)
	}
	if n.text == "eval" {
		refuse(Unsupported, n.offset, "$eval is not supported")
	}
	return l.undefined()
}

// given asks the options for a variable, once for each use.
func (l *lowerer) given(n *node) expr.Expr {
	given, asked := l.asked[n]
	if !asked && l.Variable != nil {
		e, err := l.Variable(n.text)
		given = resolved(n, e, err)
		l.asked[n] = given
	}
	return given
}

func resolved(n *node, e expr.Expr, err error) expr.Expr {
	if err != nil {
		panic(&Problem{Kind: Unresolved, Offset: n.offset, Message: err.Error(), Err: err})
	}
	return e
}
