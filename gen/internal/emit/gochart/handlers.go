package gochart

import (
	"go/token"
	"go/types"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Handler is a method of a chart's effects interface: Method(ctx context.Context[, with With]) error.
type Handler struct {
	Effect string
	Method string
	With   types.Type // nil for none; a generated struct is a named type without a package
}

// Handlers returns the methods of the effects interface that [Emit] declares under name.
func Handlers(name string, chart *model.Chart, bindings shape.Bindings) (handlers []Handler, err error) {
	_, err = gofile.Build(gofile.Options{Name: name, Package: "scratch"}, func(file *gofile.File) {
		handlers = newEmitter(file, chart, bindings).handlers()
	})
	return handlers, err
}

func (e *emitter) handlers() []Handler {
	methods := make([]*model.Task, len(e.chart.Effects))
	for i, run := range e.chart.Effects {
		methods[i] = &model.Task{Name: run}
	}
	names.Methods(methods)
	handlers := make([]Handler, len(methods))
	for i, method := range methods {
		handlers[i] = Handler{Effect: method.Name, Method: method.Method, With: e.argumentType(method.Name)}
	}
	return handlers
}

// argumentType returns nil for an effect that never has a `with`.
func (e *emitter) argumentType(run string) types.Type {
	switch a := e.arguments[run]; {
	case a == nil:
		return nil
	case a.members != nil:
		return namedStruct(nil, e.argumentStruct(run))
	default:
		return orValue(a.goType)
	}
}

func orValue(goType types.Type) types.Type {
	if goType == nil {
		return namedStruct(types.NewPackage(gofile.Value, "value"), "Value")
	}
	return goType
}

func namedStruct(pkg *types.Package, name string) types.Type {
	return types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), types.NewStruct(nil, nil), nil)
}
