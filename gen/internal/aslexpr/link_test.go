package aslexpr_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAProgramWithJSONataLinksIt(t *testing.T) {
	imports := func(folders ...string) string {
		list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, folders...)...)
		list.Dir = "../../.."
		listed, err := list.Output()
		require.NoError(t, err)
		return string(listed)
	}
	assert.NotContains(t, imports("./examples/payroll", "./testdata/golden/state-machine", "./runtime/inspector"), "jsonata")

	with := imports("./testdata/golden/jsonata")
	assert.Contains(t, with, "runtime/query/jsonata\n")
	assert.NotContains(t, with, "jsonata/picture", "it calls none of those functions")
}
