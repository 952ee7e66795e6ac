// Package series holds the time-series operators that compiled queries call. It is for generated code.
//
// Instants and spans are milliseconds. The generator checks each operator's settings and writes them as a Go value.
package series

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/internal/calendar"
	"github.com/jarengen/jarengen/runtime/value"
)

// Instant reads milliseconds since 1970, or an RFC 3339 date or date-time.
func Instant(v value.Value) (float64, error) {
	if ms, ok := finite(v); ok {
		return ms, nil
	}
	text, _ := v.Text()
	if m, ok := calendar.Parse(text); ok && m.HasDate {
		return m.Epoch(), nil
	}
	return 0, want("milliseconds since 1970, or an RFC 3339 date or date-time", v)
}

func finite(v value.Value) (float64, bool) {
	n, ok := v.Float()
	return n, ok && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func want(what string, got value.Value) error {
	if kind := got.Kind(); kind != value.KindString && kind != value.KindNumber {
		return fmt.Errorf("expected %s, got %s", what, kind)
	}
	return fmt.Errorf("expected %s, got %.40s", what, got)
}

// Overlaps is `$overlaps`.
func Overlaps(a, b value.Value) (bool, error) {
	aStart, aEnd, err := interval(a)
	if err != nil {
		return false, query.BadOperand(0, err)
	}
	bStart, bEnd, err := interval(b)
	if err != nil {
		return false, query.BadOperand(1, err)
	}
	return aStart < bEnd && bStart < aEnd, nil
}

func interval(v value.Value) (start, end float64, err error) {
	if v.Kind() != value.KindObject {
		return 0, 0, want("an interval {start, end}", v)
	}
	if start, err = Instant(v.Member("start")); err != nil {
		return 0, 0, fmt.Errorf("the interval's start: %w", err)
	}
	if end, err = Instant(v.Member("end")); err != nil {
		return 0, 0, fmt.Errorf("the interval's end: %w", err)
	}
	if end <= start {
		return 0, 0, errors.New("an interval must end after it starts")
	}
	return start, end, nil
}

// Selector leads from a row to one of its parts.
type Selector []Step

// Step is an object's member or, with IsIndex, an array's item.
type Step struct {
	Name    string
	Index   int64
	IsIndex bool
}

// of returns the part of the row; a nil selector stands for the usual member.
func (s Selector) of(row value.Value, usual string) value.Value {
	if s == nil {
		return row.Member(usual)
	}
	for _, step := range s {
		if step.IsIndex {
			row = row.Index(int(max(min(step.Index, math.MaxInt), math.MinInt)))
		} else {
			row = row.Member(step.Name)
		}
	}
	return row
}

// reading is a finite number, or a gap.
type reading struct {
	number   float64
	measured bool
}

func (r reading) value() value.Value {
	if !r.measured {
		return value.Null()
	}
	return value.Float(r.number)
}

type sample struct {
	reading
	at  float64
	row value.Value
}

// samplesOf reads a sequence of rows, or one array of them, and sorts them stably by time.
func samplesOf(rows []value.Value, at, number Selector) ([]sample, error) {
	if len(rows) == 1 && rows[0].Kind() == value.KindArray {
		rows = rows[0].AppendChildren(make([]value.Value, 0, rows[0].Len()))
	}
	samples := make([]sample, len(rows))
	for i, row := range rows {
		if row.Kind() < value.KindArray {
			return nil, fmt.Errorf("row %d: %w", i, want("an object with an instant and a value", row))
		}
		instant, err := Instant(at.of(row, "at"))
		if err != nil {
			return nil, fmt.Errorf("the instant of row %d: %w", i, err)
		}
		v := number.of(row, "value")
		n, measured := finite(v)
		if !measured && !v.IsNull() {
			return nil, fmt.Errorf("the value of row %d: %w", i, want("a finite number or null", v))
		}
		samples[i] = sample{reading{n, measured}, instant, row}
	}
	byTime := func(a, b sample) int { return cmp.Compare(a.at, b.at) }
	if !slices.IsSortedFunc(samples, byTime) {
		slices.SortStableFunc(samples, byTime)
	}
	return samples, nil
}
