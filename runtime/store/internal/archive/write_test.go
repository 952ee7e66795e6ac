package archive

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var write = flag.String("write", "", "the name of a new folder in testdata, for databases of the present format")

func TestWrite(t *testing.T) {
	if *write == "" {
		t.Skip("it only adds a format, when given -write")
	}
	url, dir := pgtest.URL(t), filepath.Join("testdata", *write)
	require.NoError(t, os.Mkdir(dir, 0o755))

	// A bubble's clock stands in the year 2000, so every lease and timer has run out on any machine.
	synctest.Test(t, func(t *testing.T) {
		fill(t, openSQLite(t, filepath.Join(dir, "sqlite.db")), filepath.Join(dir, "sqlite.json"))
	})
	synctest.Test(t, func(t *testing.T) { fill(t, openPostgres(t, url), filepath.Join(dir, "postgres.json")) })

	dump, err := exec.Command(pgtest.Program("pg_dump"), "--inserts", "--no-owner", "--no-privileges", url).Output()
	require.NoError(t, err)
	notSQL := regexp.MustCompile(`(?m)^(\\.*|--.*|)\n`)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres.sql"), notSQL.ReplaceAll(dump, nil), 0o644))
}

// unwatched lets the bubble come to rest, which it would not while it listens to the network.
type unwatched struct{ anyStore }

func (unwatched) Watch(context.Context, func(int64)) error { return nil }

func fill(t *testing.T, s anyStore, manifestPath string) {
	ctx := t.Context()
	tasks := newTasks(func(ctx context.Context, run string) error {
		switch run {
		case "failed", "plain":
			return errors.New("the printer is jammed")
		case "interrupted":
			<-ctx.Done()
		}
		return ctx.Err()
	})
	parcel := NewParcel(tasks)
	start := func(e *engine.Engine, id string, items int64) ParcelRun {
		run, err := parcel.Start(ctx, e, id, input(items))
		require.NoError(t, err)
		return run
	}

	e := newEngine(t, engine.Config{}, unwatched{s}, parcel)
	done, collected := start(e, "done", 1), start(e, "collected", 1)
	require.NoError(t, done.SendCollect(ctx, value.Null()))
	require.NoError(t, done.SendDeliver(ctx, signature))
	require.NoError(t, collected.SendDeliver(ctx, value.String("too early")))
	require.NoError(t, start(e, "compacted", 50).SendCollect(ctx, value.Null()))
	canceled := start(e, "canceled", 1)
	start(e, "over its limit", 99)
	for _, id := range []string{"failed", "interrupted", "timed"} {
		start(e, id, 1)
	}
	synctest.Wait()
	require.NoError(t, canceled.Cancel(ctx))
	abort(t, e)
	rings := fillRound(t, unwatched{s})

	passive := newEngine(t, engine.Config{Passive: true}, s, parcel)
	start(passive, "unclaimed", 1)
	collected = parcel.Handle(passive, "collected")
	require.NoError(t, collected.SendCollect(ctx, value.Null(), workflow.EventID("collection")))
	require.NoError(t, collected.SendDeliver(ctx, signature))
	_, err := NewParcel(tasks, workflow.WithStore(s)).Run(ctx, "plain", input(1))
	require.ErrorContains(t, err, "jammed")

	text, err := json.MarshalIndent(manifest{Runs: describe(t, passive), LabelKeys: tasks.labelKeys, Rings: rings}, "", "  ")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(manifestPath, append(text, '\n'), 0o644))
}

// abort stops an engine that has a task under way.
func abort(t *testing.T, e *engine.Engine) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, e.Shutdown(ended), context.Canceled)
}
