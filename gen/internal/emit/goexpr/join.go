package goexpr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
)

// joinPlan is how a `$for` that an enclosing loop repeats finds its items by hashing.
type joinPlan struct {
	key    expr.Expr   // depends on the loop's variable, and on nothing that the enclosing loop changes
	probe  expr.Expr   // known before the loop
	others []expr.Expr // the conditions besides that the two are equal
	depth  int         // the index is declared before the open loop at this depth
}

// planJoin looks for an equality that picks the items of the first loop. Skipping the other
// items must not skip an error, so nothing that is evaluated before the equality may fail.
func (b *builder) planJoin(loops []expr.For, lets []expr.Binding, conditions []expr.Expr) (joinPlan, bool) {
	loop := loops[0]
	if loop.At != nil || loop.AllowEmpty || loop.Window != nil || len(b.loops) == 0 ||
		slices.ContainsFunc(loops[1:], func(later expr.For) bool { return mayFail(later.Source) }) ||
		slices.ContainsFunc(lets, func(let expr.Binding) bool { return mayFail(let.Value) }) {
		return joinPlan{}, false
	}
	later := (&expr.FLWOR{For: loops[1:], Let: lets}).TupleVars()
	for i, condition := range conditions {
		if isMany(condition) || mayFail(condition) {
			break
		}
		equality, ok := condition.(*expr.Compare)
		if !ok || equality.Relation != expr.Equal || equality.InFilter || isMany(equality.Left) || isMany(equality.Right) ||
			slices.ContainsFunc(later, func(v *expr.Var) bool { return expr.Uses(equality, v) }) {
			continue
		}
		plan := joinPlan{key: equality.Left, probe: equality.Right, others: slices.Concat(conditions[:i], conditions[i+1:])}
		if expr.Uses(plan.probe, loop.Var) {
			plan.key, plan.probe = plan.probe, plan.key
		}
		plan.depth = max(b.depthOf(loop.Source), b.depthOf(plan.key))
		if expr.Uses(plan.key, loop.Var) && !expr.Uses(plan.probe, loop.Var) && b.depthOf(plan.probe) != changing &&
			plan.depth < len(b.loops) && b.weightFrom(plan.depth) > innerLoop && !isRange(loop.Source) {
			return plan, true
		}
	}
	return joinPlan{}, false
}

// depthOf returns how many of the open loops may change the value of e.
func (b *builder) depthOf(e expr.Expr) int {
	depth := 0
	for _, ref := range expr.Find[*expr.Ref](e) {
		depth = max(depth, b.vars[ref.Var].depth)
	}
	return depth
}

// join builds its index when the loop is first reached, which is when the source would first be evaluated.
func (b *builder) join(loop expr.For, plan joinPlan, body func()) {
	ahead, probe := b.loops[plan.depth].ahead, b.item(plan.probe)
	var (
		table, index *code
		keys, rows   layout
	)
	indexed := b.declareAhead(ahead, "indexed", primary("bool"))
	b.onlyIf(not(indexed), func() {
		b.assign(indexed, yes)
		outer := b.loops
		b.loops = slices.Clip(outer[:plan.depth]) // those between do not repeat this
		spend := b.budget(b.reserve())
		b.unpacked(loop.Source, func(row item) {
			row = b.bind(loop.Var, row)
			b.whenPresent(b.item(plan.key), func(key item) {
				table, keys = b.numbering(ahead, layoutOf(key, probe))
				rows = layoutOf(row)
				index = b.declareAhead(ahead, "index", primary("%s[%s]", queryName("Index"), b.goType(rows)))
				n, _ := b.defineTwo("n", "fresh", table.method("Add", b.put(keys, key)), table)
				b.update(index, "%s", index.method("Add", n, spend(rows, row)))
			})
		})
		b.loops = outer
	})
	if index == nil {
		return
	}
	b.whenPresent(probe, func(probe item) {
		at, first := newLocal("at"), index.method("First", table.method("Find", b.put(keys, probe)))
		b.loop(dataLoop, nil, primary("%s := %s; %s > 0; %s = %s", at, first, at, at, index.method("Next", at)), func() {
			b.set(loop.Var, sequence{item: rows.get(b.define(loop.Var.Name, index.method("Item", at)))})
			body()
		})
	})
}
