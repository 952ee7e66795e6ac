package goexpr_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
)

func TestEpochOfBoundTimeMakesNoText(t *testing.T) {
	t.Parallel()
	s := loadShop(t)
	_, source := compile(t, func(c *goexpr.Compiler) goexpr.Fragment {
		return c.Test(parse(t, `{"$gt": [{"$epoch": "$.hours.opens"}, 0]}`), input(s.goType), env)
	})
	assert.Equal(t, "return dates.EpochOf(in.Hours.Opens) > 0", source)
}
