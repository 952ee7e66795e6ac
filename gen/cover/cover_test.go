package cover_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/cover"
	"github.com/jarengen/jarengen/runtime/dag"
)

var door = gen.Document{Path: "door.yaml", Text: []byte(`initial: shut
states: [shut, open]
transitions:
  - { from: shut, event: push, to: open }
  - { from: open, to: shut }
`)}

// spy keeps the failure of a test.
type spy struct {
	testing.TB
	failure string
}

func (s *spy) Error(args ...any) { s.failure = fmt.Sprint(args...) }

func TestRequireFailsOnWhatWasNeverTaken(t *testing.T) {
	for want, coverage := range map[string]*cover.Coverage{
		"door.yaml: 1 of 2 transitions taken; never taken:\n" +
			`    door.yaml:5:5: "open" -> "shut" on any event (/transitions/1)`: cover.Of(door),
		"": cover.Of(door, "/transitions/1"),
		`door.yaml: there is no transition at "/transitions/10" to leave out`: cover.Of(door, "/transitions/10"),
	} {
		var tb spy
		t.Run("", func(t *testing.T) {
			tb.TB = t
			coverage.Require(&tb)
			coverage.Took([]int{0})
		})
		assert.Equal(t, want, tb.failure)
	}
}

func TestADocumentThatCannotBeReadIsAnError(t *testing.T) {
	_, err := cover.New("nowhere.json").Report()
	require.ErrorContains(t, err, "nowhere.json: JG0004")
}

func TestANodeCountsTheEdgesIntoIt(t *testing.T) {
	coverage := cover.New("../../runtime/internal/fixture/diamond.json")
	coverage.Node(dag.Record{Node: "join"})
	report, err := coverage.Report()
	require.NoError(t, err)
	assert.Contains(t, report.String(), "2 of 5 transitions taken")
}
