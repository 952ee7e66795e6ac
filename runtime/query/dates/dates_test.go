package dates_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/query/dates"
	"github.com/jarengen/jarengen/runtime/value"
)

// outcome is a result, or an error's code and place.
func outcome(text string, err error) string {
	if coded, ok := query.At("/op", err).(*fault.Error); ok { //nolint:errorlint // At wraps nothing
		return string(coded.Code) + " " + coded.Pointer
	}
	return text
}

func TestForms(t *testing.T) {
	tests := map[string]func(value.Value) bool{
		"date": dates.IsDate, "time": dates.IsTime, "both": dates.IsDateTime, "duration": dates.IsDuration,
	}
	for form, texts := range map[string][]string{
		"date":     {"2000-02-29", "0000-01-01"},
		"time":     {"23:59:60Z", "00:59:60+01:00", "08:00:00.123456789012z"},
		"both":     {"2031-05-06t07:08:09-23:59", "2031-05-06 07:08:09Z"},
		"duration": {"P3W", "P1Y2D", "PT0.5S"},
		"none": {
			"", "1900-02-29", "2031-5-06", "2031-13-01", "2031-04-31", "2031-05-06T", "2031-05-06T07:08:09", "12:59:60Z", "24:00:00Z",
			"07:08:09.Z", "07:08:09+0100", "P", "P1DT", "P1W1D", "P1WT1H", "-P1D", "P1.5D", "PT1,5S", "P1D1Y", "P1e3D",
		},
	} {
		for _, text := range texts {
			for name, is := range tests {
				assert.Equal(t, name == form, is(value.String(text)), "is %q a %s", text, name)
			}
		}
	}
}

func TestAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		at := time.Unix(random.Int64N(3e11)-6e10, random.Int64N(1e9)).In(time.FixedZone("", 60*(random.IntN(2800)-1400)))
		text := at.Format(time.RFC3339Nano)
		epoch, err := dates.Epoch(text)
		require.NoError(t, err)
		require.InDelta(t, at.Round(time.Millisecond).UnixMilli(), epoch, 0, text)
		require.InDelta(t, epoch, dates.EpochOf(at), 0, text)
		require.Equal(t, at.Round(time.Millisecond).UTC().Format(time.RFC3339Nano), outcome(dates.DateTime(epoch)))

		days := random.IntN(2000) - 1000
		later := outcome(dates.Add(text, float64(days), "day"))
		require.Equal(t, at.AddDate(0, 0, days).Format(time.RFC3339Nano), later)
		diff, err := dates.Diff(text, later, "day")
		require.NoError(t, err)
		require.InDelta(t, days, diff, 0)
		require.Equal(t, at.Format("2006 002 03:04:05.000"), outcome(dates.FormatComputed(text, value.String("yyyy DDD hh:mm:ss.SSS"))))
	}
}

func TestArithmetic(t *testing.T) {
	const date, clock, both = "2032-02-29", "22:30:00.5+01:00", "2032-02-29T22:30:00.5+01:00"
	for i, c := range [][2]string{
		{"2033-03-28", outcome(dates.AddDuration(date, "P1Y1M"))},
		{"2032-03-01", outcome(dates.SubDuration(date, "-P1DT0H"))},
		{"2031-08-29", outcome(dates.Sub(date, 0.5, "year"))},
		{"01:30:00.5+01:00", outcome(dates.Add(clock, 3, "hour"))},
		{"2032-03-02T10:30:00.5+01:00", outcome(dates.AddDuration(both, "P1,5D"))},
		{"2032-01-01T00:00:00+01:00", outcome(dates.StartOf(both, "quarter"))},
		{"2032-02-29T22:59:59.999+01:00", outcome(dates.EndOf(both, "hour"))},
		{"23:59:59.999+01:00", outcome(dates.EndOf(clock, "day"))},
		{date, outcome(dates.EndOf("2032-02-23", "week"))},
		{"1969-12-31T23:59:59.9995Z", outcome(dates.DateTime(-0.5))},

		{"JQ2001 /op/0", outcome(dates.Add(date, 24, "hour"))},
		{"JQ2001 /op/0", outcome(dates.Add(date, 1.5, "day"))},
		{"JQ2001 /op/0", outcome(dates.Add(both, 0.5, "month"))},
		{"JQ2001 /op/0", outcome(dates.Add(date, 8000, "year"))},
		{"JQ2001 /op/0", outcome(dates.Add(both, math.NaN(), "second"))},
		{"JQ2001 /op/0", outcome(dates.Add(both, math.Inf(1), "day"))},
		{"JQ2001 /op/0", outcome(dates.StartOf(clock, "week"))},
		{"JQ2001 /op/1", outcome(dates.AddDuration(date, "tomorrow"))},
		{"JQ2001 /op/2", outcome(dates.Add(date, 1, "days"))},
		{"JQ2001 /op", outcome(dates.DateTime(3e14))},
		{"JQ2001 /op", outcome(dates.DateTime(math.NaN()))},
	} {
		assert.Equal(t, c[0], c[1], "case %d", i)
	}
}

func TestDiffNeverOvershoots(t *testing.T) {
	for ends, want := range map[[2]string]float64{
		{"2031-03-31", "2031-04-30"}: 1, {"2031-04-30", "2031-03-31"}: 0, {"2031-05-31", "2031-04-30"}: -1, {"2031-03-16", "2032-03-15"}: 11,
	} {
		got, err := dates.Diff(ends[0], ends[1], "month")
		require.NoError(t, err)
		assert.InDelta(t, want, got, 0, ends)
	}
}

func TestFormat(t *testing.T) {
	for pattern, want := range map[string]string{
		"h 'o''clock'": "12 o'clock", "'a'Q ww E": "a1 01 5", "XXX XX": "-00:30 -0030", "s.S YYYY": "9.0 YYYY", "": "",
	} {
		layout, err := dates.Compile(pattern)
		require.NoError(t, err)
		assert.Equal(t, want, outcome(dates.Format("2032-01-02T00:08:09.09-00:30", layout)))
	}
	for _, pattern := range []string{"MMM", "EEEE", "h a", "'open"} {
		_, err := dates.Compile(pattern)
		require.Error(t, err, pattern)
		assert.Equal(t, "JQ2001 /op/1", outcome(dates.FormatComputed("2032-01-02T00:08:09Z", value.String(pattern))))
	}
	assert.Equal(t, "JQ2001 /op/0", outcome(dates.Format("2032-01-02", dates.Layout{{Token: "HH"}})))
}
