package goexpr

import (
	"go/types"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

var relations = map[expr.Relation]struct {
	name    string
	holds   func(a, b value.Value) bool
	flipped expr.Relation
}{
	expr.Equal:          {"Equal", query.Equal, expr.Equal},
	expr.NotEqual:       {"NotEqual", query.NotEqual, expr.NotEqual},
	expr.Less:           {"Less", query.Less, expr.Greater},
	expr.LessOrEqual:    {"LessOrEqual", query.LessOrEqual, expr.GreaterOrEqual},
	expr.Greater:        {"Greater", query.Greater, expr.Less},
	expr.GreaterOrEqual: {"GreaterOrEqual", query.GreaterOrEqual, expr.LessOrEqual},
}

// compare evaluates the right side only if the left has an item.
func (b *builder) compare(e *expr.Compare) *code {
	switch {
	case e.InFilter:
		return b.compareInFilter(e.Relation, b.item(e.Left), b.item(e.Right))
	case isMany(e.Left) || isMany(e.Right):
		return b.compareSequences(e)
	}
	left := b.item(e.Left)
	var right item
	setup := b.aside(func() { right = b.item(e.Right) })
	if e.Eager || !setup.canFail() {
		b.attach(setup)
		return b.relate(left, e.Relation, right)
	}
	return b.truth(b.capture(func(out sink) {
		b.whenPresent(left, func(left item) {
			b.attach(setup)
			out.take(b.fromCondition(b.relate(left, e.Relation, right)))
		})
	}))
}

func (b *builder) compareSequences(e *expr.Compare) *code {
	return b.some(func(test func(*code)) {
		pairs := func(eachLeft func(func(item))) {
			right := b.evaluate(e.Right)
			eachLeft(func(l item) {
				if right.list != nil {
					l = b.pin("item", l)
				}
				b.iterate(right, func(r item) { test(b.relate(l, e.Relation, r)) })
			})
		}
		switch {
		case !isMany(e.Left):
			b.iterate(b.evaluate(e.Left), func(l item) {
				b.source(e.Right)(func(r item) { test(b.relate(l, e.Relation, r)) })
			})
		case mayFail(e.Right):
			left := b.evaluate(e.Left)
			b.onlyIf(left.exists(), func() { pairs(func(take func(item)) { b.iterate(left, take) }) })
		default:
			pairs(b.source(e.Left))
		}
	})
}

func (b *builder) compareInFilter(relation expr.Relation, left, right item) *code {
	isPlain := func(it item) bool {
		kind := unwrap(it).kind()
		return it.isCertain() && (relation == expr.Equal || kind == value.KindNumber || kind == value.KindString)
	}
	switch {
	case relation == expr.Less || relation == expr.Greater || isPlain(left) || isPlain(right):
		return b.relate(left, relation, right)
	case relation == expr.Equal:
		return call(valueName("Equal"), b.value(left), b.value(right))
	case relation == expr.GreaterOrEqual:
		left, right = right, left
	}
	return queryCall("LessOrSame", b.value(left), b.value(right))
}

func isEquality(relation expr.Relation) bool {
	return relation == expr.Equal || relation == expr.NotEqual
}

// relate returns the condition that both items exist and are in the relation.
func (b *builder) relate(left item, relation expr.Relation, right item) *code {
	if left.when == no || right.when == no {
		return no
	}
	if left.isConstant() && right.isConstant() {
		return and(left.when, right.when, boolean(relations[relation].holds(left.constant, right.constant)))
	}
	if left.isConstant() {
		left, relation, right = right, relations[relation].flipped, left
	}
	if relation == expr.Equal && right.constant.IsNull() {
		return and(right.when, b.isKind(left, value.KindNull))
	}
	l, leftNull := b.open(left)
	r, rightNull := b.open(right)
	if !isEquality(relation) || leftNull == no && rightNull == no {
		return b.relateOpen(l, relation, r)
	}
	// A nil pointer, slice or map is null, and the opened item leaves that case out.
	l, r = b.pin("item", l), b.pin("item", r)
	leftNull, rightNull = or(leftNull, b.isKind(l, value.KindNull)), or(rightNull, b.isKind(r, value.KindNull))
	if relation == expr.Equal {
		return or(and(leftNull, rightNull), b.relateOpen(l, relation, r))
	}
	isSomething := func(it item) *code { return and(it.exists(), not(b.isKind(it.certain(), value.KindNull))) }
	return or(and(leftNull, isSomething(r)), and(rightNull, isSomething(l)), b.relateOpen(l, relation, r))
}

func (b *builder) relateOpen(l item, relation expr.Relation, r item) *code {
	lKind, rKind := l.kind(), r.kind()
	isOrdered := func(kind value.Kind) bool {
		return kind == value.KindAbsent || kind == value.KindNumber || kind == value.KindString
	}
	switch {
	case !isEquality(relation) && (!isOrdered(lKind) || !isOrdered(rKind)):
		return no
	case lKind != rKind && lKind != value.KindAbsent && rKind != value.KindAbsent:
		return and(l.exists(), r.exists(), boolean(relation == expr.NotEqual))
	}
	if cond := b.relateScalars(l, relation, r); cond != nil {
		return and(l.when, r.when, cond)
	}
	if isEquality(relation) && mayNest(lKind) && mayNest(rKind) && !r.isConstant() {
		b.laborious()
	}
	l, r = b.box(l), b.box(r)
	return and(l.when, r.when, queryCall(relations[relation].name, l.code, r.code))
}

func mayNest(kind value.Kind) bool { return kind == value.KindAbsent || kind >= value.KindArray }

// numberFunc is query.Number, whose inlined copies would be most of the build of a large file.
func (b *builder) numberFunc() *code {
	if !b.Large {
		return queryName("Number")
	}
	return lazy(func() *jen.Statement {
		return jen.Id(b.file.Hoist("number", "Number", func(name string) jen.Code {
			return jen.Comment("//go:noinline").Line().Func().Id(name).Params(jen.Id("v").Add(gofile.ValueType())).Float64().
				Block(jen.Return(jen.Qual(gofile.Query, "Number").Call(jen.Id("v"))))
		}))
	})
}

// relateScalars returns nil if the items have to be boxed.
func (b *builder) relateScalars(l item, relation expr.Relation, r item) *code {
	op := string(relation)
	switch {
	case l.form == asValue && r.form == asText && relation == expr.Equal:
		return queryCall("IsText", l.code, r.plain())
	case l.form == asValue && r.isSmallConstant() && relation != expr.NotEqual:
		return binary(call(b.numberFunc(), l.code), op, r.float())
	case l.form == asBool && r.form == asBool && r.isConstant():
		if (r.code == yes) == (relation == expr.Equal) {
			return l.code
		}
		return not(l.code)
	case l.form == asBool && r.form == asBool:
		return binary(l.code, op, r.code)
	case l.form == asText && r.form == asText:
		return relateTexts(l, relation, r)
	case l.form == r.form && (l.form == asInt || l.form == asUint):
		if types.Identical(l.integer, r.integer) {
			return binary(l.code, op, r.code)
		}
		return binary(l.plain(), op, r.plain())
	case l.holdsInteger(r.constant):
		return binary(l.code, op, literal(r.constant.String()))
	case l.isExactFloat() && r.isExactFloat(), r.isSmallConstant() && (l.form == asInt || l.form == asUint):
		return binary(l.float(), op, r.float())
	}
	return nil
}

func relateTexts(l item, relation expr.Relation, r item) *code {
	text, _ := r.constant.Text()
	switch {
	case !isEquality(relation):
		return binary(l.plain(), string(relation), r.plain())
	case !l.raw && !r.raw, r.isConstant() && !strings.ContainsRune(text, utf8.RuneError):
		return binary(l.code, string(relation), r.code)
	case relation == expr.NotEqual:
		return not(queryCall("SameText", l.code, r.code))
	}
	return queryCall("SameText", l.code, r.code)
}

// bits returns the size of an integer type on the architecture, or 0 for any other item.
func (it item) bits(arch string) int64 {
	if it.form != asInt && it.form != asUint {
		return 0
	}
	return 8 * types.SizesFor("gc", arch).Sizeof(it.integer)
}

// holdsInteger reports whether v is a constant of the item's integer type on every platform.
func (it item) holdsInteger(v value.Value) bool {
	bits := it.bits("386")
	if n, ok := v.Int(); ok && it.form == asInt {
		return value.Int(n).String() == v.String() && (n>>(bits-1) == 0 || n>>(bits-1) == -1)
	}
	n, ok := v.Uint()
	return ok && it.form == asUint && value.Uint(n).String() == v.String() && n>>bits == 0
}

func (it item) isExactFloat() bool {
	bits := it.bits("amd64")
	return it.form == asFloat || 0 < bits && bits <= 32
}

// isSmallConstant tells a number that rounding a large integer to float64 cannot carry it past.
func (it item) isSmallConstant() bool {
	n, ok := it.constant.Float()
	return ok && it.form == asFloat && math.Abs(n) < 1<<53
}

// float returns an unboxed number as a float64.
func (it item) float() *code {
	if it.form == asFloat {
		return it.code
	}
	return primary("float64(%s)", it.code)
}
