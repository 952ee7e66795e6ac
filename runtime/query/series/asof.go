package series

import (
	"math"
	"sort"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Direction says on which side of an instant `$asof` looks.
type Direction string

// The directions.
const (
	Backward Direction = "backward"
	Forward  Direction = "forward"
	Nearest  Direction = "nearest"
)

// AsOfSpec is the settings of `$asof`.
type AsOfSpec struct {
	Direction           Direction
	Tolerance           float64
	HasTolerance        bool
	By, LeftAt, RightAt Selector
}

var pairShape = value.NewShape("left", "right", "distance")

// AsOf is `$asof`.
func AsOf(leftRows, rightRows []value.Value, spec AsOfSpec) ([]value.Value, error) {
	left, err := samplesOf(leftRows, spec.LeftAt, nil)
	if err != nil {
		return nil, query.BadOperand(0, err)
	}
	right, err := samplesOf(rightRows, spec.RightAt, nil)
	if err != nil {
		return nil, query.BadOperand(1, err)
	}
	groupOf := grouped(right, spec.By)
	var (
		pairs  []value.Value
		budget query.Budget
	)
	for i := range left {
		matched, distance := value.Null(), value.Null()
		if match, away := spec.match(left[i].at, groupOf(left[i].row)); match != nil {
			matched, distance = match.reported(spec.RightAt), value.Float(away)
		}
		pair := pairShape.Of(left[i].reported(spec.LeftAt), matched, distance)
		if err := budget.Take(pair.Size()); err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// grouped returns a function that finds the samples whose key is a row's.
func grouped(samples []sample, by Selector) func(row value.Value) []sample {
	if by == nil {
		return func(value.Value) []sample { return samples }
	}
	var (
		keys   query.Keys
		groups [][]sample
	)
	number := func(row value.Value) int {
		n, fresh := keys.Add(by.of(row, ""))
		if fresh {
			groups = append(groups, nil)
		}
		return n
	}
	for _, s := range samples {
		n := number(s.row)
		groups[n] = append(groups[n], s)
	}
	return func(row value.Value) []sample {
		n := number(row)
		return groups[n]
	}
}

// match returns the sample that goes with an instant, if any. Of several at one instant it is the last.
func (spec *AsOfSpec) match(at float64, samples []sample) (match *sample, distance float64) {
	upTo := func(at float64) int {
		return sort.Search(len(samples), func(i int) bool { return samples[i].at > at })
	}
	n := upTo(at)
	distance = math.Inf(1)
	if n > 0 && (spec.Direction != Forward || samples[n-1].at == at) {
		match, distance = &samples[n-1], at-samples[n-1].at
	}
	if n < len(samples) && spec.Direction != Backward && samples[n].at-at < distance {
		match, distance = &samples[upTo(samples[n].at)-1], samples[n].at-at
	}
	if spec.HasTolerance && distance > spec.Tolerance {
		return nil, 0
	}
	return match, distance
}

// reported returns the row, with its instant as a number if that is its member "at".
func (s *sample) reported(at Selector) value.Value {
	if (at == nil || len(at) == 1 && at[0] == Step{Name: "at"}) && s.row.Member("at").Kind() == value.KindString {
		return s.row.With("at", value.Float(s.at))
	}
	return s.row
}
