package goexpr_test

import (
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
	"github.com/jarengen/jarengen/runtime/value"
)

func parse(t *testing.T, text string) *expr.Query {
	t.Helper()
	source, err := value.Parse(text)
	require.NoError(t, err, text)
	query, faults := (&expr.Parser{AllowCalls: true}).Parse(doc.Node{Value: source})
	require.Empty(t, faults, text)
	return query
}

func describe(t *testing.T, pkg *bind.Package, typeName string) *shape.Go {
	t.Helper()
	var report doc.Report
	bindings := pkg.Bind(&model.Document{DAG: &model.DAG{}}, bind.Flags{Input: typeName}, &report)
	require.Empty(t, report.Diagnostics)
	return bindings.Input
}

// program is a generated file of a main package.
type program struct {
	*gofile.File
	compiler *goexpr.Compiler
}

func generate(t *testing.T, name string, sorted bool, fill func(program)) string {
	t.Helper()
	source, err := gofile.Build(gofile.Options{Name: name, Source: "a test", Package: "main", PackagePath: testmodule.Path}, func(f *gofile.File) {
		fill(program{f, goexpr.New(f, goconv.New(f, sorted))})
	})
	require.NoError(t, err)
	return string(source)
}

var env = goexpr.Env{
	Context: jen.Id("ctx"),
	Fail:    func(err jen.Code) jen.Code { return jen.Return(gofile.ValueType().Values(), err) },
}

// input binds `$` to the variable in: a pointer to t, or a value.Value if t is nil.
func input(t *shape.Go) goexpr.Binding {
	return goexpr.Binding{Code: func() jen.Code { return jen.Id("in") }, Native: t, Pointer: t != nil}
}

// function returns a func(ctx, in) (value.Value, error) of the query, or of `$` itself if that is nil.
func (p program) function(query *expr.Query, t *shape.Go) jen.Code {
	p.compiler.NewScope()
	in, fragment := gofile.ValueType(), p.compiler.Whole(input(t), env)
	if t != nil {
		in = jen.Op("*").Add(p.Type(t.Type))
	}
	if query != nil {
		fragment = p.compiler.Value(query, input(t), env)
	}
	return jen.Func().Params(jen.Id("ctx").Add(gofile.ContextType()), jen.Id("in").Add(in)).Params(gofile.ValueType(), jen.Error()).
		Block(append(fragment.Stmts, jen.Return(fragment.Code, jen.Nil()))...)
}
