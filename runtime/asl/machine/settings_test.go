package machine

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNumberSettingsFillACopyOfTheTables(t *testing.T) {
	shared := &Machine{Name: "m", States: []State{1: {Retry: make([]Retrier, 2)}}, Numbers: []NumberSetting{{Setting: "T", Field: "TimeoutSeconds"}}}
	for _, field := range []string{"MaxAttempts", "IntervalSeconds", "MaxDelaySeconds", "BackoffRate"} {
		shared.Numbers = append(shared.Numbers, NumberSetting{Setting: field, Field: field, State: 1, Retrier: 1})
	}
	good := map[string]string{"T": "9", "MaxAttempts": "0", "IntervalSeconds": "2", "MaxDelaySeconds": "30", "BackoffRate": "1.5"}
	filled, err := shared.With(good).withNumbers()
	require.NoError(t, err)
	assert.InDelta(t, 9, filled.TimeoutSeconds, 0)
	assert.Equal(t, []Retrier{{}, {IntervalSeconds: 2, MaxDelaySeconds: 30, BackoffRate: 1.5}}, filled.States[1].Retry)
	assert.Equal(t, make([]Retrier, 2), shared.States[1].Retry)

	for setting := range good {
		for _, bad := range []string{"soon", "-1", "0.5", "NaN", "Inf"} {
			settings := maps.Clone(good)
			settings[setting] = bad
			_, err := shared.With(settings).withNumbers()
			assert.ErrorContains(t, err, `"`+bad+`" for the placeholder ${`+setting+"}")
		}
	}
}
