package typecheck_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDateResults(t *testing.T) {
	for text, want := range map[string]string{
		`{"$lt": [{"$epoch": "$.due"}, 5]}`:          "a boolean",
		`{"$epoch": "$.due"}`:                        "a number",
		`{"$offset": "$.due"}`:                       "a number or null",
		`{"$date-format": ["$.due", "y"]}`:           "a string",
		`{"$date-add": ["$.due", "$.total", "day"]}`: "time.Time",
		`{"$let": {"p": {"$head": {"$rolling": ["$.extra", {"width": 1}]}}}, "$return": "$p.count"}`: "a number or null",
	} {
		o := query(t, text, cartInput)
		assert.Empty(t, o.faults, text)
		assert.Equal(t, want, o.Result.Describe(), text)
	}
	assert.Contains(t, query(t, `{"$year": "$.total"}`, cartInput).faults, "JG1104 /$year")
	assert.Contains(t, query(t, `{"$date-add": ["$.total", "$.owner_name"]}`, cartInput).faults, "JG1104 /$date-add/0")
	assert.Contains(t, query(t, `{"$max": {"$end-of": ["$.due", "day"]}}`, cartInput).faults, "JG1103")
}
