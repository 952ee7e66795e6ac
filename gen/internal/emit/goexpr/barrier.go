package goexpr

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Grouping and sorting keep tuples as columns, one slice a variable, so that a column which nothing
// reads later is dropped like any other unused variable.

// groupNumberName names the variable that leads from a group to its aggregates. No query can spell it.
const groupNumberName = "group#"

// tupleStream has body write the code for each tuple. It calls body at most once.
type tupleStream func(body func())

// column is a slice that holds a variable's value for each tuple.
type column struct {
	code   *code
	layout layout
	lists  bool
}

// addColumn declares a column at ahead, and appends s to it here.
func (b *builder) addColumn(ahead *block, hint string, s sequence, put func(layout, item) *code) column {
	if s.list != nil {
		c := column{b.declareAhead(ahead, hint+"s", primary("[]%s", b.sliceType(s.list.layout))), s.list.layout, true}
		b.appendTo(c.code, s.list.code)
		return c
	}
	l := columnLayout(s.item)
	c := column{code: b.declareAhead(ahead, hint+"s", b.sliceType(l)), layout: l}
	b.appendTo(c.code, put(l, s.item))
	return c
}

func (c column) at(i *code) sequence {
	if c.lists {
		return sequence{list: &list{c.code.index(i), c.layout}}
	}
	return sequence{item: c.layout.get(c.code.index(i))}
}

// groupBy runs the tuples here, and returns the stream of their groups, each with its number.
func (b *builder) groupBy(e *expr.FLWOR, number *expr.Var, each tupleStream) tupleStream {
	ahead := b.reserve()
	spend, columns := b.budget(ahead), map[*expr.Var]column{}
	var results map[*expr.Call]func(at *code) item
	each(func() {
		keys := make([]item, len(e.GroupBy))
		for i, key := range e.GroupBy {
			keys[i] = b.settle(key.Var.Name, b.one(key.Value, query.WrongType))
		}
		n, fresh := b.groupNumber(ahead, keys)
		in := accumulators{ahead: ahead, group: n}
		b.onlyIf(fresh, func() {
			for i, key := range e.GroupBy {
				columns[key.Var] = b.addColumn(ahead, key.Var.Name, sequence{item: keys[i]}, spend)
			}
			in.first = b.reserve()
		})
		for _, grouped := range e.Grouped {
			b.set(grouped.Var, b.evaluate(grouped.Value)) // this tuple's share of it
		}
		results = b.foldEarly(e, in)
		for _, grouped := range e.Grouped {
			if expr.Uses(afterGrouping(e), grouped.Var) {
				columns[grouped.Var] = b.groupColumn(grouped.Var, in, spend)
			}
		}
	})
	return func(body func()) {
		if len(columns) == 0 {
			return
		}
		b.count(dataLoop, length(columns[e.GroupBy[0].Var].code), func(i *code) {
			for _, grouped := range e.Grouped {
				b.set(grouped.Var, sequence{item: nothing})
			}
			b.set(number, sequence{item: position(i)})
			for call, result := range results {
				b.folded[call] = func() item { return result(b.vars[number].item.code) }
			}
			b.restore(columns, i)
			body()
		})
	}
}

// groupColumn keeps the items of a variable for each group.
func (b *builder) groupColumn(v *expr.Var, in accumulators, spend func(layout, item) *code) column {
	g := b.gather(func(out sink) { b.iterate(b.vars[v].sequence, out.take) })
	c := column{layout: g.layout(), lists: true}
	c.code = b.declareAhead(in.ahead, v.Name+"s", primary("[]%s", b.sliceType(c.layout)))
	b.in(in.first, func() { b.appendTo(c.code, null) })
	items := c.code.index(in.group)
	b.complete(g, func(it item) { b.update(c.code, "%s = append(%s, %s)", items, items, spend(c.layout, it)) })
	return c
}

// foldEarly has the aggregates of paths from grouped variables take each tuple as it comes,
// so that a group need not keep its tuples for them.
func (b *builder) foldEarly(e *expr.FLWOR, in accumulators) map[*expr.Call]func(at *code) item {
	results := map[*expr.Call]func(at *code) item{}
	for _, call := range expr.Find[*expr.Call](afterGrouping(e)) {
		fold := aggregates[call.Op.Name]
		if fold == nil {
			continue
		}
		base := call.Args[0]
		if path, ok := base.(*expr.Path); ok {
			base = path.Base
		}
		if ref, ok := base.(*expr.Ref); ok && slices.ContainsFunc(e.Grouped, func(g expr.Binding) bool { return g.Var == ref.Var }) {
			results[call] = fold(b, b.gather(func(out sink) { b.produce(call.Args[0], out) }), in)
		}
	}
	return results
}

// afterGrouping stands for the clauses that see the groups.
func afterGrouping(e *expr.FLWOR) expr.Expr { return &expr.FLWOR{OrderBy: e.OrderBy, Return: e.Return} }

func (b *builder) restore(columns map[*expr.Var]column, i *code) {
	for v, c := range columns {
		b.set(v, c.at(i))
	}
}

// settle returns a key in the form that it is compared in, and ready to be repeated.
func (b *builder) settle(hint string, key item) item {
	l := columnLayout(key)
	if l.form == asNative {
		l.form, l.goType = asValue, nil
	}
	return l.get(b.once(hint, b.put(l, key)))
}

// groupNumber returns the number of the group with these keys, and whether the group is new.
func (b *builder) groupNumber(ahead *block, keys []item) (n, fresh *code) {
	numbers := make([]*code, len(keys))
	for i, key := range keys {
		table, l := b.numbering(ahead, columnLayout(key))
		numbers[i], fresh = b.defineTwo("group", "fresh", table.method("Add", b.put(l, key)), table)
	}
	if len(keys) == 1 {
		return numbers[0], fresh
	}
	combined := primary("[%s]int", integer(len(keys)))
	table := b.declareAhead(ahead, "keys", primary("%s[%s]", queryName("Numbering"), combined))
	return b.defineTwo("group", "fresh", table.method("Add", primary("%s{%s}", combined, commas(numbers...))), table)
}

// orderBy runs the tuples of vars here, and returns them as a sorted stream.
func (b *builder) orderBy(e *expr.FLWOR, vars []*expr.Var, each tupleStream) tupleStream {
	ahead := b.reserve()
	spend, columns := b.budget(ahead), map[*expr.Var]column{}
	var keys []column
	each(func() {
		for _, key := range e.OrderBy {
			keys = append(keys, b.addColumn(ahead, "key", sequence{item: b.sortKey(key.Key)}, spend))
		}
		for _, v := range vars {
			if v.Name == groupNumberName || expr.Uses(e.Return, v) {
				columns[v] = b.addColumn(ahead, v.Name, b.vars[v].sequence, spend)
			}
		}
	})
	return func(body func()) {
		if keys == nil {
			return
		}
		i := newLocal("i")
		b.loop(dataLoop, []*code{newLocal("_"), i}, primary("range %s", b.sort(e.OrderBy, keys)), func() {
			b.restore(columns, i)
			body()
		})
	}
}

func (b *builder) sortKey(e expr.Expr) item {
	defer b.enter(e)()
	key := b.settle("key", b.one(e, query.BadSortKey))
	if kind := key.kind(); kind != value.KindNumber && kind != value.KindString {
		key = b.settle("key", b.box(key))
		b.check(queryCall("CheckKey", key.code))
	}
	return key
}

// sort returns the positions of the tuples in order.
func (b *builder) sort(specs []expr.OrderKey, keys []column) *code {
	left, right := primary("a"), primary("b")
	var (
		steps    = primary("")
		failures = map[int]*code{}
	)
	for i, key := range keys {
		compare := qualified("cmp", "Compare")
		if key.layout.form == asValue {
			order := b.define("order", primary("%s{EmptyGreatest: %s}", queryName("KeyOrder"), boolean(specs[i].EmptyGreatest)))
			compare, failures[i] = primary("%s.Compare", order), primary("%s.Err", order)
		}
		order := call(compare, key.code.index(left), key.code.index(right))
		if specs[i].Descending {
			order = call(compare, key.code.index(right), key.code.index(left))
		}
		if i == len(keys)-1 {
			steps = primary("%sreturn %s", steps, order)
		} else {
			steps = primary("%sif order := %s; order != 0 {\nreturn order\n}\n", steps, order)
		}
	}
	positions := b.define("sorted", queryCall("Order", length(keys[0].code), primary("func(a, b int) int {\n%s\n}", steps)))
	for i, spec := range specs {
		if err := failures[i]; err != nil {
			// Naming the positions keeps the sort, which finds the error, even if nothing else reads them.
			b.failIf(and(binary(length(positions), ">", integer(1)), binary(err, "!=", null)), queryCall("At", quote(spec.Key.About().Pointer), err))
		}
	}
	return positions
}
