package temporal_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/worker"

	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var record = flag.String("record", "", "add histories to testdata under this name")

// Runs in flight depend on the driver giving the same commands after an upgrade: never replace these files.
func TestHistoriesOfEarlierBuildsReplay(t *testing.T) {
	desk, wide := flows.NewDesk(echo), flows.NewWide(echo)
	if *record != "" {
		recordHistories(t, desk, wide)
	}
	replayer := worker.NewWorkflowReplayer()
	require.NoError(t, temporal.RegisterForReplay(replayer, desk, wide))
	files, err := filepath.Glob("testdata/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		require.NoError(t, replayer.ReplayWorkflowHistoryFromJSONFile(devserver.Quiet, file), file)
	}
}

func recordHistories(t *testing.T, desk *flows.DeskWorkflow, wide *flows.WideWorkflow) {
	r := newRig(t, temporal.Config{}, desk, wide)
	r.work()
	notes, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	for i := range int64(7) {
		require.NoError(t, notes.SendNote(r.ctx, value.Int(i), workflow.Confirm()))
	}
	require.NoError(t, notes.SendHurry(r.ctx, value.Null()))
	items, err := wide.Start(r.ctx, r, r.id, value.MustParse(`{"items":[1,2,3],"text":"t"}`))
	require.NoError(t, err)

	machine, err := os.Hostname()
	require.NoError(t, err)
	anonymous := strings.NewReplacer("@"+machine+"@", "@worker@", `"`+machine+":", `"worker:`)
	for _, key := range []workflow.Key{notes.Key(), items.Key()} {
		_, err := r.Wait(r.ctx, key)
		require.NoError(t, err)
		for i, events := range r.replay(key) {
			text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&historypb.History{Events: events})
			require.NoError(t, err)
			file := fmt.Sprintf("testdata/%s-%s-%d.json", *record, key.Workflow, i+1)
			require.NoError(t, os.WriteFile(file, []byte(anonymous.Replace(string(text))), 0o644))
		}
	}
}
