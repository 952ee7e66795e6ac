package calendar

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// ErrRange means that RFC 3339 cannot spell a result.
var ErrRange = errors.New("the result lies outside the years 0000 to 9999")

// Unit is a unit of the calendar or the clock.
type Unit uint8

// The units, from long to short.
const (
	Year Unit = iota
	Quarter
	Month
	Week
	Day
	Hour
	Minute
	Second
	Millisecond
)

var (
	unitNames  = [...]string{"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"}
	unitMonths = [len(unitNames)]float64{Year: 12, Quarter: 3, Month: 1}
	unitWidths = [...]float64{Week: 7 * msPerDay, Day: msPerDay, Hour: msPerHour, Minute: MsPerMinute, Second: msPerSecond, Millisecond: 1}
)

// ParseUnit returns the unit of that name.
func ParseUnit(name string) (Unit, error) {
	for unit := range Millisecond + 1 {
		if unitNames[unit] == name {
			return unit, nil
		}
	}
	return 0, fmt.Errorf("expected one of the units %s; got %.40q", strings.Join(unitNames[:], ", "), name)
}

func (u Unit) String() string { return unitNames[u] }

// Months is 0 for a unit of fixed length.
func (u Unit) Months() float64 { return unitMonths[u] }

// Milliseconds is 0 for a unit whose length varies.
func (u Unit) Milliseconds() float64 { return unitWidths[u] }

// Require fails if the moment lacks the half that the unit reads.
func (m Moment) Require(unit Unit) error {
	switch {
	case unit <= Day && !m.HasDate:
		return fmt.Errorf("a time without a date has no %s", unit)
	case unit > Day && !m.HasClock:
		return fmt.Errorf("a date without a time has no %s", unit)
	}
	return nil
}

// Add moves the moment. A day that the new month lacks becomes its last, and a time alone wraps around.
func (m Moment) Add(amount float64, unit Unit) (Moment, error) {
	if amount == 0 {
		return m, nil
	}
	if err := m.Require(unit); err != nil {
		return m, err
	}
	months, span := amount*unit.Months(), amount*unit.Milliseconds()
	switch {
	case !(math.Abs(months) <= maxEpoch/msPerDay/30 && math.Abs(span) <= maxEpoch):
		return m, ErrRange
	case months != math.Trunc(months):
		return m, fmt.Errorf("%v × %s is no whole number of months", amount, unit)
	case unit <= Month:
		return m.addMonths(int(months)), nil
	case unit <= Day && amount == math.Trunc(amount):
		return m.addDays(int(span / msPerDay)), nil
	case !m.HasClock:
		return m, fmt.Errorf("a date without a time cannot move by a fraction of a %s", unit)
	}
	return m.addMilliseconds(int64(round(span))), nil
}

func (m Moment) addMonths(n int) Moment {
	year, month := divide(int64(m.Months()+n), 12)
	m.Year, m.Month = year, month+1
	m.Day = min(m.Day, daysIn(m.Year, m.Month))
	return m
}

func (m Moment) addDays(n int) Moment {
	if m.HasDate && n != 0 {
		m.Day += n
		m.setDate(m.Midnight())
	}
	return m
}

func (m Moment) addMilliseconds(n int64) Moment {
	days, ms := divide(n+int64(m.Hour*msPerHour+m.Minute*MsPerMinute)+int64(round(m.Second*msPerSecond)), msPerDay)
	m.Hour, m.Minute, m.Second = ms/msPerHour, ms/MsPerMinute%60, float64(ms%MsPerMinute)/msPerSecond
	return m.addDays(days)
}

// divide rounds down, so that the remainder is never negative.
func divide(n, by int64) (quotient, remainder int) {
	rest := (n%by + by) % by
	return int((n - rest) / by), int(rest)
}

// StartOf returns the first moment of the unit. Weeks begin on Monday.
func (m Moment) StartOf(unit Unit) (Moment, error) {
	// A date and a time both have a start of the day.
	if err := m.Require(unit); err != nil && unit != Day {
		return m, err
	}
	switch {
	case unit <= Month:
		m.Month, m.Day = m.Month-(m.Month-1)%int(unit.Months()), 1
	case unit == Week:
		m = m.addDays(1 - m.Weekday())
	case unit == Second:
		m.Second = math.Floor(m.Second)
	}
	if unit < Hour {
		m.Hour = 0
	}
	if unit < Minute {
		m.Minute = 0
	}
	if unit < Second {
		m.Second = 0
	}
	return m, nil
}

// EndOf returns the last millisecond of the unit, or its last day if the moment has no time.
func (m Moment) EndOf(unit Unit) (Moment, error) {
	start, err := m.StartOf(unit)
	if err != nil || unit == Millisecond {
		return start, err
	}
	if unit <= Month {
		start = start.addMonths(int(unit.Months()))
	}
	// The clock of a date without a time is never read.
	return start.addMilliseconds(int64(unit.Milliseconds()) - 1), nil
}

// Until counts the whole units to another moment; both have dates. Months are counted by the dates alone.
func (m Moment) Until(to Moment, unit Unit) float64 {
	if unit > Month {
		return float64(int64(to.Epoch()-m.Epoch()) / int64(unit.Milliseconds()))
	}
	months := to.Months() - m.Months()
	switch day := m.addMonths(months).Day; {
	case months > 0 && day > to.Day:
		months--
	case months < 0 && day < to.Day:
		months++
	}
	return float64(months / int(unit.Months()))
}
