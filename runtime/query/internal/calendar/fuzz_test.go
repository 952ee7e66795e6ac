package calendar_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
)

func FuzzDatesAndDurations(f *testing.F) {
	for _, text := range []string{"2024-02-29T23:59:58.123+05:30", "0001-01-01", "23:59:60Z", "-P1Y2M3W4DT5H6M7,5S"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, ok := calendar.Parse(text); ok && m.HasDate && m.HasClock && m.Second < 60 && text[10] == 'T' {
			want, err := time.Parse(time.RFC3339, strings.ToUpper(text))
			require.NoError(t, err)
			require.InDelta(t, want.UnixMilli(), m.Epoch(), 1)
		}
		if d, ok := calendar.ParseDuration(text); ok {
			for _, amount := range d.Amounts {
				require.False(t, math.IsNaN(amount) || amount < 0, "an amount is %v", amount)
			}
		}
	})
}
