package chart_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/internal/fixture/charts"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/testdata/mutate"
)

func FuzzRestore(f *testing.F) {
	for _, script := range mutate.Seeds() {
		f.Add(uint8(1), script)
	}
	events := []string{"pay", "refund", "resume", "pay", "close"}
	payload := value.MustParse(`{"amount":5,"card":{"number":1},"reason":""}`)
	f.Fuzz(func(t *testing.T, steps uint8, script []byte) {
		s, out := paidKiosk(t)
		for _, event := range events[:int(steps)%len(events)] {
			var err error
			s, err = s.Deliver(event, payload, prices, s.Time(), out)
			require.NoError(t, err)
		}
		s, err := charts.RestoreKiosk(value.MustParse(mutate.JSON(t, s.Portable().String(), script)))
		if err != nil {
			require.NotEmpty(t, script, "an intact snapshot is refused: %v", err)
			return
		}
		for _, event := range events {
			if next, err := s.Deliver(event, payload, prices, s.Time(), out); err == nil {
				s = next
			}
			if next, err := s.Advance(prices, s.Time()+100, out); err == nil {
				s = next
			}
			_, err = charts.RestoreKiosk(s.Portable())
			require.NoError(t, err)
		}
	})
}
