package scenario

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestScenarios plays the project's own scenarios. Documents that they share are in a subfolder.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("../../testdata/scenarios/*.json*")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	scenarios, err := Read(files...)
	require.NoError(t, err)
	results, err := Play(t.Context(), scenarios)
	require.NoError(t, err)
	for _, result := range results {
		t.Run(filepath.Base(result.Scenario.at.path)+"/"+result.Scenario.Name, func(t *testing.T) {
			for _, difference := range result.Differences() {
				t.Error(difference)
			}
		})
	}
}

const (
	toggle   = `{"initial":"off","states":["off","on"],"transitions":[{"from":"off","event":"flip","to":"on"}]}`
	identity = `{"$dag":"0.1","nodes":{"i":{"kind":"input"},"o":{"kind":"output"}},"edges":[{"from":"i","to":"o"}]}`
)

// readText reads scenarios from a file in a new working folder.
func readText(t *testing.T, file, text string) ([]*Scenario, error) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	return Read(file)
}

func TestPlayReportsDifferencesWhateverTheUsersGoSettings(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -race")
	t.Setenv("GOWORK", filepath.Join(t.TempDir(), "go.work"))
	t.Setenv("GOOS", "plan9")
	t.Setenv("GOPROXY", "off")
	scenarios, err := readText(t, "s.jsonl", `{"name":"wrong","document":`+toggle+`,"steps":[{"start":{}},{"send":{"event":"flip"},"expect":{"state":"off"}}]}
{"name":"accepted","document":`+identity+`,"refused":{}}
{"name":"refused","document":{"initial":"b","states":["a"],"transitions":[]},"steps":[{"run":{}}]}
{"name":"otherwise","document":{"initial":"b","states":["a"],"transitions":[]},"refused":{"code":"JF0003"}}
{"name":"repeats","document":{"states":["a"],"states":["a"],"transitions":[]},"refused":{"code":"JG0002"}}`)
	require.NoError(t, err)
	results, err := Play(t.Context(), scenarios)
	require.NoError(t, err)

	assert.Equal(t, []string{`s.jsonl:1:146: step 2 (send): /state: want "off", got "on"`}, results[0].Differences())
	assert.Equal(t, []string{`s.jsonl:2:1: the document should have been refused, but was accepted`}, results[1].Differences())
	assert.Equal(t, `{"name":"accepted","outcomes":[]}`, results[1].JSON().String())
	require.Len(t, results[2].Differences(), 1)
	assert.Contains(t, results[2].Differences()[0], "s.jsonl:3:41: JF0004 ")
	assert.Equal(t, `{"name":"refused","refused":{"code":"JF0004","docPath":"/initial"}}`, results[2].JSON().String())
	assert.Contains(t, results[3].Differences(), `s.jsonl:4:1: refused: /code: want "JF0003", got "JF0004"`)
	assert.Empty(t, results[4].Differences())
}

func TestBadGeneratedCodeSparesTheOtherScenarios(t *testing.T) {
	const steps = `,"steps":[{"run":{"input":1},"expect":{"result":1}}]}` + "\n"
	scenarios, err := readText(t, "s.jsonl", `{"name":"does not build","document":`+toggle+"}\n"+
		`{"name":"crashes","document":{ `+identity[1:]+steps+
		`{"name":"works","document":`+identity+steps)
	require.NoError(t, err)
	units, unitOf := generate(scenarios)
	require.Len(t, units, 3)
	units[0].code = append(units[0].code, "var _ = undeclared\n"...)
	units[1].glue = append(units[1].glue, `func init() { player.Register("Doc1", nil) }`...)

	results, err := play(t.Context(), scenarios, units, unitOf)
	require.NoError(t, err)
	require.ErrorContains(t, results[0].Err, "does not build")
	require.ErrorContains(t, results[0].Err, "undefined: undeclared")
	assert.True(t, results[0].JSON().Member("unplayable").Exists())
	require.ErrorContains(t, results[1].Err, "crashed")
	assert.Empty(t, results[2].Differences())
}

func TestPlayCannotDoWithoutGoOrAfterCancellation(t *testing.T) {
	scenarios, err := readText(t, "s.json", `{"name":"a","document":`+toggle+`}`)
	require.NoError(t, err)

	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Play(canceled, scenarios)
	require.ErrorIs(t, err, context.Canceled)

	t.Setenv("PATH", t.TempDir())
	_, err = Play(t.Context(), scenarios)
	require.ErrorContains(t, err, "the Go toolchain is needed")
}
