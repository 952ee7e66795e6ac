// Package dates holds the date operators that compiled queries call. It is for generated code.
//
// A date, a time or both is RFC 3339 text. Nothing here reads a clock or a time-zone database.
package dates

import (
	"fmt"
	"time"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
	"github.com/jarengen/jarengen/runtime/value"
)

// IsDate is `$is-date`.
func IsDate(v value.Value) bool { return hasHalves(v, true, false) }

// IsTime is `$is-time`.
func IsTime(v value.Value) bool { return hasHalves(v, false, true) }

// IsDateTime is `$is-datetime`.
func IsDateTime(v value.Value) bool { return hasHalves(v, true, true) }

func hasHalves(v value.Value, date, clock bool) bool {
	text, _ := v.Text()
	m, ok := calendar.Parse(text)
	return ok && m.HasDate == date && m.HasClock == clock
}

// IsDuration is `$is-duration`.
func IsDuration(v value.Value) bool {
	text, _ := v.Text()
	d, ok := calendar.ParseDuration(text)
	return ok && d.Strict
}

// Checked returns v, if it is a date, a time or both.
func Checked(v value.Value) (value.Value, error) {
	text, ok := v.Text()
	if !ok {
		return v, query.Want(query.WrongType, "", "string", v.Kind())
	}
	_, err := parse(text)
	return v, wrongType(err)
}

// Year is `$year`.
func Year(text string) (float64, error) {
	m, err := having(text, calendar.Year)
	return float64(m.Year), wrongType(err)
}

// Quarter is `$quarter`.
func Quarter(text string) (float64, error) {
	m, err := having(text, calendar.Quarter)
	return float64(m.Quarter()), wrongType(err)
}

// Month is `$month`.
func Month(text string) (float64, error) {
	m, err := having(text, calendar.Month)
	return float64(m.Month), wrongType(err)
}

// Week is `$week`.
func Week(text string) (float64, error) {
	m, err := having(text, calendar.Week)
	_, week := m.Midnight().ISOWeek()
	return float64(week), wrongType(err)
}

// WeekYear is `$week-year`.
func WeekYear(text string) (float64, error) {
	m, err := having(text, calendar.Week)
	year, _ := m.Midnight().ISOWeek()
	return float64(year), wrongType(err)
}

// Day is `$day`.
func Day(text string) (float64, error) {
	m, err := having(text, calendar.Day)
	return float64(m.Day), wrongType(err)
}

// Weekday is `$weekday`.
func Weekday(text string) (float64, error) {
	m, err := having(text, calendar.Day)
	return float64(m.Weekday()), wrongType(err)
}

// Hours is `$hours`.
func Hours(text string) (float64, error) {
	m, err := having(text, calendar.Hour)
	return float64(m.Hour), wrongType(err)
}

// Minutes is `$minutes`.
func Minutes(text string) (float64, error) {
	m, err := having(text, calendar.Minute)
	return float64(m.Minute), wrongType(err)
}

// Seconds is `$seconds`.
func Seconds(text string) (float64, error) {
	m, err := having(text, calendar.Second)
	return m.Second, wrongType(err)
}

// Offset is `$offset`.
func Offset(text string) (value.Value, error) {
	m, err := parse(text)
	if err != nil || !m.HasOffset {
		return value.Value{}, wrongType(err)
	}
	return value.Int(int64(m.Offset)), nil
}

// Epoch is `$epoch`.
func Epoch(text string) (float64, error) {
	m, err := having(text, calendar.Day)
	return m.Epoch(), wrongType(err)
}

// EpochOf is `$epoch` of a bound time. It rounds as [Epoch] does.
func EpochOf(t time.Time) float64 { return calendar.EpochOf(t) }

// DateTime is `$datetime`.
func DateTime(epoch float64) (string, error) {
	m, ok := calendar.FromEpoch(epoch)
	if !ok {
		return "", wrongType(calendar.ErrRange)
	}
	text, err := m.Text()
	return text, wrongType(err)
}

func parse(text string) (calendar.Moment, error) {
	m, ok := calendar.Parse(text)
	if !ok {
		return m, fmt.Errorf("expected an RFC 3339 date, time or date-time, got %.40q", text)
	}
	return m, nil
}

// having reads a value with the half that the unit belongs to.
func having(text string, unit calendar.Unit) (calendar.Moment, error) {
	m, err := parse(text)
	if err != nil {
		return m, err
	}
	return m, m.Require(unit)
}

func wrongType(problem error) error {
	if problem == nil {
		return nil
	}
	return query.Raise(query.WrongType, "", problem.Error())
}
