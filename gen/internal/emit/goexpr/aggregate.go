package goexpr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

func (b *builder) exists(e expr.Expr) *code {
	if !isMany(e) {
		return b.item(e).exists()
	}
	if n, ok := b.childCount(e); ok {
		return b.relate(n, expr.Greater, b.constant(value.Int(0)))
	}
	return b.some(func(test func(*code)) { b.source(e)(func(item) { test(yes) }) })
}

func (b *builder) head(e expr.Expr) item {
	if !isMany(e) {
		return b.item(e)
	}
	return b.capture(func(out sink) {
		b.breakable(func(leave func()) {
			b.source(e)(func(it item) {
				out.take(it)
				leave()
			})
		})
	})
}

// accumulators is where an aggregate keeps its state: in variables, or in a column for each group.
type accumulators struct {
	ahead *block
	group *code  // the number of the group at hand, or nil
	first *block // runs when that group is new
}

// accumulator declares one. The code of its state is for the group at, if there are groups.
func (b *builder) accumulator(in accumulators, hint string, goType *code) (variable *code, state func(at *code) *code) {
	if in.group == nil {
		variable = b.declareAhead(in.ahead, hint, goType)
		return variable, func(*code) *code { return variable }
	}
	variable, initial := b.declareAhead(in.ahead, hint+"s", primary("[]%s", goType)), zero
	if goType.foreign != nil {
		initial = primary("%s{}", goType)
	}
	b.in(in.first, func() { b.appendTo(variable, initial) })
	return variable, variable.index
}

// An aggregate takes the items of a gathering, and returns the function that reads its result.
type aggregate func(b *builder, g gathering, in accumulators) (result func(at *code) item)

func (b *builder) aggregate(e *expr.Call, fold aggregate) item {
	arg := e.Args[0]
	if result := b.folded[e]; result != nil {
		return result()
	}
	if e.Op.Name == "$count" {
		if n, ok := b.childCount(arg); ok {
			return b.orZero(n)
		}
		if ref, ok := arg.(*expr.Ref); ok && b.vars[ref.Var].list != nil {
			return position(length(b.vars[ref.Var].list.code))
		}
	}
	g := b.gather(func(out sink) { b.produce(arg, out) })
	return fold(b, g, accumulators{ahead: g.ahead})(nil)
}

func (b *builder) tally(g gathering, in accumulators) func(at *code) item {
	count, state := b.accumulator(in, "count", primary("int"))
	b.complete(g, func(item) { b.update(count, "%s++", state(in.group)) })
	return func(at *code) item { return position(state(at)) }
}

func (b *builder) sum(g gathering, in accumulators) func(at *code) item {
	isBoxed := func(s site) bool {
		f := unwrap(s.item).form
		return f != asFloat && f != asInt && f != asUint
	}
	if !slices.ContainsFunc(g.sites, isBoxed) {
		sum, state := b.accumulator(in, "sum", primary("float64"))
		b.complete(g, func(it item) { b.update(sum, "%s += %s", state(in.group), unwrap(it).float()) })
		return func(at *code) item { return newItem(asFloat, state(at)) }
	}
	sum, state := b.accumulator(in, "sum", queryName("Sum"))
	b.complete(g, func(it item) { b.update(sum, "%s", state(in.group).method("Add", b.value(it))) })
	return func(at *code) item { return newItem(asFloat, b.try("sum", state(at).method("Result"))) }
}

func (b *builder) average(g gathering, in accumulators) func(at *code) item {
	sum, count := b.sum(g, in), b.tally(g, in)
	return func(at *code) item {
		n := count(at)
		return newItem(asFloat, binary(sum(at).code, "/", n.float())).onlyWhen(binary(n.code, ">", zero))
	}
}

func extreme(method string) aggregate {
	return func(b *builder, g gathering, in accumulators) func(at *code) item {
		best, state := b.accumulator(in, method, queryName("Extreme"))
		b.complete(g, func(it item) { b.update(best, "%s", state(in.group).method(method, b.value(it))) })
		return func(at *code) item { return maybeValue(b.try(method, state(at).method("Result"))) }
	}
}

// numbering declares the table that numbers distinct keys, and returns how they are to be kept.
func (b *builder) numbering(ahead *block, l layout) (table *code, keys layout) {
	if l.form == asText || l.form == asInt || l.form == asUint || l.form == asBool {
		return b.declareAhead(ahead, "keys", primary("%s[%s]", queryName("Numbering"), b.goType(l))), l
	}
	return b.declareAhead(ahead, "keys", queryName("Keys")), layout{optional: l.optional}
}

func (b *builder) distinct(e *expr.Call, out sink) {
	ahead := b.reserve()
	spend := b.budget(ahead)
	b.produce(e.Args[0], sink{take: func(it item) {
		table, l := b.numbering(ahead, layoutOf(it))
		key := b.once("key", b.put(l, it))
		if l.form != asValue || it.form == asValue {
			l.built = it.built
			it = l.get(key)
		}
		_, fresh := b.defineTwo("n", "fresh", table.method("Add", key), table)
		b.onlyIf(fresh, func() {
			spend(l, l.get(key))
			out.take(it)
		})
	}})
}
