package geo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query/geo"
)

func FuzzWellKnownText(f *testing.F) {
	f.Add("POINT Z (1 -2.5e1 3)")
	f.Add("MULTIPOLYGON M (((0 0 1,4 0 1,4 4 1,0 0 1)),((5 5 1,6 5 1,6 6 1,5 5 1)))")
	f.Add("geometrycollection(multipoint(1 2,(3 4)),linestring empty,multilinestring((0 0,.5 +1)))")
	f.Fuzz(func(t *testing.T, source string) {
		shape := must(geo.Parse(source))
		if !shape.Exists() {
			return
		}
		if written, ok := must(geo.Text(shape)).Text(); ok {
			again, _ := must(geo.Text(must(geo.Parse(written)))).Text()
			require.Equal(t, written, again, "what is written reads back")
		}
	})
}
