package goexpr

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// isPropagating reports whether an empty argument may make the call's result empty.
func isPropagating(e *expr.Call) bool { return slices.ContainsFunc(e.Op.Params, expr.Param.Propagates) }

func callMayFail(e *expr.Call) bool {
	for i, arg := range e.Args {
		switch param := e.Op.Param(i); {
		case param == expr.Items, param == expr.Lone, param == expr.LonePattern, param == expr.Verbatim:
		case isMany(arg):
			return true
		case param == expr.Truth, param == expr.Item, param == expr.ItemIfAny:
		case arg.About().Card != expr.One && (param == expr.Number || param == expr.OneItem):
			return true
		case param == expr.Number, param == expr.NumberIfAny:
			if arg.About().Type != shape.NumberType {
				return true
			}
		case arg.About().Type != shape.StringType:
			return true
		}
	}
	return e.Op.CanFail || e.Op.Draws // neither may be moved
}

// call compiles a call, unless it both propagates and gives many items.
func (b *builder) call(e *expr.Call) sequence {
	if fold := aggregates[e.Op.Name]; fold != nil {
		return sequence{item: b.aggregate(e, fold)}
	}
	if consume := consumers[e.Op.Name]; consume != nil {
		return sequence{item: consume(b, e.Args[0])}
	}
	if isPropagating(e) {
		return sequence{item: b.capture(func(out sink) {
			b.arguments(e, func(args []sequence) { out.take(b.apply(e, args).item) })
		})}
	}
	var result sequence
	b.arguments(e, func(args []sequence) { result = b.apply(e, args) })
	return result
}

func (b *builder) streamCall(e *expr.Call, out sink) {
	if stream := streams[e.Op.Name]; stream != nil {
		stream(b, e, out)
		return
	}
	b.arguments(e, func(args []sequence) { b.iterate(b.apply(e, args), out.take) })
}

// operand is an argument that has been evaluated but not yet checked.
type operand struct {
	sequence
	count *code // see [builder.single]
}

// arguments has use write the code for where no argument has made the result empty.
// Each argument is then as its parameter describes.
func (b *builder) arguments(e *expr.Call, use func([]sequence)) {
	operands, present := make([]operand, len(e.Args)), yes
	if !e.Op.Stepwise {
		for i, arg := range e.Args {
			operands[i] = b.operand(e.Op.Param(i), arg)
			if o := &operands[i]; e.Op.Param(i).Propagates() {
				o.item = b.pin(o.item.hint(), o.item)
				present, o.item = and(present, o.item.exists()), o.item.certain()
			}
		}
	}
	var from func(args []sequence)
	from = func(args []sequence) {
		for i := len(args); i < len(e.Args); i++ {
			param := e.Op.Param(i)
			if e.Op.Stepwise {
				operands[i] = b.operand(param, e.Args[i])
			}
			arg, isTime := b.boundTime(e, operands[i])
			if !isTime {
				arg = b.argument(param, operands[i], e.Args[i])
			}
			if param.Propagates() {
				b.whenPresent(arg.item, func(it item) { from(append(args, sequence{item: it})) })
				return
			}
			args = append(args, arg)
		}
		use(args)
	}
	b.onlyIf(present, func() { from(nil) })
}

func (b *builder) operand(param expr.Param, e expr.Expr) operand {
	if param == expr.Items {
		return operand{sequence: b.evaluate(e)}
	}
	it, count := b.single(e)
	return operand{sequence{item: it}, count}
}

func (b *builder) argument(param expr.Param, o operand, e expr.Expr) sequence {
	it := o.item
	switch {
	case param == expr.Items:
		return o.sequence
	case param == expr.Truth:
		b.refuseSeveral(o.count, query.NoTruthValue, e)
	case param != expr.Lone && param != expr.LonePattern:
		b.refuseSeveral(o.count, query.WrongType, e)
	case o.count != nil:
		it = it.onlyWhen(binary(o.count, "==", integer(1)))
	}
	number, text := expectation{value.KindNumber, query.WrongType, e}, expectation{value.KindString, query.WrongType, e}
	switch param {
	case expr.OneItem:
		it = b.pin(it.hint(), it)
		b.failIf(not(it.exists()), queryCall("Want", faultCode(query.WrongType), quote(e.About().Pointer), quote("one item"), kindName(value.KindAbsent)))
	case expr.Number:
		it = b.required(it, number)
	case expr.NumberIfAny:
		it = b.expect(it, number)
	case expr.Text, expr.Pattern:
		it = b.orZero(b.expect(it, text))
	case expr.TextIfAny:
		it = b.expect(it, text)
	case expr.Cast:
		defer b.enter(e)()
		it = b.cast(it)
	case expr.Truth:
		it = b.fromCondition(b.truth(it))
	default:
	}
	return sequence{item: it}
}

// expectation is the kind, number or string, that an expression's item must have.
type expectation struct {
	kind    value.Kind
	problem fault.Code
	of      expr.Expr
}

func (x expectation) unmet(got *code) *code {
	return queryCall("Want", faultCode(x.problem), quote(x.of.About().Pointer), quote(x.kind.String()), got)
}

// expect returns the item as a float64 or a string, after failing if it exists and is something else.
func (b *builder) expect(it item, x expectation) item {
	f, accessor, standIn := asFloat, "Float", value.Float(0)
	if x.kind == value.KindString {
		f, accessor, standIn = asText, "Text", value.String("")
	}
	it, isNull := b.open(it)
	b.failIf(isNull, x.unmet(kindName(value.KindNull)))
	switch kind := it.kind(); {
	case it.when == no || kind != x.kind && kind != value.KindAbsent:
		b.failIf(it.exists(), x.unmet(kindName(kind)))
		return b.constant(standIn).onlyWhen(no)
	case f == asFloat && it.isConstant():
		n, _ := it.constant.Float()
		return b.constant(value.Float(n)).onlyWhen(it.when)
	case it.form == asText:
		return it.repaired()
	case it.form != asValue:
		return newItem(asFloat, it.float()).onlyWhen(it.when)
	}
	v := b.once(it.hint(), b.value(it))
	scalar, ok := b.defineTwo(accessor[:1], "ok", v.method(accessor))
	result, wrong := newItem(f, scalar), not(ok)
	result.built, result.zeroed = it.built, true
	if !it.isCertain() {
		result.when, wrong = ok, and(wrong, v.method("Exists"))
	}
	if it.known != x.kind {
		b.failIf(wrong, x.unmet(v.method("Kind")))
	}
	return result
}

// required is like expect, and also fails if there is no item.
func (b *builder) required(it item, x expectation) item {
	it = b.expect(it, x)
	b.failIf(not(it.when), x.unmet(kindName(value.KindAbsent)))
	return it.certain()
}

// orZero returns an unboxed item, or its type's zero value where it does not exist.
func (b *builder) orZero(it item) item {
	if it.when == yes || it.zeroed {
		return it.certain()
	}
	l := layoutOf(it)
	v := b.declare("item", b.goType(l))
	b.onlyIf(it.when, func() { b.assign(v, b.put(l, it)) })
	return l.get(v)
}

// cast returns the item as `$string` spells it, or "" for none.
func (b *builder) cast(it item) item {
	it = unwrap(it)
	switch kind := it.kind(); {
	case it.when == no || it.when == yes && it.isConstant() && kind < value.KindArray:
		return b.constant(value.String(query.Spell(b.box(it).constant)))
	case it.form == asText:
		return b.orZero(it.repaired())
	case kind != value.KindAbsent && kind < value.KindArray:
		return newItem(asText, queryCall("Spell", b.value(it)))
	}
	text := newItem(asText, b.try("text", queryCall("ToString", b.value(it))))
	text.built = it.built
	return text
}

// apply writes the operator itself.
func (b *builder) apply(e *expr.Call, args []sequence) sequence {
	op := e.Op
	if op.Hoisted {
		return sequence{item: b.hoisted(e)}
	}
	if inline := inlines[op.Name]; inline != nil {
		if result, ok := inline(b, args); ok {
			return b.hold(result)
		}
	}
	b.laborious()
	codes, l := make([]*code, len(args)), layout{built: true}
	for i, arg := range args {
		switch {
		case i == 0 && op.Generic:
			items := b.asList(arg)
			codes[i], l = items.code, items.layout
		case e.Plan != nil && op.Param(i) == expr.Verbatim:
			codes[i] = b.plan(e.Plan)
		default:
			codes[i] = b.pass(op.Param(i), arg)
		}
	}
	if e.Signature != nil {
		if codes = b.signed(e.Signature, codes); e.Plan != nil {
			codes = slices.Insert(codes, 0, b.plan(e.Plan))
		}
	}
	if op.Draws {
		codes = slices.Insert(codes, 0, b.context())
	}
	result := call(qualified(gofile.Runtime+op.Package, op.Func), codes...)
	switch {
	case op.CanFail:
		result = b.try("result", result)
	case op.Draws:
		result = b.define("drawn", result)
	case op.Card == expr.Many:
		result = b.define("items", result)
	}
	if op.Card == expr.Many {
		return b.hold(sequence{list: &list{result, l}})
	}
	return b.hold(sequence{item: resultOf(op, result)})
}

func (b *builder) context() *code {
	if b.env.Context == nil {
		return call(qualified("context", "Background"))
	}
	return lazy(func() jen.Code { return b.env.Context })
}

var resultForms = map[*shape.Type]form{shape.BoolType: asBool, shape.NumberType: asFloat, shape.StringType: asText}

func resultOf(op *expr.Operator, c *code) item {
	it := newItem(resultForms[op.Result], c)
	it.built = it.form == asValue || it.form == asText
	if op.Card == expr.Optional {
		it.form, it.known, it.mayLack = asValue, it.kind(), true
	}
	return it
}

// pass returns an argument in the Go type of its parameter.
func (b *builder) pass(param expr.Param, arg sequence) *code {
	switch param {
	case expr.Items:
		return b.values(arg)
	case expr.Number, expr.NumberIfAny, expr.Text, expr.TextIfAny, expr.Cast, expr.Truth:
		return arg.item.code
	case expr.Pattern, expr.LonePattern:
		return b.pattern(arg.item)
	default:
		return b.value(arg.item)
	}
}

func (b *builder) pattern(it item) *code {
	source, ok := it.constant.Text()
	if !ok || it.when != yes {
		return queryCall("PatternOf", b.value(it))
	}
	return lazy(func() *jen.Statement {
		return jen.Id(b.file.Hoist("pattern "+source, "Pattern", func(name string) jen.Code {
			return jen.Var().Id(name).Op("=").Qual(gofile.Query, "NewPattern").Call(jen.Lit(source))
		}))
	})
}
