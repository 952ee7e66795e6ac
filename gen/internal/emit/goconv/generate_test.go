package goconv_test

import (
	"go/types"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// bound is a loaded package that conversions can be generated for.
type bound struct {
	t   *testing.T
	pkg *bind.Package
}

func load(t *testing.T, dir string, outputs ...string) bound {
	pkg, err := bind.Load(t.Context(), dir, outputs)
	require.NoError(t, err)
	return bound{t, pkg}
}

func (b bound) describe(expression string) *shape.Go {
	var report doc.Report
	bindings := b.pkg.Bind(&model.Document{DAG: &model.DAG{}}, bind.Flags{Input: expression}, &report)
	require.Empty(b.t, report.Diagnostics)
	return bindings.Input
}

func (b bound) file(name string, fill func(*gofile.File)) string {
	home := b.pkg.Types
	source, err := gofile.Build(gofile.Options{Name: name, Source: "a test", Package: home.Name(), PackagePath: home.Path()}, fill)
	require.NoError(b.t, err)
	return string(source)
}

// conversions returns a file with <prefix>Encode<T> and <prefix>Decode<T> for each named type T.
func (b bound) conversions(prefix string, sorted bool, typeNames ...string) string {
	return b.file(prefix, func(f *gofile.File) {
		conv := goconv.New(f, sorted)
		for _, name := range typeNames {
			t := b.describe(name)
			x := jen.Id("x").Add(f.Type(types.NewPointer(t.Type)))
			encode, canFail := conv.EncodePointer(t, jen.Id("x"))
			if !canFail {
				encode = jen.List(encode, jen.Nil())
			}
			f.Func().Id(prefix+"Encode"+name).Params(x).Params(gofile.ValueType(), jen.Error()).Block(jen.Return(encode)).Line()
			f.Func().Id(prefix+"Decode"+name).Params(jen.Id("v").Add(gofile.ValueType()), x).Error().
				Block(jen.Return(conv.Decode(t, jen.Id("v"), jen.Id("x")))).Line()
		}
	})
}
