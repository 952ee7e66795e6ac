package aslexpr_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

func FuzzPathsAndIntrinsics(f *testing.F) {
	f.Add(`$.a['b','c'][0][1:-1]..d[*]`, false)
	f.Add(`$$.Map.Item[?(@.a > 1 && @.b =~ /x+/i || @.c in ['d', 2])].length()`, false)
	f.Add(`States.Format('\'{}\{ ${Stage}', States.ArrayGetItem(States.Array($v.a, -1.5, null, true), 0))`, false)
	f.Add(`$.a\.b[2]`, true)
	f.Fuzz(func(t *testing.T, text string, only2016 bool) {
		l := aslexpr.Lowerer{Report: new(doc.Report), Only2016: only2016}
		node, input := doc.Node{Value: value.String(text)}, aslexpr.Root("", "input")
		for _, e := range []expr.Expr{l.Path(node, input), l.ReferenceOrCall(node, input), l.Put(node, input, aslexpr.Root("", "result")), l.Data(node)} {
			require.NotNil(t, e)
			require.NotNil(t, expr.New(node, e))
		}
	})
}
