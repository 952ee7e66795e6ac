package goexpr

import "github.com/jarengen/jarengen/gen/internal/expr"

// applyingRule is a rule with an `$apply`. What it builds stays alive during the inner dispatches,
// so it counts against the limit of the whole run.
type applyingRule struct {
	*sheet
	places int // that build something
}

func (r *applyingRule) newBudget() *code {
	r.places++
	return theRun.method("Budget", integer(r.places-1))
}

// hold counts a sequence that the rule at hand keeps, if it has an `$apply`, and returns the sequence.
// An item that is not in a variable yet takes no room.
func (b *builder) hold(s sequence) sequence {
	take := func(size *code) { b.check(b.rule.newBudget().method("Take", size)) }
	switch it := s.item; {
	case b.rule == nil:
	case s.list != nil:
		take(primary("%s * int64(%s)", jsltName("CellSize"), length(s.list.code)))
	case !it.built || it.code == nil || !it.code.cheap():
	case it.form == asText:
		b.onlyIf(it.when, func() { take(primary("int64(%s)", length(it.code))) })
	case it.form == asValue:
		b.onlyIf(it.when, func() { take(it.code.method("Size")) })
	}
	return s
}

func (b *builder) applyRules(e *expr.Apply, out sink) {
	dispatch := func(node *code) {
		items := b.try("items", theRun.method("Apply", b.rule.mode(e.Mode), node))
		b.count(innerLoop, items.method("Len"), func(i *code) {
			result := newItem(asValue, items.method("At", i))
			result.built = true
			// The loop is short enough not to heed the context, but what it gives has to be counted.
			b.loops[len(b.loops)-1].weight = dataLoop
			out.take(result)
		})
	}
	if !e.Located {
		selected := b.evaluate(e.Select)
		if selected.list == nil {
			b.hold(selected)
		}
		b.iterate(selected, func(it item) { dispatch(call(jsltName("Computed"), b.value(it))) })
		return
	}
	base, start := e.Select, theNode
	var segments []expr.Segment
	if path, ok := base.(*expr.Path); ok {
		base, segments = path.Base, path.Segments
	}
	if _, ok := base.(*expr.Ref); ok {
		start = rootNode()
	}
	b.nodes(start, segments, dataLoop, dispatch)
}

// nodes is like [builder.segments] for a *jslt.Node, which knows its place.
func (b *builder) nodes(node *code, segments []expr.Segment, w weight, take func(node *code)) {
	if len(segments) == 0 {
		take(node)
		return
	}
	if segments[0].Singular() {
		for ; len(segments) > 0 && segments[0].Singular(); segments = segments[1:] {
			node = selectNode(node, segments[0].Selectors[0])
		}
		b.ifFound(node, func(node *code) { b.nodes(node, segments, w, take) })
		return
	}
	selectors, rest := segments[0].Selectors, func(child *code) { b.nodes(child, segments[1:], innerLoop, take) }
	if !segments[0].Descendant {
		b.childNodes(node, selectors, w, rest)
		return
	}
	container := newLocal("container")
	b.loop(dataLoop, []*code{container}, primary("range %s", node.method("Containers")), func() {
		b.childNodes(container, selectors, innerLoop, rest)
	})
}

func selectNode(node *code, selector expr.Selector) *code {
	if name, ok := selector.(expr.Name); ok {
		return node.method("Member", quote(string(name)))
	}
	i, _ := selector.(expr.Index)
	return node.method("Index", integer(narrow(int64(i))))
}

func (b *builder) ifFound(node *code, take func(node *code)) {
	node = b.define("child", node)
	b.onlyIf(binary(node, "!=", null), func() { take(node) })
}

// childNodes calls take at most once, however many selectors there are.
func (b *builder) childNodes(node *code, selectors []expr.Selector, w weight, take func(node *code)) {
	if len(selectors) > 1 {
		children, child := b.declare("children", primary("[]*%s", jsltName("Node"))), newLocal("child")
		budget := b.define("budget", b.rule.newBudget())
		for i := range selectors {
			b.childNodes(node, selectors[i:i+1], w, func(child *code) {
				b.check(budget.method("Take", jsltName("NodeSize")))
				b.appendTo(children, child)
			})
		}
		b.loop(dataLoop, []*code{newLocal("_"), child}, primary("range %s", children), func() { take(child) })
		return
	}
	parent := nodeValue(node).code
	child := func(i *code) { take(b.define("child", node.method("Child", i))) }
	switch s := selectors[0].(type) {
	case expr.Wildcard:
		b.count(w, parent.method("Len"), child)
	case expr.Slice:
		if s.Step != 0 {
			b.slicePositions(queryCall("ArrayLen", parent), s, w, child)
		}
	case expr.Filter:
		b.count(w, parent.method("Len"), func(i *code) {
			b.bind(s.Item, newItem(asValue, parent.method("Child", i)))
			b.onlyIf(b.test(s.Test), func() { child(i) })
		})
	default:
		b.ifFound(selectNode(node, s), take)
	}
}
