package goexpr

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

func jsonataName(name string) *code { return qualified(gofile.Runtime+"query/jsonata", name) }

// read copies a cell, whose value may have changed by the time that the item's code runs.
func (b *builder) read(v *expr.Var) item {
	it := b.vars[v].item
	if b.cells[v] {
		it.code = b.define(v.Name, it.code)
	}
	return it
}

func (b *builder) steps(e *expr.Block) item {
	for _, v := range e.Cells {
		b.cells[v] = true
		b.vars[v] = variable{sequence{item: maybeValue(b.declare(v.Name, valueName("Value")))}, changing}
	}
	last := nothing
	for _, step := range e.Steps {
		last = b.item(step)
	}
	return last
}

func (b *builder) assignment(e *expr.Assign) item {
	if !b.cells[e.Var] {
		b.let(expr.Binding{Var: e.Var, Value: e.Value})
		return b.vars[e.Var].item
	}
	s := b.evaluateAs(e.Var.Name, e.Value)
	b.limit(s)
	b.assign(b.vars[e.Var].item.code, b.value(s.item))
	return s.item
}

func (b *builder) lambda(e *expr.Lambda) item {
	function, focus, args := newLocal("function"), newLocal("focus"), newLocal("args")
	outer, loops := b.env, b.loops
	b.env.Fail, b.loops = func(err jen.Code) jen.Code { return jen.Return(gofile.ValueType().Values(), err) }, nil
	body := b.aside(func() {
		b.set(e.Focus, sequence{item: maybeValue(focus)})
		if e.Rest != nil {
			b.set(e.Rest, sequence{item: maybeValue(primary("%s...", args))})
		}
		for i, param := range e.Params {
			b.bind(param, maybeValue(args.method("At", integer(i))))
		}
		b.add(&stmt{kind: failStmt, line: primary("return %s, nil", b.value(b.item(e.Body)))})
	})
	b.env, b.loops = outer, loops
	maker := primary("%s.Lambda(", b.calls)
	if e.Signature != nil {
		maker = primary("%s.Checked(&%s, ", b.calls, b.plan(e.Signature))
	}
	header := primary("%s%s, func(%s %s, %s %s) (%s, error)",
		maker, integer(e.Arity), focus, valueName("Value"), args, jsonataName("Arguments"), valueName("Value"))
	b.add(&stmt{kind: closureStmt, defines: []*code{function}, line: header, body: body})
	return item{code: function, when: yes, known: value.KindFunction}
}

// signed returns the arguments of a call's function, from the call's own.
func (b *builder) signed(s *expr.Signature, codes []*code) []*code {
	args := b.try("args", b.plan(s.Plan).method("Bind", codes...))
	if s.Repeats {
		return []*code{primary("%s...", args)}
	}
	codes = make([]*code, s.Params)
	for i := range codes {
		codes[i] = args.index(integer(i))
	}
	return codes
}

// hoisted returns a variable of the package that holds the result of a call with a plan and no arguments.
func (b *builder) hoisted(e *expr.Call) item {
	plan := b.plan(e.Plan)
	return newItem(asValue, foreign(func(args []jen.Code) jen.Code {
		made := jen.Qual(gofile.Runtime+e.Op.Package, e.Op.Func).Call(args[0])
		return jen.Id(b.file.Hoist("made "+made.GoString(), e.Op.Name, func(name string) jen.Code {
			return jen.Var().Id(name).Op("=").Add(made)
		}))
	}, plan))
}

// driven compiles a loop whose run-time object sees to limits and cancellation.
func (b *builder) driven(e *expr.Loop) item {
	codes := []*code{b.context()}
	b.arguments(e.Start, func(args []sequence) {
		for i, arg := range args {
			codes = append(codes, b.pass(e.Start.Op.Param(i), arg))
		}
	})
	driver := b.define(e.Name, call(qualified(gofile.Runtime+e.Start.Op.Package, e.Start.Op.Func), codes...))
	for _, pass := range e.Passes {
		b.add(&stmt{kind: forStmt, line: driver.method("Next"), body: b.aside(func() {
			for _, turn := range pass {
				b.bind(turn.Item, maybeValue(driver.method("Item")))
				b.check(driver.method(turn.Method, b.value(b.item(turn.Value))))
			}
		})})
	}
	return maybeValue(b.define("items", driver.method("Result")))
}

// boundField reads a JSONata name straight from a bound object, which then need not be converted whole.
func (b *builder) boundField(args []sequence) (sequence, bool) {
	object := args[0].item
	name, _ := args[1].item.constant.Text()
	target := object
	for target.isNative(shape.GoPointer) {
		target.goType = target.goType.Elem
	}
	if target.form == asValue || target.kind() != value.KindObject {
		return sequence{}, false
	}
	return sequence{item: b.member(object, name)}, true
}

// unmarked passes over an operator that changes only functions and marked arrays, where the item is neither.
func (b *builder) unmarked(args []sequence) (sequence, bool) {
	it := args[0].item
	return args[0], it.form != asValue || it.isConstant() || it.when == no || it.known != value.KindAbsent && it.known < value.KindArray
}
