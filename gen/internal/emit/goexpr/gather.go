package goexpr

import "slices"

// sink is the consumer of a sequence.
type sink struct {
	take func(item) // writes the code for one item, which exists
	// small means that take writes a line or two, so each part of a producer may call it.
	// Any other sink is called at most once, which keeps the output linear in the query.
	small bool
}

// site is a place where a producer hands over an item. Its code is written once all sites are known.
type site struct {
	block *block
	item  item
	loops []openLoop
}

// gathering is a producer that has been compiled but for its sites.
type gathering struct {
	ahead *block // just before the producer
	body  *block
	sites []site
}

func (b *builder) gather(produce func(sink)) gathering {
	g := gathering{ahead: b.reserve(), body: b.reserve()}
	b.in(g.body, func() {
		produce(sink{small: true, take: func(it item) {
			if it.when != no {
				g.sites = append(g.sites, site{b.attach(&block{yields: it.isCertain()}), it, slices.Clone(b.loops)})
			}
		}})
	})
	return g
}

func (g gathering) layout() layout {
	items := make([]item, len(g.sites))
	for i, s := range g.sites {
		items[i] = s.item
	}
	return layoutOf(items...)
}

// declareAhead declares a variable where all sites and what follows them can see it.
func (b *builder) declareAhead(ahead *block, hint string, goType *code) (variable *code) {
	b.in(ahead, func() { variable = b.declare(hint, goType) })
	return variable
}

// complete has write fill each site.
func (b *builder) complete(g gathering, write func(item)) {
	outer := b.loops
	for _, s := range g.sites {
		b.loops = s.loops
		b.in(s.block, func() { write(s.item) })
	}
	b.loops = outer
}

// capture returns the last item that produce hands over. Here it may hand over ones that do not exist.
func (b *builder) capture(produce func(sink)) item {
	g := b.gather(produce)
	if len(g.sites) == 0 {
		return nothing
	}
	if cond, ok := g.body.reach(g.sites[0].block); ok && len(g.sites) == 1 {
		return g.sites[0].item.onlyWhen(cond)
	}
	l, certain := g.layout(), g.body.alwaysYields(g.sites)
	l.optional = !certain && (l.form == asValue || l.form == asNative)
	result := b.declareAhead(g.ahead, "result", b.goType(l))
	found := yes
	if !certain && !l.optional {
		found = b.declareAhead(g.ahead, "ok", primary("bool"))
	}
	b.complete(g, func(it item) {
		b.onlyIf(it.when, func() {
			b.assign(result, b.put(l, it.certain()))
			if found != yes {
				b.assign(found, yes)
			}
		})
	})
	return l.get(result).onlyWhen(found)
}

// under returns the item that build gives where cond holds, and none elsewhere.
func (b *builder) under(cond *code, build func() item) item {
	if cond == yes {
		return build()
	}
	return b.capture(func(out sink) { b.onlyIf(cond, func() { out.take(build()) }) })
}

// reach returns the condition under which target runs, if nothing that it may read is out of scope after k.
func (k *block) reach(target *block) (cond *code, ok bool) {
	if k == target {
		return yes, true
	}
	for _, s := range k.stmts {
		switch {
		case s.kind == groupStmt && s.line == nil:
			if cond, ok := s.body.reach(target); ok {
				return cond, true
			}
		case s.kind != ifStmt:
		case s.body.isEmpty():
			if cond, ok := s.body.reach(target); ok {
				return and(s.line, cond), true
			}
		}
	}
	return nil, false
}

// alwaysYields reports whether every way through k passes one of the sites, with an item that exists.
func (k *block) alwaysYields(sites []site) bool {
	if k.yields {
		return slices.ContainsFunc(sites, func(s site) bool { return s.block == k })
	}
	return slices.ContainsFunc(k.stmts, func(s *stmt) bool {
		if s.kind == ifStmt {
			return s.body.alwaysYields(sites) && s.orElse.alwaysYields(sites)
		}
		return s.kind == groupStmt && s.line == nil && s.body.alwaysYields(sites)
	})
}

// list is a Go slice of items.
type list struct {
	code   *code
	layout layout
}

func (b *builder) collect(produce func(sink)) list {
	g := b.gather(produce)
	l := g.layout()
	items, spend := b.declareAhead(g.ahead, "items", b.sliceType(l)), b.budget(g.ahead)
	b.complete(g, func(it item) { b.appendTo(items, spend(l, it)) })
	l.built = l.built || len(g.sites) > 1
	return list{items, l}
}

func (b *builder) appendTo(slice, element *code) {
	b.update(slice, "%s = append(%s, %s)", slice, slice, element)
}

// sequence is an evaluated expression: a list, or else at most one item.
type sequence struct {
	item item
	list *list
}

func (s sequence) exists() *code {
	if s.list == nil {
		return s.item.exists()
	}
	return binary(length(s.list.code), ">", zero)
}

// iterate has take write the code for each item.
func (b *builder) iterate(s sequence, take func(item)) {
	if s.list == nil {
		b.whenPresent(s.item, take)
		return
	}
	element := newLocal("item")
	b.loop(dataLoop, []*code{newLocal("_"), element}, primary("range %s", s.list.code), func() {
		take(s.list.layout.get(element))
	})
}

func (b *builder) asList(s sequence) list {
	if s.list != nil {
		return *s.list
	}
	return b.collect(func(out sink) { b.iterate(s, out.take) })
}

// values returns the items as a []value.Value.
func (b *builder) values(s sequence) *code {
	if s.list != nil && s.list.layout.form == asValue {
		return s.list.code
	}
	return b.collect(func(out sink) { b.iterate(s, func(it item) { out.take(b.box(it)) }) }).code
}

// merged is for a producer that hands over items at several sites.
func (b *builder) merged(out sink, produce func(sink)) {
	if out.small {
		produce(out)
		return
	}
	b.iterate(sequence{list: new(b.collect(produce))}, out.take)
}
