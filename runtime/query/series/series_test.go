package series_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/series"
	"github.com/jarengen/jarengen/runtime/value"
)

var tens = series.Ladder{Every: series.Span{Milliseconds: 10}}

func rows(text string) []value.Value { return []value.Value{value.MustParse(text)} }

func column(rows []value.Value, names ...string) string {
	var cells []value.Value
	for _, cell := range rows {
		for _, name := range names {
			cell = cell.Member(name)
		}
		cells = append(cells, cell.OrNull())
	}
	return value.Array(cells...).String()
}

func TestBucket(t *testing.T) {
	for _, c := range []struct {
		at, every, origin string
		clock             series.Clock
		want              string
	}{
		{`-1`, `"PT1H"`, `null`, 0, `-3600000`},
		{`"2031-05-06T23:00:00Z"`, `"P1D"`, `null`, 120, `"2031-05-07T00:00:00+02:00"`},
		{`"1969-02-01"`, `"P3M"`, `null`, 0, `"1969-01-01"`},
		{`"2031-03-30"`, `"P1M"`, `"2030-12-31"`, 0, `"2031-02-28"`},
	} {
		want, err := series.Instant(value.MustParse(c.want))
		require.NoError(t, err)
		got, err := series.BucketComputed(value.MustParse(c.at), value.MustParse(c.every), value.MustParse(c.origin), c.clock)
		require.NoError(t, err)
		assert.InDelta(t, want, got, 0, c.at)
	}
	for _, every := range []string{`0`, `-1`, `2.5`, `"P1M1D"`, `"P1.5M"`, `"-PT1S"`, `null`, `"P1Y"`} {
		_, err := series.BucketComputed(value.Float(1e300), value.MustParse(every), value.Null(), 0)
		require.ErrorIs(t, err, query.WrongType, every)
	}
}

func TestFills(t *testing.T) {
	data := rows(`[{"at":45,"value":9},{"at":1,"value":1},{"at":22,"value":null}]`)
	for fill, want := range map[series.Fill]string{
		series.Omit:   `[1,null,9]`,
		series.Null:   `[null,1,null,null,null,9,null]`,
		series.Zero:   `[0,1,0,null,0,9,0]`,
		series.Carry:  `[null,1,1,null,1,9,9]`,
		series.Linear: `[null,1,3,null,7,9,null]`,
	} {
		got, err := series.Resample(data, series.ResampleSpec{
			Ladder: tens, Aggregate: series.Mean, Fill: fill, Start: series.Bound{At: -3, Given: true}, End: series.Bound{At: 60, Given: true},
		})
		require.NoError(t, err)
		assert.Equal(t, want, column(got, "value"), fill)
	}
}

func TestVastRanges(t *testing.T) {
	for _, far := range []string{"1e9", "1e300"} {
		data := rows(`[{"at":-` + far + `,"value":1},{"at":` + far + `,"value":2}]`)
		_, err := series.Resample(data, series.ResampleSpec{Ladder: tens, Aggregate: series.Sum, Fill: series.Zero})
		require.ErrorIs(t, err, query.TooLarge)

		got, err := series.Resample(data, series.ResampleSpec{Ladder: tens, Aggregate: series.Sum, Fill: series.Omit})
		require.NoError(t, err)
		assert.Equal(t, `[1,2]`, column(got, "value"))

		got, err = series.Rolling(data, series.RollingSpec{Width: tens.Every, Aggregate: series.Max})
		require.NoError(t, err)
		assert.Equal(t, `[1,2]`, column(got, "value"))
	}
}

func TestBadRowIsNamed(t *testing.T) {
	for _, row := range []string{`7`, `{"value":1}`, `{"at":"08:00:00Z","value":1}`, `{"at":1}`, `{"at":1,"value":"1"}`} {
		_, err := series.AsOf(nil, rows(`[{"at":0,"value":0},`+row+`]`), series.AsOfSpec{})
		require.ErrorIs(t, err, query.WrongType)
		require.ErrorContains(t, query.At("/$asof", err), "/$asof/1")
		require.ErrorContains(t, err, "row 1")
	}
}

// The rows lie around the ends of February and March, where a month's window grows backwards.
func TestRollingAgreesWithRecounting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		var (
			times   []time.Time
			numbers []float64
			data    []value.Value
		)
		for range 30 {
			times = append(times, time.Date(2031, time.Month(2+random.IntN(2)), 27, random.IntN(120), 0, 0, 0, time.UTC))
		}
		slices.SortFunc(times, time.Time.Compare)
		for i, at := range times {
			numbers = append(numbers, float64(random.IntN(20)))
			data = append(data, value.Array(value.Int(at.UnixMilli()), value.Float(numbers[i])))
		}
		for aggregate, recount := range map[series.Aggregate]func([]float64) float64{
			series.Min: slices.Min[[]float64], series.Max: slices.Max[[]float64],
			series.First: func(n []float64) float64 { return n[0] }, series.Last: func(n []float64) float64 { return n[len(n)-1] },
			series.Count: func(n []float64) float64 { return float64(len(n)) },
		} {
			got, err := series.Rolling(data, series.RollingSpec{
				Width: series.Span{Months: 1}, Aggregate: aggregate,
				At: series.Selector{{IsIndex: true}}, Value: series.Selector{{Index: -1, IsIndex: true}},
			})
			require.NoError(t, err)
			for i, at := range times {
				since := at.AddDate(0, -1, 0)
				if since.Month() == at.Month() {
					since = since.AddDate(0, 0, -since.Day())
				}
				var inside []float64
				for j, other := range times {
					if other.After(since) && !other.After(at) {
						inside = append(inside, numbers[j])
					}
				}
				require.Equal(t, value.Float(recount(inside)).String(), got[i].Member("value").String(), "%s at %s", aggregate, at)
			}
		}
	}
}

func TestAsOf(t *testing.T) {
	left := rows(`[{"at":9,"value":0,"k":[1]},{"at":"1970-01-01","value":0,"k":2},{"at":6,"value":0}]`)
	right := rows(`[{"at":2,"value":1,"k":[1]},{"at":2,"value":2},{"at":10,"value":3},{"at":10,"value":4}]`)
	for want, spec := range map[string]series.AsOfSpec{
		`[null,2,2]`:    {Direction: series.Backward},
		`[2,4,4]`:       {Direction: series.Forward},
		`[2,2,4]`:       {Direction: series.Nearest},
		`[2,null,4]`:    {Direction: series.Nearest, Tolerance: 2, HasTolerance: true},
		`[null,2,1]`:    {Direction: series.Nearest, By: series.Selector{{Name: "k"}}},
		`[null,4,null]`: {Direction: series.Forward, By: series.Selector{{Name: "k"}}},
	} {
		got, err := series.AsOf(left, right, spec)
		require.NoError(t, err)
		assert.Equal(t, `[0,6,9]`, column(got, "left", "at"))
		assert.Equal(t, want, column(got, "right", "value"))
	}
}
