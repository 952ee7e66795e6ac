package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	run "github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

type nodeKind uint8

// The kinds of node, with what their parts are.
const (
	literalNode  nodeKind = iota
	givenNode             // a placeholder
	templateNode          // the pieces of a string with placeholders
	regexpNode
	nameNode // only ever a step
	variableNode
	wildcardNode
	descendantsNode
	parentNode
	pathNode      // the steps
	sortNode      // the terms; only ever a step
	negationNode  // the operand
	binaryNode    // the operands; `..` is one of the operators
	conditionNode // the test and one or two branches
	blockNode     // the expressions
	bindNode      // the value
	arrayNode     // the items
	objectNode    // keys and values in turn
	callNode      // the function and the arguments
	holeNode      // a `?` among arguments
	chainNode     // the sides of `~>`
	lambdaNode    // the body
	transformNode // the pattern, the update and perhaps the deletion
)

// node is a piece of syntax, with the postfix operators that apply to it.
type node struct {
	kind   nodeKind
	offset int
	parts  []*node

	text       string // a name, an operator or a pattern
	flags      string
	value      value.Value
	given      expr.Expr
	params     []string
	signature  *run.Signature
	descending []bool // for each term of a sort

	predicates []*node // these belong to the expression, and
	stages     []stage // these to it as a step of a path
	grouping   *node   // an objectNode
	keep       bool    // `[]`
	keepsSteps bool    // a path with a dot has a step with `[]`
	whole      bool    // an array constructor that begins or ends a path

	// What a step binds. From the first step that binds, a path carries tuples.
	binds               bool
	item, index, parent string

	ancestor *ancestor   // of a parentNode
	seeking  []*ancestor // of the `%` inside that refer to a step outside
}

// stage is a predicate, or else a `#` that follows one.
type stage struct {
	predicate *node
	index     string
}

// ancestor is what a `%` refers to.
type ancestor struct {
	offset int
	levels int    // how many steps back it still is
	label  string // under which a step binds it
}

func (n *node) last() *node { return n.parts[len(n.parts)-1] }

func (n *node) isBare() bool { return n.predicates == nil && n.grouping == nil && !n.keep }

// each visits the nodes directly inside n.
func (n *node) each(visit func(*node)) {
	for _, part := range n.parts {
		visit(part)
	}
	n.eachPostfix(visit)
}

// eachPostfix visits the predicates and the grouping.
func (n *node) eachPostfix(visit func(*node)) {
	for _, predicate := range n.predicates {
		visit(predicate)
	}
	for _, s := range n.stages {
		if s.predicate != nil {
			visit(s.predicate)
		}
	}
	if n.grouping != nil {
		visit(n.grouping)
	}
}

// sought returns the ancestors that n looks for outside itself.
func (n *node) sought() []*ancestor {
	if n.kind == parentNode {
		return append(slices.Clone(n.seeking), n.ancestor)
	}
	return n.seeking
}

// inherit makes n look for the ancestors that the others do.
func (n *node) inherit(others ...*node) *node {
	for _, other := range others {
		n.seeking = append(n.seeking, other.sought()...)
	}
	return n
}

// passBack takes the search for an ancestor back over n, which binds it if the search ends there.
func (n *node) passBack(a *ancestor) {
	switch n.kind {
	case nameNode, wildcardNode:
		if a.levels--; a.levels == 0 {
			if n.binds = true; n.parent == "" {
				n.parent = a.label
			}
			a.label = n.parent
		}
	case parentNode:
		a.levels++
	case blockNode:
		if len(n.parts) > 0 {
			n.binds = true
			n.last().passBack(a)
		}
	case pathNode:
		n.binds = true
		for i := len(n.parts) - 1; i >= 0 && a.levels > 0; i-- {
			n.parts[i].passBack(a)
		}
	default:
		refuseAncestor(a)
	}
}

func refuseAncestor(a *ancestor) {
	refuse(Syntax, a.offset, "the parent that %% refers to cannot be derived from the path")
}

// findAncestors looks among a path's steps for those that its last one seeks.
func (n *node) findAncestors() {
	for _, a := range n.last().sought() {
		for i := len(n.parts) - 2; a.levels > 0; i-- {
			if i < 0 {
				n.seeking = append(n.seeking, a)
				break
			}
			for i > 0 && n.parts[i].item != "" && n.parts[i-1].item != "" {
				i-- // steps with `@` stay at one item
			}
			n.parts[i].passBack(a)
		}
	}
}
