package calendar

import (
	"strconv"
	"strings"
)

// Duration is an ISO 8601 duration.
type Duration struct {
	Amounts  [Second + 1]float64 // by Unit
	Negative bool
	// Strict holds if RFC 3339 allows it too: no sign, weeks alone, and a fraction only of seconds, after a point.
	Strict bool
}

var designators = [...]string{Year: "Y", Month: "M", Week: "W", Day: "D", Hour: "H", Minute: "M", Second: "S"}

// ParseDuration reads a duration such as "P1Y2M", "PT1.5H" or "-P2W".
func ParseDuration(text string) (Duration, bool) {
	s := scanner{rest: text}
	d := Duration{Negative: s.take("-")}
	d.Strict = !d.Negative
	s.require(s.take("P"))
	date, clock, hasClock := strings.Cut(s.rest, "T")
	s.require(clock != "" || !hasClock && date != "")
	s.require(d.read(date, Year, Month, Week, Day) && d.read(clock, Hour, Minute, Second))
	s.require(d.Amounts[Week] == 0 || d.Amounts[Year]+d.Amounts[Month]+d.Amounts[Day] == 0)
	if strings.Contains(date, "W") && strings.ContainsAny(text, "YMDT") {
		d.Strict = false
	}
	return d, !s.failed
}

// read takes amounts of some of the units, in their order.
func (d *Duration) read(text string, units ...Unit) bool {
	for _, unit := range units {
		amount, rest, found := strings.Cut(text, designators[unit])
		if !found {
			continue
		}
		s := scanner{rest: amount}
		if s.digits(); s.take(".,") {
			d.Strict = d.Strict && unit == Second && !strings.Contains(amount, ",")
			s.digits()
		}
		if !s.finished() {
			return false
		}
		// The only error left is overflow, and infinity is out of every range.
		d.Amounts[unit], _ = strconv.ParseFloat(strings.Replace(amount, ",", ".", 1), 64)
		text = rest
	}
	return text == ""
}

// Length returns the calendar part and the fixed part, without the sign.
func (d Duration) Length() (months, milliseconds float64) {
	for unit, amount := range d.Amounts {
		if amount != 0 {
			months += float64(amount * Unit(unit).Months())
			milliseconds += float64(amount * Unit(unit).Milliseconds())
		}
	}
	return months, milliseconds
}
