package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
)

// reused guards the items of a grouping, if the variable or field that they come from may be read after it.
func (l *lowerer) reused(items expr.Expr, grouped *node) expr.Expr {
	source := stepOf(grouped)
	if (source.kind == nameNode || source.kind == variableNode && source.text != "") && l.root.showsAgain(source, source.offset) {
		return l.call("Reused", items)
	}
	return items
}

// showsAgain reports whether n uses the source's name after an offset, or beside it in a constructor, whose parts race.
func (n *node) showsAgain(source *node, after int) (found bool) {
	races := (n.kind == arrayNode || n.kind == objectNode) && n.holds(source)
	n.each(func(part *node) {
		after := after
		if races && !part.holds(source) {
			after = -1
		}
		again := part.kind == source.kind && part.text == source.text && part.offset > after
		found = found || again && !n.hides(part) || part.showsAgain(source, after)
	})
	return found
}

// hides reports whether a grouping, a predicate or a field follows a part. They make nothing of an undefined item.
func (n *node) hides(part *node) bool {
	switch i := slices.Index(n.parts, part); {
	case part.grouping != nil || part.predicates != nil || part.stages != nil:
		return true
	case n.kind != pathNode || i < 0:
		return false
	case part == n.last():
		return n.grouping != nil
	default:
		return n.parts[i+1].kind == nameNode
	}
}

func (n *node) holds(inner *node) bool {
	found := n == inner
	n.each(func(part *node) { found = found || part.holds(inner) })
	return found
}
