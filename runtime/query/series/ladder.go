package series

import (
	"errors"
	"fmt"
	"math"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
	"github.com/jarengen/jarengen/runtime/value"
)

var errFarAway = errors.New("an instant lies too far from 1970 to count months")

// Span is a length of time, in calendar months or in milliseconds but never both.
type Span struct{ Months, Milliseconds float64 }

// SpanOf reads milliseconds or an ISO 8601 duration, which must not be negative.
func SpanOf(v value.Value) (Span, error) {
	if ms, ok := finite(v); ok && ms >= 0 {
		return Span{Milliseconds: ms}, nil
	}
	text, _ := v.Text()
	d, ok := calendar.ParseDuration(text)
	months, ms := d.Length()
	switch {
	case !ok || d.Negative || math.IsNaN(months+ms) || math.IsInf(months+ms, 0):
		return Span{}, want("milliseconds or an ISO 8601 duration such as PT5M, not below zero", v)
	case months != 0 && ms != 0:
		return Span{}, fmt.Errorf("%.40q mixes years or months with units of fixed length", text)
	}
	return Span{months, ms}, nil
}

// WidthOf is like [SpanOf] for the width of a bucket or window.
func WidthOf(v value.Value) (Span, error) {
	span, err := SpanOf(v)
	if n := span.Months + span.Milliseconds; err == nil && (n == 0 || n != math.Trunc(n)) {
		err = want("a whole number of milliseconds or months above zero", v)
	}
	return span, err
}

// Clock is a wall clock, as minutes east of UTC.
type Clock float64

// Origin returns the instant when 1970 began on the clock.
func (c Clock) Origin() float64 { return 0 - c.ahead() }

func (c Clock) ahead() float64 { return float64(c * calendar.MsPerMinute) }

func (c Clock) read(at float64) (calendar.Moment, error) {
	m, ok := calendar.FromEpoch(at + c.ahead())
	if !ok {
		return m, errFarAway
	}
	return m, nil
}

// move returns the instant that lies so many spans away.
func (c Clock) move(at float64, span Span, times float64) (float64, error) {
	if span.Months == 0 {
		return at + float64(times*span.Milliseconds), nil
	}
	m, err := c.read(at)
	if err != nil {
		return 0, err
	}
	if m, err = m.Add(times*span.Months, calendar.Month); err != nil {
		return 0, errFarAway
	}
	return m.Epoch() - c.ahead(), nil
}

// Ladder cuts time into numbered buckets; bucket 0 starts at Origin.
type Ladder struct {
	Every  Span
	Origin float64
	Clock  Clock
}

// NewLadder reads a width and an origin. An absent or null origin is the start of 1970 on the clock.
func NewLadder(every, origin value.Value, clock Clock) (ladder Ladder, err error) {
	ladder = Ladder{Origin: clock.Origin(), Clock: clock}
	if ladder.Every, err = WidthOf(every); err != nil {
		return ladder, fmt.Errorf("the width: %w", err)
	}
	if !origin.OrNull().IsNull() {
		if ladder.Origin, err = Instant(origin); err != nil {
			return ladder, fmt.Errorf("the origin: %w", err)
		}
	}
	return ladder, nil
}

func (l Ladder) start(bucket float64) (float64, error) {
	return l.Clock.move(l.Origin, l.Every, bucket)
}

// find returns the number of the bucket that holds an instant.
func (l Ladder) find(at float64) (float64, error) {
	if l.Every.Months == 0 {
		return math.Floor((at - l.Origin) / l.Every.Milliseconds), nil
	}
	origin, originErr := l.Clock.read(l.Origin)
	m, err := l.Clock.read(at)
	if err != nil || originErr != nil {
		return 0, errFarAway
	}
	bucket := math.Floor(float64(m.Months()-origin.Months()) / l.Every.Months)
	start, err := l.start(bucket)
	if start > at {
		bucket--
	}
	return bucket, err
}

// Bucket is `$time-bucket` with a literal width and origin.
func Bucket(instant value.Value, ladder Ladder) (float64, error) {
	at, err := Instant(instant)
	if err != nil {
		return 0, query.BadOperand(0, err)
	}
	bucket, err := ladder.find(at)
	if err == nil {
		at, err = ladder.start(bucket)
	}
	if err != nil {
		return 0, query.BadOperand(0, err)
	}
	return at, nil
}

// BucketComputed is `$time-bucket` with a width or origin that the query computes.
func BucketComputed(instant, every, origin value.Value, clock Clock) (float64, error) {
	ladder, err := NewLadder(every, origin, clock)
	if err != nil {
		return 0, query.BadOperand(1, err)
	}
	return Bucket(instant, ladder)
}
