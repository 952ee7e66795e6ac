package calendar

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads a full-date, a full-time or a date-time. Digits beyond nanoseconds are dropped.
func Parse(text string) (Moment, bool) {
	var m Moment
	s := scanner{rest: text}
	if len(text) > 4 && text[4] == '-' {
		s.date(&m)
		if m.HasOffset = s.take("Zz"); m.HasOffset || s.rest == "" {
			return m, s.finished()
		}
		s.separator()
	}
	s.clock(&m)
	return m, s.finished()
}

type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) finished() bool { return !s.failed && s.rest == "" }

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

// take skips one of the characters, if it comes next.
func (s *scanner) take(chars string) bool {
	for i := 0; i < len(chars) && s.rest != ""; i++ {
		if s.rest[0] == chars[i] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

// digits reads one digit or more.
func (s *scanner) digits() string {
	n := 0
	for n < len(s.rest) && '0' <= s.rest[n] && s.rest[n] <= '9' {
		n++
	}
	s.require(n > 0)
	digits := s.rest[:n]
	s.rest = s.rest[n:]
	return digits
}

func (s *scanner) field(width, least, most int) int {
	digits, n := s.digits(), 0
	for i := range min(len(digits), width) {
		n = n*10 + int(digits[i]-'0')
	}
	s.require(len(digits) == width && least <= n && n <= most)
	return n
}

func (s *scanner) date(m *Moment) {
	m.HasDate = true
	m.Year = s.field(4, 0, 9999)
	s.require(s.take("-"))
	m.Month = s.field(2, 1, 12)
	s.require(s.take("-"))
	m.Day = s.field(2, 1, daysIn(m.Year, m.Month))
}

func (s *scanner) separator() {
	if !s.take("Tt") {
		r, size := utf8.DecodeRuneInString(s.rest)
		s.require(unicode.IsSpace(r))
		s.rest = s.rest[size:]
	}
}

func (s *scanner) clock(m *Moment) {
	m.HasClock, m.HasOffset = true, true
	m.Hour = s.field(2, 0, 23)
	s.require(s.take(":"))
	m.Minute = s.field(2, 0, 59)
	s.require(s.take(":"))
	units, perSecond := float64(s.field(2, 0, 60)), 1.0
	if s.take(".") {
		digits := s.digits()
		for i := range min(len(digits), 9) {
			units, perSecond = units*10+float64(digits[i]-'0'), perSecond*10
		}
	}
	m.Second = units / perSecond
	if !s.take("Zz") {
		m.Offset = s.offset()
	}
	// A leap second ends a day in UTC.
	const minutesPerDay = 24 * 60
	s.require(m.Second < 60 || (m.Hour*60+m.Minute+1-m.Offset)%minutesPerDay == 0)
}

func (s *scanner) offset() int {
	west := strings.HasPrefix(s.rest, "-")
	s.require(s.take("+-"))
	minutes := s.field(2, 0, 23) * 60
	s.require(s.take(":"))
	if minutes += s.field(2, 0, 59); west {
		return -minutes
	}
	return minutes
}
