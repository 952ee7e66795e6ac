package goexpr

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

func isMany(e expr.Expr) bool { return e.About().Card == expr.Many }

// item compiles an expression that gives at most one item.
func (b *builder) item(e expr.Expr) item {
	defer b.enter(e)()
	switch e := e.(type) {
	case *expr.Literal:
		return b.constant(e.Value)
	case *expr.Root:
		return b.root
	case *expr.Ref:
		return b.read(e.Var)
	case *expr.Block:
		return b.steps(e)
	case *expr.Assign:
		return b.assignment(e)
	case *expr.Lambda:
		return b.lambda(e)
	case *expr.Loop:
		return b.driven(e)
	case *expr.Raise:
		b.failIf(yes, raised(e))
		return nothing
	case *expr.Path:
		it, _ := b.descend(b.item(e.Base), e.Segments)
		return it
	case *expr.Array:
		return b.array(e.Parts)
	case *expr.Object:
		return b.object(e)
	case *expr.Map:
		return b.computedObject(e)
	case *expr.Logic:
		return b.fromCondition(b.logic(e))
	case *expr.Compare:
		return b.fromCondition(b.compare(e))
	case *expr.Quantifier:
		return b.fromCondition(b.quantifier(e))
	case *expr.Coalesce:
		return b.coalesce(e.Operands)
	case *expr.Call:
		return b.call(e).item
	case *expr.HostCall:
		return b.hostCall(e)
	case *expr.Stylesheet:
		return b.stylesheet(e)
	case *expr.FLWOR:
		if e.Fold != nil {
			return b.fold(e).item
		}
	}
	return b.capture(func(out sink) { b.stream(e, out) })
}

func raised(e *expr.Raise) *code {
	return queryCall("Raise", faultCode(e.Code), quote(e.Pointer), quote(e.Message))
}

// produce compiles any expression into its consumer. The consumer must neither fail nor stop early,
// since an error in making a later item comes first; one that does uses [builder.source].
func (b *builder) produce(e expr.Expr, out sink) {
	if call, ok := e.(*expr.Call); isMany(e) || ok && e.About().Card == expr.Optional && isPropagating(call) {
		b.stream(e, out)
	} else {
		b.whenPresent(b.item(e), out.take)
	}
}

// stream compiles the expressions whose natural form is to hand over items.
func (b *builder) stream(e expr.Expr, out sink) {
	out.take = b.here(out.take)
	defer b.enter(e)()
	switch e := e.(type) {
	case *expr.Ref:
		b.iterate(b.vars[e.Var].sequence, out.take)
	case *expr.Path:
		b.produce(e.Base, sink{take: func(it item) { b.segments(it, e.Segments, dataLoop, out) }})
	case *expr.Seq:
		b.merged(out, func(out sink) {
			for _, part := range e.Parts {
				b.produce(part, out)
			}
		})
	case *expr.If:
		b.merged(out, func(out sink) {
			b.branch(b.test(e.Cond), func() { b.produce(e.Then, out) }, func() { b.produce(e.Else, out) })
		})
	case *expr.Coalesce:
		b.merged(out, func(out sink) { b.firstNonEmpty(e.Operands, out) })
	case *expr.Call:
		b.streamCall(e, out)
	case *expr.FLWOR:
		b.flwor(e, out)
	case *expr.Apply:
		b.applyRules(e, out)
	default:
		panic(fmt.Sprintf("goexpr: no code for %T", e))
	}
}

// evaluate compiles an expression here and now, to a sequence that can be used many times.
func (b *builder) evaluate(e expr.Expr) sequence { return b.evaluateAs("", e) }

func (b *builder) evaluateAs(hint string, e expr.Expr) sequence {
	defer b.enter(e)()
	if !isMany(e) {
		it := b.item(e)
		return sequence{item: b.pin(cmp.Or(hint, it.hint()), it)}
	}
	switch e := e.(type) {
	case *expr.Ref:
		return b.vars[e.Var].sequence
	case *expr.Call:
		if streams[e.Op.Name] == nil && !isPropagating(e) {
			return b.call(e)
		}
	case *expr.FLWOR:
		if e.Fold != nil {
			return b.fold(e)
		}
	}
	return sequence{list: new(b.collect(func(out sink) { b.stream(e, out) }))}
}

// source is for a consumer that may fail or stop early. It fuses e into the consumer only
// if e cannot fail, and otherwise evaluates it first.
func (b *builder) source(e expr.Expr) func(take func(item)) {
	if isMany(e) && !mayFail(e) {
		return func(take func(item)) { b.stream(e, sink{take: take}) }
	}
	s := b.evaluate(e)
	return func(take func(item)) { b.iterate(s, take) }
}

// single evaluates an expression where one item is wanted.
// The item means nothing if count, an int, is above 1. Count is nil if it cannot be.
func (b *builder) single(e expr.Expr) (it item, count *code) {
	if !isMany(e) {
		return b.item(e), nil
	}
	count = b.define("count", zero)
	return b.capture(func(out sink) {
		b.stream(e, sink{small: true, take: func(it item) {
			b.update(count, "%s++", count)
			out.take(it)
		}})
	}), count
}

func (b *builder) refuseSeveral(count *code, problem fault.Code, e expr.Expr) {
	if count != nil {
		b.failIf(binary(count, ">", integer(1)), queryCall("Several", faultCode(problem), quote(e.About().Pointer), count))
	}
}

// one compiles an expression for which several items are an error.
func (b *builder) one(e expr.Expr, problem fault.Code) item {
	it, count := b.single(e)
	b.refuseSeveral(count, problem, e)
	return it
}

// test returns an expression's effective boolean value.
func (b *builder) test(e expr.Expr) *code { return b.truth(b.one(e, query.NoTruthValue)) }

func (b *builder) fromCondition(cond *code) item {
	if cond == yes || cond == no {
		return b.constant(value.Bool(cond == yes))
	}
	return newItem(asBool, cond)
}

func (b *builder) logic(e *expr.Logic) *code {
	join, undecided := and, func(c *code) *code { return c }
	if e.Or {
		join, undecided = or, not
	}
	// Each run is an operand that needs statements, and the plain ones after it.
	type run struct {
		setup *block
		conds []*code
	}
	var runs []run
	for _, operand := range e.Operands {
		var cond *code
		if setup := b.aside(func() { cond = b.test(operand) }); runs == nil || !setup.isEmpty() {
			runs = append(runs, run{setup: setup})
		}
		last := &runs[len(runs)-1]
		if last.conds = append(last.conds, cond); undecided(cond) == no {
			break
		}
	}
	b.attach(runs[0].setup)
	result := join(runs[0].conds...)
	if len(runs) > 1 {
		result = b.define("ok", result)
	}
	for _, r := range runs[1:] {
		b.onlyIf(undecided(result), func() {
			b.attach(r.setup)
			b.assign(result, join(r.conds...))
		})
	}
	return result
}

func (b *builder) coalesce(operands []expr.Expr) item {
	first := b.item(operands[0])
	if len(operands) == 1 || first.isCertain() {
		return first
	}
	if raise, ok := operands[1].(*expr.Raise); ok && first.when != no {
		first = b.pin(first.hint(), first)
		b.failIf(not(first.exists()), raised(raise))
		return first.certain()
	}
	var rest item
	setup := b.aside(func() { rest = b.coalesce(operands[1:]) })
	if setup.isEmpty() && first.form == asValue && first.when == yes && rest.when == yes && unwrap(rest).form < asNative {
		either := maybeValue(queryCall("Or", first.code, b.value(rest)))
		either.mayLack, either.built = rest.mayLack, first.built || rest.built
		return either
	}
	if first.mayLack {
		first = b.pin(first.hint(), first)
	}
	return b.capture(func(out sink) {
		b.branch(first.exists(), func() { out.take(first.certain()) }, func() {
			b.attach(setup)
			out.take(rest)
		})
	})
}

func (b *builder) firstNonEmpty(operands []expr.Expr, out sink) {
	if len(operands) == 1 {
		b.produce(operands[0], out)
		return
	}
	first := b.evaluate(operands[0])
	b.branch(first.exists(), func() {
		first.item = first.item.certain()
		b.iterate(first, out.take)
	}, func() { b.firstNonEmpty(operands[1:], out) })
}

// some returns whether cond holds for any of the items or tuples that each goes through.
func (b *builder) some(each func(test func(cond *code))) *code {
	found := b.define("found", no)
	b.breakable(func(leave func()) {
		depth := len(b.loops)
		each(func(cond *code) {
			b.onlyIf(cond, func() {
				if b.assign(found, yes); len(b.loops) > depth {
					leave()
				}
			})
		})
	})
	return found
}

// mayFail reports whether evaluating e may raise an error of the query's own, whatever `$` is bound to.
func mayFail(e expr.Expr) bool {
	return expr.Contains(e, func(e expr.Expr) bool {
		switch e := e.(type) {
		case *expr.Literal, *expr.Root, *expr.Ref, *expr.Path, *expr.Seq, *expr.Array, *expr.Compare, *expr.Coalesce:
			return false
		case *expr.Object, *expr.Logic:
			return slices.ContainsFunc(expr.Children(e), isMany)
		case *expr.If:
			return isMany(e.Cond)
		case *expr.Quantifier:
			return isMany(e.Test)
		case *expr.FLWOR:
			return e.Where != nil && isMany(e.Where) || e.OrderBy != nil ||
				slices.ContainsFunc(e.GroupBy, func(key expr.Binding) bool { return isMany(key.Value) })
		case *expr.Call:
			return callMayFail(e)
		}
		return true
	})
}
