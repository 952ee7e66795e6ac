// Package calendar reads, moves and writes RFC 3339 dates and times, for the date and time-series operators.
package calendar

import (
	"math"
	"strconv"
	"time"
)

// Lengths in milliseconds.
const (
	msPerSecond = 1000
	MsPerMinute = 60 * msPerSecond
	msPerHour   = 60 * MsPerMinute
	msPerDay    = 24 * msPerHour
)

// maxEpoch is 100 million days, as far from 1970 as a Moment goes.
const maxEpoch = 1e8 * msPerDay

// Moment is a date, a time of day or both, as read on a clock at its own offset.
type Moment struct {
	Year, Month, Day int
	Hour, Minute     int
	Second           float64 // with its fraction; 60 or more in a leap second
	Offset           int     // in minutes east of UTC

	HasDate, HasClock, HasOffset bool
}

// FromEpoch returns the UTC date and time of an instant, to the microsecond, unless it is too far away.
func FromEpoch(ms float64) (Moment, bool) {
	if !(math.Abs(ms) <= maxEpoch) {
		return Moment{}, false
	}
	whole := math.Floor(ms)
	t := time.UnixMicro(int64(whole)*1000 + int64(round((ms-whole)*1000))).UTC()
	m := Moment{HasDate: true, HasClock: true, HasOffset: true}
	m.setDate(t)
	hour, minute, second := t.Clock()
	m.Hour, m.Minute, m.Second = hour, minute, float64(second*1e6+t.Nanosecond()/1000)/1e6
	return m, true
}

// Epoch returns the whole milliseconds since 1970 of a moment that has a date.
func (m Moment) Epoch() float64 {
	minutes := m.Hour*60 + m.Minute - m.Offset
	return float64(m.Midnight().UnixMilli()+int64(minutes)*MsPerMinute) + milliseconds(m.Second)
}

// EpochOf is [Moment.Epoch] without the detour through text.
func EpochOf(t time.Time) float64 {
	minute, second := t.Unix()/60, t.Unix()%60
	if second < 0 {
		minute, second = minute-1, second+60
	}
	return float64(minute)*MsPerMinute + milliseconds(float64(second*1e9+int64(t.Nanosecond()))/1e9)
}

func milliseconds(seconds float64) float64 {
	whole := math.Floor(seconds)
	return whole*msPerSecond + round((seconds-whole)*msPerSecond)
}

// Midnight returns the start of the date in UTC, for asking about the calendar.
func (m Moment) Midnight() time.Time {
	return time.Date(m.Year, time.Month(m.Month), m.Day, 0, 0, 0, 0, time.UTC)
}

// Weekday counts from 1, which is Monday.
func (m Moment) Weekday() int { return (int(m.Midnight().Weekday())+6)%7 + 1 }

// Quarter counts from 1.
func (m Moment) Quarter() int { return (m.Month + 2) / 3 }

// Months counts the months since the year 0 began.
func (m Moment) Months() int { return m.Year*12 + m.Month - 1 }

func (m *Moment) setDate(t time.Time) {
	year, month, day := t.Date()
	m.Year, m.Month, m.Day = year, int(month), day
}

// Text returns the one canonical spelling, unless the year has no four digits.
func (m Moment) Text() (string, error) {
	text := make([]byte, 0, len(time.RFC3339Nano))
	if m.HasDate {
		if m.Year < 0 || m.Year > 9999 {
			return "", ErrRange
		}
		text = AppendPadded(text, m.Year, 4)
		text = AppendPadded(append(text, '-'), m.Month, 2)
		text = AppendPadded(append(text, '-'), m.Day, 2)
	}
	if !m.HasClock {
		return string(text), nil
	}
	if m.HasDate {
		text = append(text, 'T')
	}
	text = append(AppendPadded(text, m.Hour, 2), ':')
	text = append(AppendPadded(text, m.Minute, 2), ':')
	if m.Second < 10 {
		text = append(text, '0')
	}
	text = strconv.AppendFloat(text, m.Second, 'f', -1, 64)
	if m.Offset == 0 {
		return string(append(text, 'Z')), nil
	}
	return string(AppendOffset(text, m.Offset, ":")), nil
}

// AppendPadded appends a number of at least width digits.
func AppendPadded(dst []byte, n, width int) []byte {
	for limit := 10; width > 1; limit, width = limit*10, width-1 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// AppendOffset appends a sign, hours, the separator and minutes.
func AppendOffset(dst []byte, minutes int, separator string) []byte {
	sign := byte('+')
	if minutes < 0 {
		sign, minutes = '-', -minutes
	}
	dst = AppendPadded(append(dst, sign), minutes/60, 2)
	return AppendPadded(append(dst, separator...), minutes%60, 2)
}

// round takes halves upwards, also below zero.
func round(x float64) float64 {
	whole := math.Floor(x)
	if float64(x)-whole >= 0.5 {
		return whole + 1
	}
	return whole
}

func daysIn(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}
