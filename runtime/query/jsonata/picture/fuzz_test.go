package picture_test

import (
	"math"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query/jsonata/picture"
	"github.com/jarengen/jarengen/runtime/value"
)

func FuzzPictures(f *testing.F) {
	f.Add("#,##0.00e0;(0%)", "1,234", -1234.5)
	f.Add("Ww;o", "Twenty-First", 21.0)
	f.Add("I", "MCMXC", 1990.0)
	f.Add("[Y0001]-[MNn,3-3]-[D1o] [h]:[m01][P] [f001][Z01:01t] [[[FNn]]] [W][X]", "2024-Feb-1st", 1.7e12)
	f.Add("[Y]-[d] [H]:[m]:[s] [z]", "2024-60 1:02:03 GMT+01:00", 0.0)
	f.Fuzz(func(t *testing.T, source, text string, number float64) {
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return
		}
		p, s, n, absent := value.String(source), value.String(text), value.Float(number), value.Value{}
		check := func(result value.Value, err error) {
			if err == nil && result.Exists() {
				require.True(t, utf8.ValidString(result.String()))
				_, err = value.Parse(result.String())
				require.NoError(t, err)
			}
		}
		check(picture.FormatNumber(t.Context(), n, p, absent))
		check(picture.FormatInteger(t.Context(), n, p))
		check(picture.ParseInteger(t.Context(), s, p))
		check(picture.FromMillis(t.Context(), n, p, absent))
		check(picture.FromMillis(t.Context(), n, absent, s))
		check(picture.ToMillis(t.Context(), s, p))
		check(picture.ToMillis(t.Context(), s, absent))
	})
}
