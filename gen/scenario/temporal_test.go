package scenario

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// TestWorkflowsDoTheSameOnTemporal plays one build as jarengen test does, and through runtime/temporal.
func TestWorkflowsDoTheSameOnTemporal(t *testing.T) {
	if os.Getenv("JARENGEN_TEST_TEMPORAL") == "" || testing.Short() {
		t.Skip("this builds Temporal's SDK: leave out -short, and put the path of the Temporal CLI in JARENGEN_TEST_TEMPORAL")
	}
	var scenarios []*Scenario
	for _, file := range []string{"../../testdata/scenarios/workflows.jsonl", *machines} {
		some, err := Read(file)
		require.NoError(t, err)
		scenarios = append(scenarios, some...)
	}
	for _, s := range scenarios {
		// A host has no snapshots to give or take, and its clock cannot be set back.
		s.steps = slices.DeleteFunc(s.steps, func(step step) bool {
			code, _ := step.expect.Member("error").Member("code").Text()
			return step.action != "run" || fault.Code(code) == fault.BadTime
		})
	}
	units, unitOf := generate(scenarios)
	w := workspace(t.TempDir())
	require.NoError(t, w.build(t.Context(), units))

	direct, err := playOn(t.Context(), w.program(), scenarios, unitOf)
	require.NoError(t, err)
	onTemporal, err := playOn(t.Context(), buildOnTemporal(t, w), scenarios, unitOf)
	require.NoError(t, err)

	for i, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			require.NoError(t, direct[i].Err)
			require.NoError(t, onTemporal[i].Err)
			require.Equal(t, len(s.steps), onTemporal[i].outcomes.Len())
			for step, want := range direct[i].outcomes.Items() {
				var absent value.Value
				got := onTemporal[i].outcomes.Index(step)
				if failure := want.Member("error"); failure.Exists() { // a host keeps its cause only as text
					want = want.With("error", failure.With("cause", absent).With("message", absent))
				}
				assert.Empty(t, compareOutcome(want.With("control", absent).With("context", absent).With("elapsed", absent), got))
				virtual, _ := want.Member("elapsed").Float()
				clocked, _ := got.Member("elapsed").Float()
				assert.InDelta(t, virtual, clocked, 1) // a timer is of whole milliseconds
			}
		})
	}
}

func buildOnTemporal(t *testing.T, w workspace) string {
	t.Helper()
	// There the program may import it.
	require.NoError(t, w.unpack(programDir+"/devserver", os.DirFS("../../runtime/temporal/internal/devserver")))
	return buildOnHost(t, w, "../../runtime/temporal", "testdata/temporal_test.go")
}
