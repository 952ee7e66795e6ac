package series

import (
	"errors"
	"slices"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Fill says what an empty bucket reports.
type Fill string

// The fills.
const (
	Omit   Fill = "omit"
	Null   Fill = "null"
	Zero   Fill = "zero"
	Carry  Fill = "locf"
	Linear Fill = "linear"
)

// Bound is an instant that may be left out.
type Bound struct {
	At    float64
	Given bool
}

// ResampleSpec is the settings of `$resample`.
type ResampleSpec struct {
	Ladder     Ladder
	Start, End Bound // End is excluded
	Aggregate  Aggregate
	Fill       Fill
	At, Value  Selector
}

// Resample is `$resample`.
func Resample(rows []value.Value, spec ResampleSpec) ([]value.Value, error) {
	samples, err := samplesOf(rows, spec.At, spec.Value)
	if err != nil {
		return nil, query.BadOperand(0, err)
	}
	samples = slices.DeleteFunc(samples, func(s sample) bool {
		return spec.Start.Given && s.at < spec.Start.At || spec.End.Given && s.at >= spec.End.At
	})
	points, err := spec.measure(samples)
	if err == nil && spec.Fill != Omit {
		points, err = spec.fill(points)
	}
	switch {
	case errors.Is(err, errFarAway):
		return nil, query.BadOperand(0, err)
	case err != nil:
		return nil, err
	}
	return valuesOf(points), nil
}

// measure returns the buckets that hold samples.
func (spec *ResampleSpec) measure(samples []sample) ([]point, error) {
	var points []point
	w := window{aggregate: spec.Aggregate}
	for next := 0; next < len(samples); w.clear() {
		bucket, findErr := spec.Ladder.find(samples[next].at)
		start, startErr := spec.Ladder.start(bucket)
		end, endErr := spec.Ladder.start(bucket + 1)
		if findErr != nil || startErr != nil || endErr != nil {
			return nil, errFarAway
		}
		for at := samples[next].at; next < len(samples) && (samples[next].at < end || samples[next].at == at); next++ {
			w.add(&samples[next])
		}
		points = append(points, point{w.result(), start, w.rows})
	}
	return points, checkCount(float64(len(points)))
}

// extent returns the numbers of the first and last bucket to report.
func (spec *ResampleSpec) extent(measured []point) (first, last float64, err error) {
	from, to := spec.Start.At, spec.End.At
	if !spec.Start.Given {
		from = measured[0].at
	}
	if !spec.End.Given {
		to = measured[len(measured)-1].at
	}
	first, firstErr := spec.Ladder.find(from)
	last, lastErr := spec.Ladder.find(to)
	start, startErr := spec.Ladder.start(last)
	if firstErr != nil || lastErr != nil || startErr != nil {
		return 0, 0, errFarAway
	}
	if spec.End.Given && start == to {
		last--
	}
	return first, last, checkCount(last - first + 1)
}

// fill adds the empty buckets.
func (spec *ResampleSpec) fill(measured []point) ([]point, error) {
	if len(measured) == 0 && (!spec.Start.Given || !spec.End.Given) {
		return nil, nil
	}
	first, last, err := spec.extent(measured)
	if err != nil {
		return nil, err
	}
	count := int(max(last-first+1, 0))
	points := make([]point, 0, count)
	for i := range count {
		at, err := spec.Ladder.start(first + float64(i))
		if err != nil {
			return nil, err
		}
		if len(measured) > 0 && measured[0].at <= at {
			points, measured = append(points, measured[0]), measured[1:]
		} else {
			points = append(points, point{reading{measured: spec.Fill == Zero || spec.Aggregate == Count}, at, 0})
		}
	}
	// Only instants so large that their buckets blur are left over.
	points = append(points, measured...)
	if spec.Aggregate != Count && (spec.Fill == Carry || spec.Fill == Linear) {
		bridge(points, spec.Fill)
	}
	return points, nil
}

// bridge gives empty buckets a value from the nearest ones that have their own.
func bridge(points []point, fill Fill) {
	before := -1
	for i, p := range points {
		switch {
		case before < 0:
		case fill == Carry && p.count == 0:
			points[i].reading = points[before].reading
		case fill == Linear && p.measured:
			interpolate(points[before], p, points[before+1:i])
		}
		if p.measured {
			before = i
		}
	}
}

func interpolate(from, to point, between []point) {
	slope := (to.number - from.number) / (to.at - from.at)
	for i, p := range between {
		if p.count == 0 {
			between[i].reading = reading{from.number + float64(slope*(p.at-from.at)), true}
		}
	}
}
