package goexpr

import (
	"math"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// variable is where a query's variable is in Go.
type variable struct {
	sequence
	depth int // how many loops are open around its binding
}

// changing is the depth of an accumulator, which keeps its value in no loop.
const changing = math.MaxInt

func (b *builder) set(v *expr.Var, s sequence) { b.vars[v] = variable{s, len(b.loops)} }

// bind makes an item a variable's value.
func (b *builder) bind(v *expr.Var, it item) item {
	if it.isNative(shape.GoStruct) && it.when == yes && it.code.owner().local == nil && it.binding == nil {
		it.code = unary("*", b.define(v.Name, it.code.address()))
	}
	it = b.pin(v.Name, it)
	b.set(v, sequence{item: it})
	return it
}

func usesVariable(e expr.Expr) bool { return expr.Find[*expr.Ref](e) != nil }

func (b *builder) let(binding expr.Binding) {
	s := b.evaluateAs(binding.Var.Name, binding.Value)
	if usesVariable(binding.Value) {
		b.limit(s)
	}
	b.hold(s)
	b.set(binding.Var, s)
}

func (b *builder) flwor(e *expr.FLWOR, out sink) {
	if e.Fold != nil {
		b.iterate(b.fold(e), out.take)
		return
	}
	if take := out.take; len(e.For) > 0 && readsOutside(e.Return, e) {
		out.take = func(it item) { // each tuple may repeat the same large value
			kind := unwrap(it).kind()
			it.built = it.built || kind == value.KindString || mayNest(kind)
			take(it)
		}
	}
	b.clauses(e, func() { b.produce(e.Return, out) })
}

// readsOutside reports whether e reads a large constant or anything that the phrase does not iterate.
func readsOutside(e expr.Expr, phrase *expr.FLWOR) bool {
	return expr.Contains(e, func(e expr.Expr) bool {
		switch e := e.(type) {
		case *expr.Ref:
			return !slices.ContainsFunc(phrase.For, func(loop expr.For) bool { return loop.Var == e.Var && loop.Window == nil })
		case *expr.Literal:
			return e.Value.Size() > maxRepeated
		case *expr.Root:
			return true
		}
		return false
	})
}

func (b *builder) fold(e *expr.FLWOR) sequence {
	v := e.Fold.Var
	var s sequence
	next := func(e expr.Expr) *code {
		evaluated := b.evaluate(e)
		b.limit(evaluated)
		b.hold(evaluated)
		if v.Card == expr.Many {
			return b.values(evaluated)
		}
		return b.value(evaluated.item)
	}
	accumulator := b.define(v.Name, next(e.Fold.Value))
	if v.Card == expr.Many {
		s.list = &list{accumulator, layout{built: true}}
	} else {
		s.item = layout{optional: v.Card == expr.Optional, built: true}.get(accumulator)
	}
	b.vars[v] = variable{s, changing}
	b.clauses(e, func() { b.assign(accumulator, next(e.Return)) })
	return s
}

// clauses has body write the code for each tuple that reaches `$return`.
func (b *builder) clauses(e *expr.FLWOR, body func()) {
	each := func(body func()) { b.tuples(e.For, e.Let, conjuncts(e.Where), body) }
	vars := e.TupleVars()
	if e.GroupBy != nil {
		vars = []*expr.Var{{Name: groupNumberName}}
		each = b.groupBy(e, vars[0], each)
		for _, binding := range slices.Concat(e.GroupBy, e.Grouped) {
			vars = append(vars, binding.Var)
		}
	}
	if e.OrderBy != nil {
		each = b.orderBy(e, vars, each)
	}
	number := b.counter(e.Count)
	each(func() {
		number()
		body()
	})
}

// counter returns a function that writes the step to a position's next value. v may be nil.
func (b *builder) counter(v *expr.Var) (step func()) {
	if v == nil {
		return func() {}
	}
	at := b.define(v.Name, primary("int64(-1)"))
	return func() {
		b.update(at, "%s++", at)
		b.set(v, sequence{item: newItem(asInt, at)})
	}
}

// conjuncts returns the conditions that must all hold for a test, which may be nil, to be true.
func conjuncts(test expr.Expr) []expr.Expr {
	if logic, ok := test.(*expr.Logic); ok && !logic.Or {
		return logic.Operands
	}
	if test == nil {
		return nil
	}
	return []expr.Expr{test}
}

// tuples has body write the code for each tuple of the bindings that meets the conditions.
func (b *builder) tuples(loops []expr.For, lets []expr.Binding, conditions []expr.Expr, body func()) {
	if len(loops) == 0 {
		for _, binding := range lets {
			b.let(binding)
		}
		cond := yes
		if len(conditions) > 0 {
			cond = b.logic(&expr.Logic{Operands: conditions})
		}
		b.onlyIf(cond, body)
		return
	}
	if j, ok := b.planJoin(loops, lets, conditions); ok {
		b.join(loops[0], j, func() { b.tuples(loops[1:], lets, j.others, body) })
		return
	}
	b.forClause(loops[0], func() { b.tuples(loops[1:], lets, conditions, body) })
}

// unpacked has take write the code for each item that `$for` finds in source.
func (b *builder) unpacked(source expr.Expr, take func(item)) {
	take = b.here(take)
	defer b.enter(source)()
	w := dataLoop
	if isMany(source) {
		w = innerLoop
	}
	b.source(source)(func(it item) {
		if it.built && usesVariable(source) {
			it = b.pin("item", it)
			b.limit(sequence{item: it})
		}
		b.unpack(it, w, take)
	})
}

func (b *builder) forClause(loop expr.For, body func()) {
	if loop.Window != nil || loop.AllowEmpty {
		b.runs(loop, body)
		return
	}
	number := b.counter(loop.At)
	b.forItems(loop.Source, func(it item) {
		number()
		b.bind(loop.Var, it)
		body()
	})
}

// forItems is like unpacked, but counts through a `$range` of any length.
func (b *builder) forItems(source expr.Expr, take func(item)) {
	if call, _ := source.(*expr.Call); isRange(source) {
		b.numbers(call, false, take)
	} else {
		b.unpacked(source, take)
	}
}

func isRange(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && call.Op.Name == "$range"
}

// runs writes a `$for` that must know the number of its items.
func (b *builder) runs(loop expr.For, body func()) {
	items := b.collect(func(out sink) { b.unpacked(loop.Source, out.take) })
	n := length(items.code)
	var size, step *code
	if w := loop.Window; w != nil {
		least := integer(1)
		if size, step = integer(w.Size), integer(w.Step); w.Sliding {
			least = size
		}
		n = b.define("windows", queryCall("Windows", n, least, step))
	}
	tuples := n
	if loop.AllowEmpty {
		tuples = primary("max(%s, 1)", n)
	}
	b.count(dataLoop, tuples, func(i *code) {
		exists := yes
		if loop.AllowEmpty {
			i, exists = b.define("i", primary("min(%s, %s-1)", i, n)), binary(n, ">", zero)
		}
		if loop.At != nil {
			b.set(loop.At, sequence{item: position(i)})
		}
		if loop.Window != nil {
			window := b.define(loop.Var.Name, queryCall("Window", items.code, i, size, step))
			b.set(loop.Var, sequence{list: &list{window, items.layout}})
		} else {
			b.bind(loop.Var, items.layout.get(items.code.index(i)).onlyWhen(exists))
		}
		body()
	})
}

func (b *builder) quantifier(e *expr.Quantifier) *code {
	if e.Every {
		return not(b.some(func(test func(*code)) { b.tuples(e.For, nil, nil, func() { test(not(b.test(e.Test))) }) }))
	}
	return b.some(func(test func(*code)) { b.tuples(e.For, nil, conjuncts(e.Test), func() { test(yes) }) })
}
