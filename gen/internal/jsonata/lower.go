package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	run "github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

var binaryFunctions = map[string]string{
	"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", "%": "Modulo", "..": "Range", "in": "In",
	"<": "Less", "<=": "LessOrEqual", ">": "Greater", ">=": "GreaterOrEqual",
}

type lowerer struct {
	Options
	root  *node
	asked map[*node]expr.Expr
	seeks bool // an `in` may look for an array or object, and so tell equal constants apart
}

// input is the context item at the top level, or for a nil node, undefined if there is none.
func (l *lowerer) input(at *node) expr.Expr {
	switch {
	case l.Input != nil:
		return l.Input
	case at == nil:
	case at.kind == nameNode:
		refuse(NoInput, at.offset, "there is no input document to read the field %q from", at.text)
	case at.kind == variableNode:
		refuse(NoInput, at.offset, "there is no input document for $%s to refer to", at.text)
	default:
		refuse(NoInput, at.offset, "there is no input document for a wildcard to read")
	}
	return l.undefined()
}

// lower gives the value of a node, with its predicates and grouping applied and its sequence collapsed.
func (l *lowerer) lower(n *node, s scope) expr.Expr {
	e := l.bare(n, s)
	for _, predicate := range n.predicates {
		e = l.filter(e, predicate, s, nil)
	}
	switch {
	case n.grouping != nil && n.kind != pathNode:
		return l.group(l.reused(e, n), n.grouping, s, nil)
	case n.predicates == nil && n.kind != callNode && n.kind != chainNode && n.kind != wildcardNode:
		return e
	case n.keep:
		return l.call("Keep", e)
	}
	return l.call("Collapse", e)
}

func (l *lowerer) all(nodes []*node, s scope) []expr.Expr {
	lowered := make([]expr.Expr, len(nodes))
	for i, n := range nodes {
		lowered[i] = l.lower(n, s)
	}
	return lowered
}

// ending lowers the last thing that a lambda evaluates, if tail, its caller's context item, is set.
func (l *lowerer) ending(n *node, s scope, tail expr.Expr) expr.Expr {
	switch {
	case tail == nil:
	case n.predicates != nil || n.grouping != nil:
		if n.endsInCall() { // npm's applies them before it has made the call
			refuse(Unsupported, n.offset, "a predicate or grouping around a lambda's last call is not supported; put the result in a variable")
		}
	case n.kind == callNode && !isPartial(n):
		return l.invoke(n, nil, s, tail)
	case n.kind == conditionNode:
		return l.condition(n, s, tail)
	case n.kind == blockNode:
		return l.block(n.parts, s, tail)
	}
	return l.lower(n, s)
}

// endsInCall reports whether n would make a tail call at the end of a lambda.
func (n *node) endsInCall() bool {
	switch n.kind {
	case callNode:
		return !isPartial(n) && n.predicates == nil
	case conditionNode:
		return slices.ContainsFunc(n.parts[1:], (*node).endsInCall)
	case blockNode:
		return len(n.parts) > 0 && n.last().endsInCall()
	default:
		return false
	}
}

func (l *lowerer) bare(n *node, s scope) expr.Expr {
	switch n.kind {
	case literalNode:
		return l.literal(n.value)
	case givenNode:
		return n.given
	case templateNode:
		return l.call("Concat", l.all(n.parts, s)...)
	case regexpNode:
		return l.regularExpression(n)
	case nameNode:
		return l.lookup(s.focus(n), n.text)
	case variableNode:
		switch n.text {
		case "":
			return l.call("Collapse", s.focus(n))
		case "$":
			return l.input(n)
		}
		return l.variable(n, s.frame)
	case wildcardNode:
		return l.call("Wildcard", s.focus(n))
	case descendantsNode:
		return l.call("Descendants", s.focus(n))
	case parentNode:
		if !s.frame.has(n.ancestor.label) {
			return l.undefined()
		}
		return l.variable(&node{text: n.ancestor.label}, s.frame)
	case pathNode:
		return l.path(n, s)
	case negationNode:
		return l.call("Negate", l.lower(n.last(), s))
	case binaryNode:
		return l.binary(n, s)
	case conditionNode:
		return l.condition(n, s, nil)
	case blockNode:
		return l.block(n.parts, s, nil)
	case bindNode:
		return l.bind(n, s)
	case arrayNode:
		return l.array(n, s)
	case objectNode:
		return l.object(n, s)
	case callNode:
		return l.invoke(n, nil, s, nil)
	case chainNode:
		return l.chain(n, s)
	case lambdaNode:
		return l.lambda(n, s)
	default:
		return l.transform(n, s)
	}
}

func (l *lowerer) lookup(item expr.Expr, name string) expr.Expr {
	if run.IsInherited(name) {
		item = l.call("Owning", item, l.text(name))
	}
	return l.call("Lookup", item, l.text(name))
}

func (l *lowerer) binary(n *node, s scope) expr.Expr {
	left, right := l.lower(n.parts[0], s), l.lower(n.parts[1], s)
	if fresh, ok := right.(*expr.Call); ok && n.text == "in" && fresh.Op == operators["Fresh"] && n.parts[1].kind == arrayNode {
		right = fresh.Args[0] // only its items count
	}
	if (n.text == "=" || n.text == "!=" || n.text == "in") && !expr.Constant(left).Exists() && !expr.Constant(right).Exists() {
		left = l.call("Comparable", left)
	}
	switch n.text {
	case "and", "or":
		return &expr.Logic{Info: l.at(), Or: n.text == "or", Operands: []expr.Expr{l.truth(left), l.truth(right)}}
	case "=":
		return &expr.Compare{Info: l.at(), Relation: expr.Equal, Left: left, Right: right, Eager: true}
	case "!=":
		return &expr.Compare{Info: l.at(), Relation: expr.NotEqual, Left: left, Right: right, Eager: true}
	case "&":
		if begun, ok := left.(*expr.Call); ok && begun.Op == operators["Concat"] {
			return l.call("Concat", append(slices.Clone(begun.Args), right)...)
		}
		return l.call("Concat", left, right)
	}
	return l.call(binaryFunctions[n.text], left, right)
}

func (l *lowerer) condition(n *node, s scope, tail expr.Expr) expr.Expr {
	cond, then, orElse := l.truth(l.lower(n.parts[0], s)), l.ending(n.parts[1], s, tail), l.undefined()
	if len(n.parts) > 2 {
		orElse = l.ending(n.last(), s, tail)
	}
	return l.choose(cond, then, orElse)
}

func (l *lowerer) array(n *node, s scope) expr.Expr {
	refuseRace(n)
	parts := l.all(n.parts, s)
	constants := make([]value.Value, len(parts))
	for i, part := range parts {
		if n.parts[i].kind == arrayNode { // which stays one item
			if parts[i] = (&expr.Array{Info: l.at(), Parts: []expr.Expr{part}}); expr.Constant(part).Exists() {
				parts[i] = l.literal(value.Array(expr.Constant(part)))
			}
		}
		constants[i] = expr.Constant(parts[i])
	}
	var array expr.Expr = l.call("Array", parts...)
	if folded, err := run.Array(constants...); err == nil && allExist(constants) {
		array = l.container(folded)
	}
	if n.whole {
		return l.call("Constructed", array)
	}
	return array
}

// container is a constructor whose parts are constant.
func (l *lowerer) container(v value.Value) expr.Expr {
	if l.seeks {
		return l.call("Fresh", l.literal(v))
	}
	return l.literal(v)
}

func (n *node) seeks() bool {
	found := n.kind == binaryNode && n.text == "in" && n.parts[0].kind != literalNode
	n.each(func(part *node) { found = found || part.seeks() })
	return found
}

func allExist(values []value.Value) bool {
	return !slices.ContainsFunc(values, func(v value.Value) bool { return !v.Exists() })
}

// object is a grouping of the context item, which takes no loop if the keys are constant and distinct.
func (l *lowerer) object(n *node, s scope) expr.Expr {
	refuseRace(n)
	var places value.ObjectBuilder
	for i := 0; i < len(n.parts); i += 2 {
		if name, ok := n.parts[i].value.Text(); ok && n.parts[i].isBare() && !run.IsInherited(name) {
			places.Set(name, value.Int(int64(i/2)))
		}
	}
	order := run.Ordered(places.Value())
	if focus := s.focus; s.kept {
		s.focus = func(at *node) expr.Expr { return l.call("Reused", focus(at)) }
	}
	switch {
	case order.Len() < len(n.parts)/2 && s.top:
		return l.grouped(l.undefined(), n, func(_ expr.Expr, part *node) expr.Expr { return l.lower(part, s) })
	case order.Len() < len(n.parts)/2:
		return l.group(s.focus(n), n, s, nil)
	case s.top:
		return l.members(n, order, s)
	}
	return l.let("focus", l.call("Gathered", s.focus(n)), func(focus expr.Expr) expr.Expr { return l.members(n, order, s.on(focus)) })
}

func (l *lowerer) members(n *node, order value.Value, s scope) expr.Expr {
	object, constants := &expr.Object{Info: l.at()}, []value.Member{}
	for name, place := range order.Members() {
		i, _ := place.Int()
		member := l.lower(n.parts[2*i+1], s)
		if object.Members = append(object.Members, expr.Member{Name: name, Value: member}); expr.Constant(member).Exists() {
			constants = append(constants, value.Member{Name: name, Value: expr.Constant(member)})
		}
	}
	if len(constants) == order.Len() {
		return l.container(value.Object(constants...))
	}
	return object
}

func (l *lowerer) group(items expr.Expr, pairs *node, s scope, t *tuples) expr.Expr {
	refuseRace(pairs)
	return l.grouped(items, pairs, func(item expr.Expr, part *node) expr.Expr { return l.within(part, item, s, t) })
}

func (l *lowerer) grouped(items expr.Expr, pairs *node, lower func(item expr.Expr, part *node) expr.Expr) expr.Expr {
	loop := l.loop("group", l.call("Group", items))
	for i, part := range pairs.parts {
		body := func(item expr.Expr) expr.Expr { return lower(item, part) }
		if i%2 == 0 {
			loop.Passes[0] = append(loop.Passes[0], l.turn("Key", body))
		} else {
			loop.Passes = append(loop.Passes, []expr.Turn{l.turn("Put", body)})
		}
	}
	if len(pairs.parts) == 0 {
		loop.Passes = nil
	}
	return loop
}
