package vector_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/vector"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestSimilarity(t *testing.T) {
	for _, c := range [][3]string{
		{`[3,4]`, `[1,0]`, `0.6`},
		{`[1,1,1]`, `[1,1,1]`, `1`},
		{`[1,1,1]`, `[-1,-1,-1]`, `-1`},
		{`[1,0]`, `[0,1]`, `0`},
		{`[0,0]`, `[0,0]`, `0`},
		{`[1e308,0]`, `[5e-324,0]`, `1`},
		{`[1,2]`, `[1]`, ``},
		{`[]`, `[]`, ``},
	} {
		got, err := vector.Similarity(value.MustParse(c[0]), value.MustParse(c[1]))
		require.NoError(t, err)
		assert.Equal(t, c[2], query.Spell(got), c)
	}
	for _, n := range []float64{math.NaN(), math.Inf(-1)} {
		got, err := vector.Similarity(value.MustParse(`[0]`), value.Array(value.Float(n)))
		require.NoError(t, err)
		assert.False(t, got.Exists())
	}
}

func TestSimilarityRefusesWhatIsNoVector(t *testing.T) {
	_, err := vector.Similarity(value.Object(), value.Null())
	require.EqualError(t, query.At("/q", err), "JQ2001: expected an array of numbers, got an object at /q/$similarity/0")
	_, err = vector.Similarity(value.Array(), value.MustParse(`[1,"2"]`))
	require.EqualError(t, query.At("/q", err), "JQ2001: expected a number as element 1, got a string at /q/$similarity/1")
}
