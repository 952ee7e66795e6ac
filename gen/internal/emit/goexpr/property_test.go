package goexpr_test

import (
	_ "embed"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/dave/jennifer/jen"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
	"github.com/jarengen/jarengen/gen/internal/typegen"
)

var seed = flag.Uint64("seed", 1, "the seed of the random types, values and queries")

//go:embed testdata/agree.go
var agree string

func TestTypedAndDynamicCodeAgree(t *testing.T) {
	t.Parallel()
	const typeCount, valueCount, queriesPerType = 30, 10, 10
	sample := typegen.Generate(*seed, typeCount, valueCount)
	module := testmodule.New(t, map[string]string{"types.go": sample.Source("main"), "agree.go": agree})
	pkg, err := bind.Load(t.Context(), module.File("."), nil)
	require.NoError(t, err)

	for name, sorted := range map[string]bool{"Plain": false, "Sorted": true} {
		module.Write(t, name+".gen.go", generate(t, name, sorted, func(p program) {
			random := rand.New(rand.NewPCG(*seed, uint64(len(name))))
			for _, typeName := range sample.Types {
				goType := describe(t, pkg, typeName)
				for range queriesPerType {
					maker := queryMaker{Rand: random, origins: []origin{{"$", goType}}}
					text := maker.expr(1 + random.IntN(3))
					query := parse(t, text)
					p.Func().Id("init").Params().Block(jen.Id("agree").Call(
						jen.Lit(text), jen.Id(typeName+"Values"), p.function(nil, goType), p.function(query, goType), p.function(query, nil),
					)).Line()
				}
			}
		}))
	}
	module.MustGo(t, "vet", "-structtag=false", ".")
	assert.Equal(t, "most queries had an answer, and some an error\n", module.MustGo(t, "run", "-gcflags=-N -l", "."))
}
