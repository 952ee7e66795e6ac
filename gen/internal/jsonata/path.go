package jsonata

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	run "github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// tuples says that a path's items are tuples, and what they bind.
type tuples struct{ names []string }

func (t *tuples) with(names ...string) *tuples {
	if t != nil {
		names = slices.Concat(t.names, names)
	}
	return &tuples{slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })}
}

// within lowers n for one item of a path, which is a tuple if t is set.
func (l *lowerer) within(n *node, item expr.Expr, s scope, t *tuples) expr.Expr {
	if t == nil {
		return l.lower(n, s.on(item))
	}
	s = s.on(l.call("Focus", item)).inner()
	for _, name := range t.names {
		s.frame.fixed[name] = l.call("Collapse", l.call("Bound", item, l.text(name)))
	}
	return l.block([]*node{n}, s, nil)
}

func isIndex(predicate *node) bool {
	_, isNumber := predicate.value.Float()
	return isNumber
}

func (l *lowerer) filter(items expr.Expr, predicate *node, s scope, t *tuples) expr.Expr {
	if isIndex(predicate) {
		return l.call("Index", items, l.literal(predicate.value))
	}
	return l.loop("filter", l.call("Filter", items), l.turn("Put", func(item expr.Expr) expr.Expr {
		if t != nil {
			return l.within(predicate, item, s, t)
		}
		s := s.on(item)
		s.kept = true
		return l.lower(predicate, s)
	}))
}

func (l *lowerer) stages(items expr.Expr, step *node, s scope, t *tuples) (expr.Expr, *tuples) {
	for _, stage := range step.stages {
		if stage.predicate != nil {
			items = l.filter(items, stage.predicate, s, t)
		} else {
			items, t = l.call("Numbered", items, l.text(stage.index)), t.with(stage.index)
		}
	}
	return items, t
}

// walk is a path that is being lowered.
type walk struct {
	*lowerer
	scope
	whole  *node
	keep   bool
	tuples *tuples
}

func (l *lowerer) path(n *node, s scope) expr.Expr {
	w := &walk{lowerer: l, scope: s, whole: n, keep: n.keep || n.keepsSteps}
	items := w.start(n.parts[0], n.parts[1:])
	if n.grouping == nil {
		return items
	}
	if w.tuples != nil && n.last().kind == sortNode && !n.last().binds {
		refuseAfterSort(n.grouping)
	}
	return l.group(l.reused(items, n), n.grouping, s, w.tuples)
}

func refuseAfterSort(n *node) {
	refuse(Unsupported, n.offset, "in a path with @, # or %%, a predicate, #, sort or grouping straight after a sort is not supported")
}

// end gives the value of the path from what its last step has gathered.
func (w *walk) end(results expr.Expr) expr.Expr {
	if w.keep {
		return w.call("KeepPath", results)
	}
	return w.call("Last", results)
}

// pass hands on what a step has gathered.
func (w *walk) pass(results expr.Expr, rest []*node) expr.Expr {
	switch {
	case len(rest) > 0:
		return w.steps(w.call("Items", results), rest)
	case w.whole.grouping != nil && !w.keep:
		return results
	}
	return w.end(results)
}

// start lowers a path from its first step, for which the context item is the input.
func (w *walk) start(first *node, rest []*node) expr.Expr {
	if member := w.member(first, rest); member != nil {
		if len(rest) == 1 {
			return w.pass(member, nil)
		}
		return w.steps(member, rest[1:])
	}
	single := w.top || first.kind == variableNode
	switch {
	case first.whole:
		return w.leading(first, rest)
	case first.binds && single:
		return w.steps(w.call("Alone", w.startingFocus(first)), w.whole.parts)
	case first.binds:
		return w.steps(w.call("Context", w.focus(first)), w.whole.parts)
	case single:
		results, _ := w.stages(w.lower(first, w.scope), first, w.scope, nil)
		return w.pass(results, rest)
	case first.kind == nameNode && first.isPlain():
		return w.steps(w.focus(first), w.whole.parts)
	}
	return w.pass(w.each("EachFirst", w.focus(first), first), rest)
}

// startingFocus refuses a first step that reads a context item where there is none.
func (w *walk) startingFocus(first *node) expr.Expr {
	if w.top && w.Input == nil {
		probe := *w.lowerer
		probe.Variable, probe.Member = nil, nil
		probe.lower(first, w.inner())
	}
	return w.focus(nil)
}

func (n *node) isPlain() bool {
	return n.stages == nil && n.predicates == nil && n.grouping == nil && !n.binds && (n.kind != nameNode || !run.IsInherited(n.text))
}

// member asks the options for a path that begins `$name.member`. It returns nil unless that can stand for both steps.
func (w *walk) member(first *node, rest []*node) expr.Expr {
	if w.Member == nil || first.kind != variableNode || first.text == "" || first.text == "$" || w.frame.has(first.text) ||
		!first.isPlain() || len(rest) == 0 || rest[0].kind != nameNode {
		return nil
	}
	e, err := w.Member(first.text, rest[0].text)
	if e = resolved(first, e, err); e == nil || rest[0].isPlain() {
		return e
	}
	// The step has more to do, and so gets an object of that one member.
	w.asked[first] = &expr.Object{Info: w.at(), Members: []expr.Member{{Name: rest[0].text, Value: e}}}
	return nil
}

// leading lowers a path that begins with an array constructor, which is evaluated only once.
func (w *walk) leading(first *node, rest []*node) expr.Expr {
	if first.binds || len(rest) == 0 || rest[0].binds && first.predicates != nil {
		refuse(Unsupported, first.offset, "@, # or %% on an array constructor that begins a path is not supported; put it in a variable")
	}
	s := w.scope
	s.focus = func(at *node) expr.Expr { return w.call("Wrapped", w.focus(at)) }
	return w.let("array", w.lower(first, s), func(array expr.Expr) expr.Expr {
		empty, items := array, array // an empty one ends the path
		if w.whole.keepsSteps {
			empty, items = w.call("KeepPath", array), w.call("Found", array, w.literal(value.Bool(true)), w.text("in the constructor that begins a path with []"))
		}
		return w.choose(w.call("IsEmpty", array), empty, w.steps(w.call("Leading", items), rest))
	})
}

func (w *walk) steps(items expr.Expr, steps []*node) expr.Expr {
	switch {
	case len(steps) > 0:
	case w.whole.binds || w.whole.grouping != nil: // what follows needs the tuples
		return items
	default:
		return w.end(w.call("Foci", items))
	}
	if pairs := w.whole.grouping; !steps[0].binds || w.tuples != nil || pairs == nil || len(pairs.parts) == 0 {
		return w.step(items, steps[0], steps[1:])
	}
	return w.let("items", items, func(items expr.Expr) expr.Expr {
		return w.call("Found", w.step(items, steps[0], steps[1:]), items, w.text("to group in a path with @, # or %"))
	})
}

func (w *walk) step(items expr.Expr, step *node, rest []*node) expr.Expr {
	switch {
	case step.kind == sortNode:
		if items = w.sort(items, step); w.tuples == nil && len(rest) == 0 {
			return w.pass(items, nil)
		}
		if w.tuples != nil && !step.binds && len(rest) > 0 && rest[0].kind == sortNode {
			refuseAfterSort(rest[0])
		}
		return w.steps(items, rest)
	case step.binds || w.tuples != nil:
		return w.steps(w.bindStep(items, step), rest)
	case step.kind != nameNode || !step.isPlain():
		return w.pass(w.each("Each", items, step), rest)
	case len(rest) > 0:
		return w.steps(w.call("Field", items, w.text(step.text)), rest)
	case w.keep:
		return w.call("KeptField", items, w.text(step.text))
	}
	return w.call("LastField", items, w.text(step.text))
}

func (w *walk) each(start string, items expr.Expr, step *node) expr.Expr {
	return w.loop("step", w.call(start, items), w.turn("Put", func(item expr.Expr) expr.Expr {
		results, _ := w.stages(w.within(step, item, w.scope, nil), step, w.scope, nil)
		return results
	}))
}

func (w *walk) bindStep(items expr.Expr, step *node) expr.Expr {
	start := w.call("Bind", items, w.text(step.item), w.text(step.index), w.text(step.parent))
	items = w.loop("step", start, w.turn("Put", func(item expr.Expr) expr.Expr { return w.within(step, item, w.scope, w.tuples.with()) }))
	items, w.tuples = w.stages(items, step, w.scope, w.tuples.with(step.bound()...))
	return items
}

// bound returns the names that a step binds, with those of a path inside it that a `%` reaches into.
func (n *node) bound() []string {
	names := []string{n.item, n.index, n.parent}
	switch {
	case !n.binds:
	case n.kind == blockNode && len(n.parts) > 0:
		names = append(names, n.last().bound()...)
	case n.kind == pathNode:
		for _, step := range n.parts {
			names = append(names, step.bound()...)
			for _, stage := range step.stages {
				names = append(names, stage.index)
			}
		}
	}
	return names
}

func (w *walk) sort(items expr.Expr, step *node) expr.Expr {
	loop := &expr.Loop{Info: w.at(), Name: "sort", Start: w.call("Sort", items)}
	for i, term := range step.parts {
		method := "Ascending"
		if step.descending[i] {
			method = "Descending"
		}
		loop.Passes = append(loop.Passes, []expr.Turn{w.turn(method, func(item expr.Expr) expr.Expr { return w.within(term, item, w.scope, w.tuples) })})
	}
	items = loop
	switch {
	case w.tuples == nil && step.binds:
		items, w.tuples = w.call("Numbered", items, w.text(step.index)), w.tuples.with(step.index)
	case w.tuples != nil && (step.binds || slices.ContainsFunc(step.stages, func(s stage) bool { return !isIndex(s.predicate) })):
		refuseAfterSort(step)
	}
	items, w.tuples = w.stages(items, step, w.scope, w.tuples)
	return items
}
