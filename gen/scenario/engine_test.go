package scenario

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/value"
)

var machines = flag.String("machines", "../../testdata/scenarios/state-machines.jsonl", "the scenarios to play on the engine")

// TestMachinesDoTheSameOnTheEngine plays one build on the virtual host, and on the engine with SQLite and a fake clock.
func TestMachinesDoTheSameOnTheEngine(t *testing.T) {
	scenarios, err := Read(*machines)
	require.NoError(t, err)
	scenarios = slices.DeleteFunc(scenarios, func(s *Scenario) bool { return len(s.steps) == 0 })
	require.NotEmpty(t, scenarios)
	units, unitOf := generate(scenarios)
	w := workspace(t.TempDir())
	require.NoError(t, w.build(t.Context(), units))

	simulated, err := playOn(t.Context(), w.program(), scenarios, unitOf)
	require.NoError(t, err)
	onEngine, err := playOn(t.Context(), buildOnHost(t, w, "../..", "testdata/engine_test.go"), scenarios, unitOf)
	require.NoError(t, err)

	for i, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			require.NoError(t, simulated[i].Err)
			require.NoError(t, onEngine[i].Err)
			require.Equal(t, len(s.steps), onEngine[i].outcomes.Len())
			for step, want := range simulated[i].outcomes.Items() {
				got := onEngine[i].outcomes.Index(step)
				assert.Empty(t, compareOutcome(want.With("elapsed", value.Value{}), got))
				// Each of the engine's timers fires a millisecond after its deadline.
				virtual, _ := want.Member("elapsed").Float()
				clocked, _ := got.Member("elapsed").Float()
				assert.InDelta(t, virtual, clocked, 100)
			}
		})
	}
}

// buildOnHost adds to a built workspace the whole runtime, the requirements of a module, and a test
// that serves scenarios. It returns the program.
func buildOnHost(t *testing.T, w workspace, module, test string) string {
	t.Helper()
	require.NoError(t, w.unpack("runtime", os.DirFS("../../runtime")))
	for _, file := range [][2]string{{module + "/go.mod", "."}, {module + "/go.sum", "."}, {test, programDir}} {
		data, err := os.ReadFile(file[0])
		require.NoError(t, err)
		require.NoError(t, w.write(file[1]+"/"+filepath.Base(file[0]), data))
	}
	edit := exec.CommandContext(t.Context(), "go", "mod", "edit", "-module="+modulePath, "-droprequire="+modulePath, "-dropreplace="+modulePath, w.path("go.mod"))
	require.NoError(t, edit.Run())
	program := w.path("host.exe")
	cmd := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-gcflags=./"+programDir+"/...=-N -l", "-o", program, "./"+programDir)
	cmd.Dir, cmd.Env = string(w), append(os.Environ(), "GOWORK=off")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}
