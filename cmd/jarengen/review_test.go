package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDiagramsInTheManualAreCurrent(t *testing.T) {
	t.Chdir("../..")
	for document, page := range map[string]string{
		"examples/checkout/checkout.json":   "README.md",
		"examples/player/player.json":       "docs/diagrams.md",
		"examples/payroll/payroll.asl.yaml": "docs/diagrams.md",
	} {
		assert.Contains(t, fileText(t, page), "```mermaid\n"+expectExit(t, 0, "graph", document)+"```\n",
			"replace the block in %s with the output of: jarengen graph %s", page, document)
	}
}

func TestGraphShowsWhatDecidesControl(t *testing.T) {
	for document, labels := range map[string][]string{
		"fsm/turnstile.json":        {"coin", "[$.payload ≥ 2", "(any event)", "entry / beep"},
		"statechart/oven.json":      {"parallel", " before", "(always)", "(done)", "after 1 min"},
		"dag/quote.json":            {"price v1.10", "(checkpoint)", "$.amount as net", "= 2.5"},
		"workflow/refund.json":      {"otherwise", "catch", "limit 3", "approve"},
		"state-machine/bakery.json": {"is not present", "retry ×3 on OvenCold", "catch States.ALL", "branch 2", "for each item", "wait 15 min"},
	} {
		for _, notation := range []string{"-dot=false", "-dot"} {
			diagram := expectExit(t, 0, "graph", notation, "../../testdata/golden/"+document)
			for _, label := range labels {
				assert.Contains(t, diagram, label)
			}
		}
	}
}

func TestGraphvizAcceptsEveryDiagram(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	for _, folder := range []string{"fsm", "statechart", "dag", "workflow", "state-machine", "hostile-names"} {
		paths, err := filepath.Glob("../../testdata/golden/" + folder + "/*.json")
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			var complaints strings.Builder
			dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
			dot.Stdin, dot.Stderr = strings.NewReader(expectExit(t, 0, "graph", "-dot", path)), &complaints
			require.NoError(t, dot.Run(), "%s: %s", path, &complaints)
		}
	}
}

func TestDiffsInTheManualAreCurrent(t *testing.T) {
	t.Chdir("../..")
	page, player := fileText(t, "docs/diff.md"), "examples/player/player.json"
	assert.Contains(t, page, expectExit(t, 4, "diff", "examples/deploy/signup-v1.json", "examples/deploy/signup.json"))

	const timer = `{ "from": "bright", "after": 5000`
	edited := filepath.Join(t.TempDir(), "player.json")
	putFile(t, edited, strings.Replace(fileText(t, player), timer, `{ "from": "on", "after": 600000, "to": "off" }, `+timer, 1))
	assert.Contains(t, page, expectExit(t, 4, "diff", player, edited))
}

func TestDiffStatus(t *testing.T) {
	const door = `{"initial": "shut", "states": ["shut", "open"], "transitions": [{"from": "shut", "to": "open"}]}`
	inProject(t, map[string]string{
		"job.json":    jobDocument,
		"job.yaml":    "states: {end: {final: true}}\ninitial: end\nrevision: 1\n$workflow: 0.2\n",
		"door.json":   door,
		"wider.json":  strings.Replace(door, `"open"]`, `"open", "ajar"]`, 1),
		"broken.json": strings.Replace(door, `"to": "open"`, `"to": "opne"`, 1),
	})
	assert.Equal(t, "No state, transition or task changed.\n\nStored runs resume.\n", expectExit(t, 0, "diff", "job.json", "job.yaml"))
	assert.Equal(t, "+ state \"ajar\"\n\nStored snapshots resume.\n", expectExit(t, 3, "diff", "door.json", "wider.json"))
	assert.Contains(t, expectExit(t, 4, "diff", "wider.json", "door.json"), `refused: a snapshot in "ajar", which is gone`)
	assert.Contains(t, expectExit(t, 4, "diff", "door.json", "job.json"), "a workflow cannot read what a flat machine stored")
	assert.Contains(t, expectExit(t, 1, "diff", "door.json", "broken.json"), "broken.json:1:")
	assert.Contains(t, expectExit(t, 1, "graph", "missing.json"), "cannot read the document")
	expectExit(t, 2, "diff", "door.json")
	expectExit(t, 2, "graph")
}
