package jsonata_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/jsonata"
)

func FuzzLower(f *testing.F) {
	f.Add(`a.b[c > 1]#$i@$v.d^(>e, <f){g: $sum(h)}.%.**`)
	f.Add(`($f := function($x, $y)<n-a<s>?:n>{$x ? $f($x - 1) : [1..3]}; 2 ~> $f(?, 1) /* c */)`)
	f.Add(`$ ~> |a|{"b": $replace(c, /(x)+/i, "$1\u00e9")}, ["d"]|`)
	f.Add("$formatNumber(-1.5e3, '#,##0.0') & $fromMillis(0, '[Y]') in `a b`[] and true")
	f.Fuzz(func(t *testing.T, source string) {
		e, problem := jsonata.Lower(source, jsonata.Options{Input: &expr.Root{}})
		if problem == nil {
			require.NotNil(t, expr.New(doc.Node{}, e))
			return
		}
		require.NotEmpty(t, problem.Message)
		require.True(t, 0 <= problem.Offset && problem.Offset <= len(source), "the offset %d is outside the source", problem.Offset)
	})
}
