package picture

import (
	"strings"
	"time"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
)

// readISO reads the ISO 8601 forms that JSONata does. They are laxer than RFC 3339: the month, the day,
// the time and the zone may be left out, a day may overflow its month, and the hour may be 24.
func readISO(text string) (int64, error) {
	s := scanner{rest: text}
	year, month, day := s.number(4, 0, 9999), 1, 1
	if s.skip("-") {
		if month = s.number(2, 1, 12); s.skip("-") {
			day = s.number(2, 1, 31)
		}
	}
	var hour, minute, second, millis, offset int
	timed := s.skip("T")
	if timed {
		hour = s.number(2, 0, 24)
		s.require(s.skip(":"))
		minute = s.number(2, 0, 59)
		s.require(s.skip(":"))
		second = s.number(2, 0, 59)
		fraction := ""
		if s.skip(".") {
			fraction = s.rest[:span(s.rest, isDigit)]
			s.require(fraction != "" && s.skip(fraction))
			millis = (&scanner{rest: fraction + "00"}).number(3, 0, 999)
		}
		s.require(hour < 24 || minute+second == 0 && strings.Trim(fraction, "0") == "")
	}
	s.require(timed || s.rest == "" || year >= 100) // JSONata would guess the century
	if west := strings.HasPrefix(s.rest, "-"); !s.skip("Z") && timed && (s.skip("+") || s.skip("-")) {
		offset = 60 * s.number(2, 0, 23)
		s.skip(":")
		if offset += s.number(2, 0, 59); west {
			offset = -offset
		}
	}
	if s.failed || s.rest != "" {
		return 0, jsonata.Errorf("D3110", "%q is not an ISO 8601 timestamp", text)
	}
	return time.Date(year, time.Month(month), day, hour, minute-offset, second, millis*1e6, time.UTC).UnixMilli(), nil
}

type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) require(holds bool) { s.failed = s.failed || !holds }

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) number(digits, least, most int) (n int) {
	if s.require(span(s.rest, isDigit) >= digits); s.failed {
		return least
	}
	for _, c := range s.rest[:digits] {
		n = n*10 + int(c-'0')
	}
	s.rest = s.rest[digits:]
	s.require(least <= n && n <= most)
	return n
}
