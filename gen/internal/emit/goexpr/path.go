package goexpr

import (
	"go/types"
	"math"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// narrow makes a position fit any platform's int. No array is that long.
func narrow(n int64) int { return int(min(max(n, -math.MaxInt32), math.MaxInt32)) }

// part is the item of code that looks into this one.
func (it item) part(c *code) item {
	part := maybeValue(c).onlyWhen(it.when)
	part.built = it.built
	return part
}

func (b *builder) member(it item, name string) item {
	if member, ok := b.boundMember(it, name); ok {
		return member
	}
	switch it, _ = b.follow(it); {
	case it.when == no:
	case it.isConstant():
		return b.constant(it.constant.Member(name)).onlyWhen(it.when)
	case it.form == asValue:
		return it.part(b.lookUp(it.code, name))
	case it.isNative(shape.GoStruct):
		return b.field(it, name)
	case it.isNative(shape.GoMap):
		return b.entry(it, name)
	}
	return nothing
}

// lookup is a member that a loop reads from one variable.
type lookup struct {
	object *local
	name   string
}

// lookUp reads a member of a value.Value. In a loop it spares each row the search for the name.
func (b *builder) lookUp(object *code, name string) *code {
	if object.local == nil || len(b.loops) == 0 {
		return object.method("Member", quote(name))
	}
	loop, key := b.loops[0], lookup{object.local, name}
	if loop.lookups[key] == nil {
		loop.lookups[key] = b.declareAhead(loop.ahead, "lookup", valueName("Lookup"))
	}
	return loop.lookups[key].method("Member", object, quote(name))
}

func (b *builder) index(it item, i int) item {
	switch it, _ = b.follow(it); {
	case it.when == no:
	case it.isConstant():
		return b.constant(it.constant.Index(i)).onlyWhen(it.when)
	case it.form == asValue:
		return it.part(it.code.method("Index", integer(i)))
	case it.kind() == value.KindArray:
		return element(it, i)
	}
	return nothing
}

// descend applies the leading singular segments, and returns those that are left.
func (b *builder) descend(it item, segments []expr.Segment) (item, []expr.Segment) {
	for ; len(segments) > 0 && segments[0].Singular(); segments = segments[1:] {
		it = b.selectOne(it, segments[0].Selectors[0])
	}
	return it, segments
}

func (b *builder) selectOne(it item, selector expr.Selector) item {
	if name, ok := selector.(expr.Name); ok {
		return b.member(it, string(name))
	}
	i, _ := selector.(expr.Index)
	return b.index(it, narrow(int64(i)))
}

// segments applies a path's segments to an item. Its next loop has the weight w.
func (b *builder) segments(it item, segments []expr.Segment, w weight, out sink) {
	it, segments = b.descend(it, segments)
	if len(segments) == 0 {
		b.whenPresent(it, out.take)
		return
	}
	segment, rest := segments[0], out
	if len(segments) > 1 {
		rest = sink{take: func(child item) { b.segments(child, segments[1:], innerLoop, out) }}
	}
	if !segment.Descendant {
		b.selectors(it, segment.Selectors, w, rest)
		return
	}
	walker := newLocal("walker")
	header := primary("%s := %s; %s.Next();", walker, queryCall("Walk", b.value(it)), walker)
	b.loop(dataLoop, nil, header, func() {
		node := newItem(asValue, primary("%s.Node", walker))
		node.built = it.built
		b.selectors(node, segment.Selectors, innerLoop, rest)
	})
}

func (b *builder) selectors(it item, selectors []expr.Selector, w weight, out sink) {
	if len(selectors) == 1 {
		b.selector(it, selectors[0], w, out.take)
		return
	}
	it = b.pin(it.hint(), it)
	b.merged(out, func(out sink) {
		for _, selector := range selectors {
			b.selector(it, selector, w, out.take)
		}
	})
}

func (b *builder) selector(it item, selector expr.Selector, w weight, take func(item)) {
	switch selector := selector.(type) {
	case expr.Wildcard:
		b.children(it, w, take)
	case expr.Slice:
		b.slice(it, selector, w, take)
	case expr.Filter:
		b.children(it, w, func(child item) {
			child = b.bind(selector.Item, child)
			b.onlyIf(b.test(selector.Test), func() { take(child) })
		})
	default:
		b.whenPresent(b.selectOne(it, selector), take)
	}
}

// parts is a container whose children are read by position.
type parts struct {
	count *code
	at    func(i *code) item
}

// inside has use write the code for where the item may have children.
func (b *builder) inside(it item, use func(item, parts)) {
	it, _ = b.follow(it)
	if kind := it.kind(); kind != value.KindAbsent && kind < value.KindArray {
		return
	}
	b.onlyIf(it.when, func() {
		if it = it.certain(); it.form == asNative && it.kind() == value.KindArray {
			if it.isNative(shape.GoSlice) && it.code.local == nil {
				it.code = b.define("items", it.code) // which lets Go drop the checks of bounds
			}
			use(it, parts{nativeLength(it), func(i *code) item { return native(it.goType.Elem, it.code.index(i)) }})
			return
		}
		it = b.box(it)
		it.code = b.once(it.hint(), it.code)
		use(it, parts{it.code.method("Len"), func(i *code) item { return it.part(it.code.method("Child", i)).certain() }})
	})
}

func (b *builder) children(it item, w weight, take func(item)) {
	b.inside(it, func(_ item, p parts) { b.count(w, p.count, func(i *code) { take(p.at(i)) }) })
}

func (b *builder) slice(it item, s expr.Slice, w weight, take func(item)) {
	if it, _ = b.follow(it); s.Step == 0 || it.kind() == value.KindObject {
		return
	}
	b.inside(it, func(it item, p parts) {
		if it.form == asValue {
			p.count = queryCall("ArrayLen", it.code)
		}
		b.slicePositions(p.count, s, w, func(i *code) { take(p.at(i)) })
	})
}

// slicePositions has body write the code for each position that s selects in an array of that size.
func (b *builder) slicePositions(size *code, s expr.Slice, w weight, body func(i *code)) {
	step := integer(narrow(s.Step))
	first, n := b.defineTwo("first", "count", queryCall("Slice", size, integer(narrow(s.Start)), integer(narrow(s.End)), step))
	b.count(w, n, func(i *code) {
		if s.Step != 1 {
			i = binary(i, "*", step)
		}
		body(binary(first, "+", i))
	})
}

// unpack has take write the code for an array's items, or for any other item itself, as `$for` does.
func (b *builder) unpack(it item, w weight, take func(item)) {
	target := it
	for target.isNative(shape.GoPointer) {
		target.goType = target.goType.Elem
	}
	switch target = unwrap(target); {
	case it.isNative(shape.GoSlice):
		elem := nullable(it.goType.Elem)
		b.count(w, queryCall("SliceWidth", it.code), func(i *code) {
			take(native(elem, b.define("item", queryCall("UnpackSlice", it.code, i))))
		})
	case it.kind() == value.KindArray:
		b.children(it, w, take)
	case target.kind() != value.KindAbsent && target.kind() != value.KindArray, target.isNative(shape.GoFloat32):
		take(it)
	default:
		it = b.box(it)
		v := b.once("item", it.code)
		b.count(w, queryCall("Width", v), func(i *code) { take(it.part(queryCall("Unpack", v, i)).certain()) })
	}
}

// childCount returns the number of items, as an int, if e is a singular path and then `[*]`.
func (b *builder) childCount(e expr.Expr) (item, bool) {
	path, ok := e.(*expr.Path)
	if !ok || isMany(path.Base) {
		return nothing, false
	}
	prefix, last := path.Segments[:len(path.Segments)-1], path.Segments[len(path.Segments)-1]
	if last.Descendant || len(last.Selectors) > 1 || last.Selectors[0] != (expr.Wildcard{}) ||
		slices.ContainsFunc(prefix, func(s expr.Segment) bool { return !s.Singular() }) {
		return nothing, false
	}
	it, _ := b.descend(b.item(path.Base), prefix)
	if it, _ = b.follow(it); it.form != asNative || it.kind() != value.KindArray {
		it = b.box(it)
		return position(it.code.method("Len")).onlyWhen(it.when), true
	}
	if array, ok := it.goType.Type.Underlying().(*types.Array); ok {
		return b.constant(value.Int(array.Len())).onlyWhen(it.when), true
	}
	return position(length(it.code)).onlyWhen(it.when), true
}
