package dates_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query/dates"
	"github.com/jarengen/jarengen/runtime/value"
)

func FuzzFormat(f *testing.F) {
	f.Add("2024-02-29T23:59:58.123+05:30", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX ''")
	f.Add("0001-01-01", "yy M d Q ww")
	f.Add("12:30:00Z", "h:mm a")
	f.Fuzz(func(t *testing.T, text, source string) {
		pattern := value.String(source)
		source, _ = pattern.Text()
		computed, computedErr := dates.FormatComputed(text, pattern)
		layout, err := dates.Compile(source)
		if err != nil {
			require.Error(t, computedErr)
			return
		}
		compiled, err := dates.Format(text, layout)
		require.Equal(t, err == nil, computedErr == nil)
		if err == nil {
			require.Equal(t, compiled, computed)
		}
	})
}
