package expr_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

func FuzzQuery(f *testing.F) {
	f.Add(`{"$for":{"x":{"$in":"$.a[*]","$at":"i"}},"$where":{"$gt":["$x.n",1]},"$orderby":{"$key":"$x.n","$dir":"desc"},"$return":["$i",{"n":"$x"}]}`)
	f.Add(`{"$let":{"x":{"$map":[["a",1]]}},"$return":{"$if":[{"$some":{"y":"$x"},"$satisfies":"$y"},{"$count":"$..b"},null]}}`)
	f.Add(`{"$query":"0.1","$expr":{"$fold":{"a":0},"$for":{"x":"$[*]"},"$return":{"$add":["$a","$x"]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := value.Parse(text)
		if err != nil {
			return
		}
		query, faults := expr.Parse(doc.Node{Value: v})
		require.True(t, query != nil || len(faults) > 0, "neither a query nor a fault")
		for _, fault := range faults {
			require.NotEmpty(t, fault.Code)
			require.NotEmpty(t, fault.Message)
		}
	})
}

func FuzzJSONPath(f *testing.F) {
	f.Add(`.a..b[0,-1,1:5:2,*]['c\u00e9']["\ud83d\ude00"]`)
	f.Add(`[?@.a>=1.5e2&&!(match(@.b,'x+')||length(@)==count($..*))||value(@.c)!=null]`)
	f.Fuzz(func(t *testing.T, segments string) {
		if e, err := expr.ParsePath("", &expr.Root{}, "$"+segments, 1); err == nil {
			require.NotNil(t, e)
			require.NotNil(t, expr.New(doc.Node{}, e))
		}
	})
}
