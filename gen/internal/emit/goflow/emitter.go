// Package goflow writes the Go of documents that call tasks: DAGs, workflows and state machines.
package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// emitter is what the parts of one file share.
type emitter struct {
	file     *gofile.File
	conv     *goconv.Converter
	queries  *goexpr.Compiler
	bindings shape.Bindings
	types    *typecheck.Types
	tasks    taskNames
	pending  []func() // the declarations that follow the table
}

func newEmitter(file *gofile.File, document *model.Document, bindings shape.Bindings, types *typecheck.Types) *emitter {
	conv := goconv.New(file, document.DAG == nil)
	return &emitter{
		file: file, conv: conv, queries: goexpr.New(file, conv), bindings: bindings, types: types,
		tasks: nameTasks(file, document.Tasks),
	}
}

// goType spells a bound type, or value.Value for nil.
func (e *emitter) goType(t *shape.Go) *jen.Statement {
	if t == nil {
		return gofile.ValueType()
	}
	return e.file.Type(t.Type)
}

// encode declares the variable name as the JSON of x, or leaves with the results that fail gives.
func (e *emitter) encode(name string, t *shape.Go, x jen.Code, fail ...jen.Code) []jen.Code {
	code, canFail := e.conv.Encode(t, x)
	if !canFail {
		return []jen.Code{jen.Id(name).Op(":=").Add(code)}
	}
	return []jen.Code{jen.List(jen.Id(name), jen.Err()).Op(":=").Add(code), returnOnError(fail...)}
}

func returnOnError(results ...jen.Code) jen.Code {
	return jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(append(results, jen.Err())...))
}

// env is for queries in a function that has a ctx and returns results and then an error.
func env(results ...jen.Code) goexpr.Env {
	return goexpr.Env{Context: jen.Id("ctx"), Fail: func(err jen.Code) jen.Code {
		return jen.Return(jen.List(results...), err)
	}}
}

// declareQuery writes a query as a function of a context and one more parameter.
func (e *emitter) declareQuery(name, about string, query *expr.Query, param jen.Code, root goexpr.Binding) {
	fragment := e.queries.Value(query, root, env(absent()))
	e.file.Add(gofile.Doc("%s %s.", name, about)).
		Func().Id(name).Params(jen.Id("ctx").Add(gofile.ContextType()), param).Params(gofile.ValueType(), jen.Error()).
		Block(append(fragment.Stmts, jen.Return(fragment.Code, jen.Nil()))...).Line()
}

func (e *emitter) declarePending() {
	for _, declare := range e.pending {
		declare()
	}
}

// dynamic binds a query to a value.Value.
func dynamic(code jen.Code) goexpr.Binding {
	return goexpr.Binding{Code: func() jen.Code { return code }}
}

func absent() *jen.Statement { return gofile.ValueType().Values() }

func ctxParam() gofile.Param { return gofile.Param{Name: "ctx", Type: gofile.ContextType()} }

// fields is a composite literal's keyed elements, in the order that they are added.
type fields []jen.Code

func (f *fields) set(key string, code jen.Code) {
	if code != nil {
		*f = append(*f, jen.Id(key).Op(":").Add(code))
	}
}

func (f *fields) flag(key string, set bool) {
	if set {
		f.set(key, jen.True())
	}
}

// indexes declares constants that count from first.
func indexes(first int, names []string) *jen.Statement {
	return jen.Const().DefsFunc(func(g *jen.Group) {
		for i, name := range names {
			switch line := g.Id(name); {
			case i > 0:
			case first == 0:
				line.Op("=").Iota()
			default:
				line.Op("=").Iota().Op("+").Lit(first)
			}
		}
	}).Line()
}
