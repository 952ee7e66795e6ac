package goexpr

import "sync"

// weight says how a loop multiplies the work of those around it.
type weight int

const (
	innerLoop   weight = iota // over the parts of an enclosing loop's item, so together they are linear
	dataLoop                  // as long as some value
	countedLoop               // as long as the query likes

	// unbounded is the weight from which the input's size no longer limits work and memory.
	unbounded = countedLoop
)

type openLoop struct {
	weight weight
	ahead  *block // just before the loop
	heed   func() // makes the loop notice that the context has ended

	lookups map[lookup]*code // the value.Lookups that are declared ahead
}

// weightFrom returns the weight of the open loops but for the outermost depth.
func (b *builder) weightFrom(depth int) weight {
	var total weight
	for _, loop := range b.loops[depth:] {
		total += loop.weight
	}
	return total
}

func (b *builder) loop(w weight, defines []*code, header *code, body func()) {
	start, place := &block{}, b.place
	heed := sync.OnceFunc(func() {
		if b.env.Context != nil {
			defer b.at(place)()
			b.in(start, func() { b.check(b.pace.method("Step", b.context())) })
		}
	})
	b.loops = append(b.loops, openLoop{w, b.reserve(), heed, map[lookup]*code{}})
	if w > innerLoop && b.weightFrom(0) >= unbounded {
		heed()
	}
	b.add(&stmt{kind: forStmt, defines: defines, line: header, body: b.aside(func() {
		b.attach(start)
		body()
	})})
	b.loops = b.loops[:len(b.loops)-1]
}

// laborious says that the code at hand may take as long as a loop, so that one around it is long.
func (b *builder) laborious() {
	if n := len(b.loops); n > 0 {
		b.loops[n-1].heed()
	}
}

// count has body write the code for each int below n.
func (b *builder) count(w weight, n *code, body func(i *code)) {
	i := newLocal("i")
	b.loop(w, []*code{i}, primary("range %s", n), func() { body(i) })
}

// budget returns a function like [builder.put] for the items of one collection that begins at ahead.
// Where the input's size does not bound the collection, it counts them against the limits.
func (b *builder) budget(ahead *block) func(layout, item) *code {
	var budget *code
	depth := len(b.loops)
	return func(l layout, it item) *code {
		kept, w := b.put(l, it), b.weightFrom(depth)
		if w < unbounded && (w < dataLoop || !it.built && b.rule == nil) {
			return kept
		}
		if budget == nil && b.rule != nil {
			b.in(ahead, func() { budget = b.define("budget", b.rule.newBudget()) })
		} else if budget == nil {
			budget = b.declareAhead(ahead, "budget", queryName("Budget"))
		}
		size := zero
		switch l.form {
		case asValue:
			kept = b.once("item", kept)
			size = kept.method("Size")
		case asText:
			kept = b.once("item", kept)
			size = primary("int64(%s)", length(kept))
		default:
		}
		b.check(budget.method("Take", size))
		return kept
	}
}

// limit refuses a sequence that has grown too large. It is for variables, since only through
// one can a query use its own result twice, and so double it at every step.
func (b *builder) limit(s sequence) {
	switch {
	case s.list != nil && s.list.layout.built:
		if s.list.layout.form == asValue {
			b.check(queryCall("Check", primary("%s...", s.list.code)))
		} else {
			b.check(queryCall("CheckSize", length(s.list.code), zero))
		}
	case s.list == nil && s.item.built:
		b.onlyIf(s.item.when, func() {
			if s.item.form == asText {
				b.check(queryCall("CheckSize", zero, primary("int64(%s)", length(s.item.code))))
			} else {
				b.check(queryCall("Check", b.value(s.item.certain())))
			}
		})
	}
}
