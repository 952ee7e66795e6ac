package machine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// NumberSetting is a number of the tables that a placeholder stands for: the machine's
// TimeoutSeconds, or a field of one of a state's retriers.
type NumberSetting struct {
	Setting        string
	Field          string
	State, Retrier int
}

// withNumbers returns the machine with its number settings in place.
func (m *Machine) withNumbers() (*Machine, error) {
	if len(m.Numbers) == 0 {
		return m, nil
	}
	filled := *m
	filled.States = slices.Clone(m.States)
	for _, place := range m.Numbers {
		text := m.Settings[place.Setting]
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !filled.setNumber(place, number) {
			return m, fmt.Errorf("workflow %q cannot have %q for the placeholder ${%s}, which is a %s", m.Name, text, place.Setting, place.Field)
		}
	}
	return &filled, nil
}

// setNumber reports whether the number is in its field's range.
func (m *Machine) setNumber(place NumberSetting, n float64) bool {
	whole := func(least, most float64) bool { return n == math.Trunc(n) && n >= least && n <= most }
	if place.Field == "TimeoutSeconds" {
		m.TimeoutSeconds = n
		return whole(1, 99_999_999)
	}
	state := &m.States[place.State]
	state.Retry = slices.Clone(state.Retry)
	switch retrier := &state.Retry[place.Retrier]; place.Field {
	case "MaxAttempts":
		retrier.MaxAttempts = int64(n)
		return whole(0, 99_999_999)
	case "IntervalSeconds":
		retrier.IntervalSeconds = n
		return whole(1, math.MaxFloat64)
	case "MaxDelaySeconds":
		retrier.MaxDelaySeconds = n
		return whole(1, 31_622_400)
	default:
		retrier.BackoffRate = n
		return n >= 1 && n <= math.MaxFloat64
	}
}
