package expr_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTemporalRefusals(t *testing.T) {
	for _, c := range []struct{ query, pointer, says string }{
		{`{"$date-format": ["$", "d MMMM"]}`, "/$date-format/1", "MMMM"},
		{`{"$date-add": ["$"]}`, "/$date-add", "arguments"},
		{`{"$time-bucket": ["$", "hourly"]}`, "/$time-bucket/1", `got "hourly"`},
		{`{"$time-bucket": ["$", 5, true]}`, "/$time-bucket/1", "origin"},
		{`{"$time-bucket": ["$", 5, null, {"zone": "Asia/Tokyo"}]}`, "/$time-bucket/3/zone", `"offset"`},
		{`{"$resample": ["$", "$.settings"]}`, "/$resample/1", "literal object"},
		{`{"$resample": ["$", {"fill": "zero"}]}`, "/$resample/1", `needs the setting "every"`},
		{`{"$resample": ["$", {"every": 5, "fil": "zero"}]}`, "/$resample/1/fil", `did you mean "fill"?`},
		{`{"$resample": ["$", {"every": "P1Y1D"}]}`, "/$resample/1/every", "mixes"},
		{`{"$resample": ["$", {"every": 5, "start": 3, "end": 3}]}`, "/$resample/1/end", "after the start"},
		{`{"$rolling": ["$", {"width": 5, "aggregate": "median"}]}`, "/$rolling/1/aggregate", `"mean"`},
		{`{"$rolling": ["$", {"width": 5, "minPeriods": 0}]}`, "/$rolling/1/minPeriods", "above zero"},
		{`{"$asof": ["$", "$", {"tolerance": "P1Y"}]}`, "/$asof/2/tolerance", "fixed length"},
		{`{"$asof": ["$", "$", {"leftAt": "$..at"}]}`, "/$asof/2/leftAt", "one part of a row"},
		{`{"$asof": ["$", "$", {"by": "$"}]}`, "/$asof/2/by", "one part of a row"},
	} {
		_, faults := parse(c.query)
		if assert.Len(t, faults, 1, c.query) {
			assert.Equal(t, "JQ0003 "+c.pointer, faults[0].Code+" "+faults[0].Pointer, c.query)
			assert.Contains(t, faults[0].Message, c.says)
		}
	}
}
