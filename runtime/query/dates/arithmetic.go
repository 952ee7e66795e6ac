package dates

import (
	"fmt"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
)

// Add is `$date-add` with an amount and a unit.
func Add(text string, amount float64, unitName string) (string, error) {
	m, unit, err := withUnit(text, unitName, 2)
	if err != nil {
		return "", err
	}
	return spell(m.Add(amount, unit))
}

// Sub is `$date-sub` with an amount and a unit.
func Sub(text string, amount float64, unitName string) (string, error) {
	return Add(text, -amount, unitName)
}

// AddDuration is `$date-add` with a duration.
func AddDuration(text, duration string) (string, error) { return shift(text, duration, 1) }

// SubDuration is `$date-sub` with a duration.
func SubDuration(text, duration string) (string, error) { return shift(text, duration, -1) }

// shift applies the parts of a duration one by one, from the longest.
func shift(text, duration string, sign float64) (string, error) {
	m, err := parse(text)
	if err != nil {
		return "", query.BadOperand(0, err)
	}
	d, ok := calendar.ParseDuration(duration)
	if !ok {
		return "", query.BadOperand(1, fmt.Errorf("expected an ISO 8601 duration such as P1D or PT90M, got %.40q", duration))
	}
	if d.Negative {
		sign = -sign
	}
	for unit, amount := range d.Amounts {
		if m, err = m.Add(sign*amount, calendar.Unit(unit)); err != nil {
			break
		}
	}
	return spell(m, err)
}

// StartOf is `$start-of`.
func StartOf(text, unitName string) (string, error) {
	m, unit, err := withUnit(text, unitName, 1)
	if err != nil {
		return "", err
	}
	return spell(m.StartOf(unit))
}

// EndOf is `$end-of`.
func EndOf(text, unitName string) (string, error) {
	m, unit, err := withUnit(text, unitName, 1)
	if err != nil {
		return "", err
	}
	return spell(m.EndOf(unit))
}

// Diff is `$date-diff`.
func Diff(fromText, toText, unitName string) (float64, error) {
	from, unit, err := withUnit(fromText, unitName, 2)
	if err != nil {
		return 0, err
	}
	if err := from.Require(calendar.Day); err != nil {
		return 0, query.BadOperand(0, err)
	}
	to, err := having(toText, calendar.Day)
	if err != nil {
		return 0, query.BadOperand(1, err)
	}
	return from.Until(to, unit), nil
}

// withUnit reads the first operand, and the unit that another names.
func withUnit(text, unitName string, unitOperand int) (calendar.Moment, calendar.Unit, error) {
	m, err := parse(text)
	if err != nil {
		return m, 0, query.BadOperand(0, err)
	}
	unit, err := calendar.ParseUnit(unitName)
	if err != nil {
		return m, 0, query.BadOperand(unitOperand, err)
	}
	return m, unit, nil
}

func spell(m calendar.Moment, err error) (string, error) {
	var text string
	if err == nil {
		text, err = m.Text()
	}
	if err != nil {
		return "", query.BadOperand(0, err)
	}
	return text, nil
}
