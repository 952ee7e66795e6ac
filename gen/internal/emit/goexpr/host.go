package goexpr

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

func (b *builder) spell(t types.Type) *code {
	return lazy(func() *jen.Statement { return b.file.Type(t) })
}

// hostCall calls a method of the application, on the zero value of its receiver.
func (b *builder) hostCall(e *expr.HostCall) item {
	f, items, args := e.Func, make([]item, len(e.Args)), make([]*code, len(e.Args))
	for i, arg := range e.Args {
		if e.Gathers(i) {
			items[i] = b.array([]expr.Expr{arg})
		} else {
			items[i] = b.result(arg)
		}
	}
	for i, it := range items {
		args[i] = b.parameter(f.Params[i], it, e.Args[i])
	}
	b.laborious()
	results := primary("new(%s)", b.spell(f.Receiver)).method(f.Method, args...)
	if !f.CanFail {
		results = commas(results, null)
	}
	function := primary("func() (%s, error) { return %s }", b.spell(f.Result.Type), results)
	result := b.try(e.Name, queryCall("Call", quote(e.Name), function))
	if f.Result.Kind == shape.GoValue {
		return maybeValue(result)
	}
	return native(f.Result, result)
}

// parameter returns an item as the Go type t. No item is null, but to a value.Value.
func (b *builder) parameter(t *shape.Go, it item, arg expr.Expr) *code {
	defer b.enter(arg)()
	if t.Kind == shape.GoValue {
		return b.value(it)
	}
	if s := unwrap(it); s.isCertain() && basicTypes[s.form] != nil && types.Identical(t.Type, basicTypes[s.form]) {
		return s.plain()
	}
	v, target := b.value(it), b.declare("arg", b.spell(t.Type))
	if !it.isCertain() {
		v = v.method("OrNull")
	}
	b.check(foreign(func(args []jen.Code) jen.Code { return b.conv.Decode(t, args[0], args[1]) }, v, target.address()))
	return target
}
