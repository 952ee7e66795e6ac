package goexpr

import (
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

func (b *builder) countItems(e expr.Expr) item {
	if n, ok := b.childCount(e); ok {
		return b.orZero(n)
	}
	if ref, ok := e.(*expr.Ref); ok && b.vars[ref.Var].list != nil {
		return position(length(b.vars[ref.Var].list.code))
	}
	count := b.define("count", zero)
	b.produce(e, sink{small: true, take: func(item) { b.update(count, "%s++", count) }})
	return position(count)
}

// total returns the sum of the items, and their number as an int.
func (b *builder) total(e expr.Expr) (sum item, count *code) {
	count = b.define("count", zero)
	g := b.gather(func(out sink) { b.produce(e, out) })
	unboxed := true
	for _, s := range g.sites {
		f := unwrap(s.item).form
		unboxed = unboxed && (f == asFloat || f == asInt || f == asUint)
	}
	goType := queryName("Sum")
	if unboxed {
		goType = primary("float64")
	}
	total := b.declareAhead(g.ahead, "sum", goType)
	b.complete(g, func(it item) {
		if b.update(count, "%s++", count); unboxed {
			b.update(total, "%s += %s", total, unwrap(it).float())
		} else {
			b.update(total, "%s", total.method("Add", b.value(it)))
		}
	})
	if !unboxed {
		total = b.try("sum", total.method("Result"))
	}
	return newItem(asFloat, total), count
}

func (b *builder) average(e expr.Expr) item {
	sum, count := b.total(e)
	return newItem(asFloat, binary(sum.code, "/", position(count).float())).onlyWhen(binary(count, ">", zero))
}

func (b *builder) extreme(method string, e expr.Expr) item {
	extreme := b.declare(method, queryName("Extreme"))
	b.produce(e, sink{small: true, take: func(it item) { b.update(extreme, "%s", extreme.method(method, b.value(it))) }})
	return maybeValue(b.try(method, extreme.method("Result")))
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
