package bind

import (
	"go/types"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// funcs gives each `$call` of the document its method of the -funcs type.
func (b *binder) funcs() map[string]*shape.Func {
	flag := "-funcs=" + b.flags.Funcs
	methods, err := b.Methods(b.flags.Funcs)
	if !b.check(err, "", flag) {
		return nil
	}
	receiver, _ := b.Type(b.flags.Funcs)
	if receiver = indirect(receiver); types.IsInterface(receiver) {
		b.report.Errorf(codeBadSignature, "", "%s: the methods are called on the type's zero value, so it cannot be an interface", flag)
		return nil
	}
	funcs := map[string]*shape.Func{}
	for _, call := range b.document.Calls {
		f, known := funcs[call.Name]
		if !known {
			f = b.function(call, receiver, methods)
			funcs[call.Name] = f
		}
		if f != nil && len(f.Params) != len(call.Args) {
			b.report.Errorf(codeBadSignature, call.Pointer, "%s.%s has %d parameters, but $call gives it %d",
				b.spell(receiver), f.Method, len(f.Params), len(call.Args))
		} else {
			call.Func = f
		}
	}
	return funcs
}

// function returns nil after reporting why the call has no method.
func (b *binder) function(call *expr.HostCall, receiver types.Type, methods *types.MethodSet) *shape.Func {
	f := &shape.Func{Receiver: receiver, Method: names.Exported(call.Name)}
	method := methods.Lookup(nil, f.Method)
	if method == nil {
		var all []string
		for method := range methods.Methods() {
			all = append(all, method.Obj().Name())
		}
		b.report.Errorf(expr.NotRegistered, call.Pointer, "%s has no method %s for the function %q%s",
			b.spell(receiver), f.Method, call.Name, doc.Suggest(f.Method, all))
		return nil
	}
	err := b.describeFunc(f, method.Obj().Type().(*types.Signature))
	if !b.check(err, call.Pointer, strings.TrimPrefix(b.flags.Funcs, "*")+"."+f.Method) {
		return nil
	}
	return f
}

func (b *binder) describeFunc(f *shape.Func, signature *types.Signature) (err error) {
	params, results := slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables())
	if err := b.compileAll(slices.Concat(params, results)); err != nil {
		return err
	}
	f.CanFail = len(results) == 2 && types.Identical(results[1].Type(), errorType)
	if signature.Variadic() || len(results) != 1 && !f.CanFail || types.Identical(results[0].Type(), errorType) {
		return refuse(codeBadSignature, "the method is %s, but a function of $call is func(arguments) (result[, error]), and is not variadic",
			b.spell(signature))
	}
	f.Params = make([]*shape.Go, len(params))
	for i, param := range params {
		if f.Params[i], err = b.stored.describe(param.Type()); err != nil {
			return err
		}
	}
	f.Result, err = b.data(results[0].Type())
	return err
}

func (b *binder) compileAll(variables []*types.Var) error {
	for _, v := range variables {
		if err := b.written.compiles(v.Type(), &place{path: "a parameter or result", pos: v.Pos()}); err != nil {
			return err
		}
	}
	return nil
}
