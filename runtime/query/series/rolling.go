package series

import (
	"sort"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// RollingSpec is the settings of `$rolling`.
type RollingSpec struct {
	Width      Span
	Clock      Clock
	Aggregate  Aggregate
	MinPeriods float64
	At, Value  Selector
}

// Rolling is `$rolling`.
func Rolling(rows []value.Value, spec RollingSpec) ([]value.Value, error) {
	samples, err := samplesOf(rows, spec.At, spec.Value)
	if err != nil {
		return nil, query.BadOperand(0, err)
	}
	if err := checkCount(float64(len(samples))); err != nil {
		return nil, err
	}
	points, w := make([]point, 0, len(samples)), window{aggregate: spec.Aggregate}
	for first, next := 0, 0; next < len(samples); {
		at := samples[next].at
		since, err := spec.Clock.move(at, spec.Width, -1)
		if err != nil {
			return nil, query.BadOperand(0, err)
		}
		// Several days share one day of a shorter month, so the window's start can move back.
		if first > 0 && samples[first-1].at > since {
			first = sort.Search(first, func(i int) bool { return samples[i].at > since })
			next = first
			w.clear()
		}
		for ; first < next && samples[first].at <= since; first++ {
			w.drop(&samples[first])
		}
		for ; next < len(samples) && samples[next].at <= at; next++ {
			w.add(&samples[next])
		}
		p := point{at: at, count: w.rows}
		if float64(w.rows) >= spec.MinPeriods {
			p.reading = w.result()
		}
		for len(points) < next {
			points = append(points, p)
		}
	}
	return valuesOf(points), nil
}
