package archive

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/postgres"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestEveryFormatOpensWholeAndFinishes(t *testing.T) {
	formats, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, formats)
	for _, format := range formats {
		read := func(t *testing.T, name string) []byte {
			data, err := os.ReadFile(filepath.Join("testdata", format.Name(), name))
			require.NoError(t, err)
			return data
		}
		t.Run(format.Name()+"/sqlite", func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "runs.db")
			require.NoError(t, os.WriteFile(path, read(t, "sqlite.db"), 0o600))
			finish(t, openSQLite(t, path), read(t, "sqlite.json"))

			fresh := filepath.Join(t.TempDir(), "fresh.db")
			openSQLite(t, fresh)
			assert.Equal(t, schemaOf(t, fresh), schemaOf(t, path), "the schema has changed without a migration")
		})
		t.Run(format.Name()+"/postgres", func(t *testing.T) {
			url := pgtest.URL(t)
			_, err := pgtest.Pool(t, url).Exec(t.Context(), string(read(t, "postgres.sql")))
			require.NoError(t, err)
			finish(t, openPostgres(t, url), read(t, "postgres.json"))
		})
	}
}

func schemaOf(t *testing.T, path string) (schema string) {
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	require.NoError(t, db.QueryRowContext(t.Context(), "SELECT group_concat(sql, char(10) ORDER BY name) FROM sqlite_schema").Scan(&schema))
	require.NoError(t, db.Close())
	return schema
}

func finish(t *testing.T, s anyStore, manifestText []byte) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var then manifest
	require.NoError(t, json.Unmarshal(manifestText, &then))
	tasks := newTasks(func(context.Context, string) error { return nil })
	parcel := NewParcel(tasks)

	passive := newEngine(t, engine.Config{Passive: true}, s, parcel, NewRound(nil))
	stranded, err := passive.Stranded(ctx)
	require.NoError(t, err)
	require.Empty(t, stranded, "the document no longer has the revision that it had")
	require.Equal(t, then.Runs, describe(t, passive))
	compacted, err := s.Get(ctx, parcel.Handle(passive, "compacted").Key())
	require.NoError(t, err)
	require.Greater(t, compacted.Base, int64(1))

	// What was done before is still known to have been done.
	_, err = parcel.Start(ctx, passive, "done", input(1))
	require.NoError(t, err)
	_, err = parcel.Start(ctx, passive, "done", input(2))
	require.ErrorIs(t, err, fault.IdentityChanged)
	require.NoError(t, parcel.Handle(passive, "collected").SendCollect(ctx, value.Null(), workflow.EventID("collection")))
	require.Equal(t, then.Runs, describe(t, passive))

	e := newEngine(t, engine.Config{}, s, parcel)
	require.NoError(t, e.Retry(ctx, parcel.Handle(e, "failed").Key()))
	_, err = parcel.Start(ctx, e, "new", input(1))
	require.NoError(t, err)
	for _, id := range []string{"failed", "interrupted", "unclaimed", "new"} {
		require.NoError(t, parcel.Handle(e, id).SendCollect(ctx, value.Null()))
		require.NoError(t, parcel.Handle(e, id).SendDeliver(ctx, signature))
	}
	require.NoError(t, parcel.Handle(e, "compacted").SendDeliver(ctx, signature))

	const receipt = `{"label":"label for %d kg","note":"fragile: \"glass\" \u0000 é😀","signed":"signature"}`
	one := fmt.Sprintf(receipt, 1)
	for id, want := range map[string]string{
		"done": one, "failed": one, "interrupted": one, "unclaimed": one, "new": one,
		"collected": one, // its events came before the deadline
		"compacted": fmt.Sprintf(receipt, 50),
		"timed":     `"label for 1 kg"`,
	} {
		result, err := parcel.Handle(e, id).Wait(ctx)
		require.NoError(t, err, id)
		assert.Equal(t, want, result.String(), id)
	}
	_, err = parcel.Handle(e, "canceled").Wait(ctx)
	require.ErrorIs(t, err, workflow.ErrCanceled)
	_, err = parcel.Handle(e, "over its limit").Wait(ctx)
	require.ErrorIs(t, err, fault.VisitLimit)

	plain := NewParcel(tasks, workflow.WithStore(s))
	_, err = plain.SendCollect(ctx, "plain", value.Null())
	require.NoError(t, err)
	result, err := plain.SendDeliver(ctx, "plain", signature)
	require.NoError(t, err)
	assert.Equal(t, one, result.Value.String())

	assert.ElementsMatch(t, []string{"unclaimed", "new"}, tasks.weighed, "the others have a checkpoint")
	for _, id := range []string{"failed", "interrupted", "plain"} {
		require.NotEmpty(t, then.LabelKeys[id])
		assert.Equal(t, then.LabelKeys[id], tasks.labelKeys[id], id)
	}
	finishRound(ctx, t, s, then.Rings)
}

// manifest is what a database held when it was written.
type manifest struct {
	Runs      map[string][]string
	LabelKeys map[string]string // the idempotency key of the task "label", by run
	Rings     map[string]ring   // by item
}

// describe returns all that an engine tells of each run.
func describe(t *testing.T, e *engine.Engine) map[string][]string {
	page, err := e.List(t.Context(), engine.Filter{})
	require.NoError(t, err)
	runs := map[string][]string{}
	for _, run := range page.Runs {
		add := func(facts ...any) { runs[run.RunID] = append(runs[run.RunID], fmt.Sprintf("%v", facts)) }
		add(run.Status, run.State, run.Visit, run.Ended, run.Err, run.Created.UTC(), run.Updated.UTC(), run.Deadline.UTC())
		for entry, err := range e.History(t.Context(), run.Key) {
			require.NoError(t, err)
			add(entry.Type, entry.State, entry.Visit, entry.Node, entry.Detail)
		}
		for event, err := range e.Events(t.Context(), run.Key) {
			require.NoError(t, err)
			add(event.ID, event.Type, event.Payload.OrNull(), event.Received.UTC(), event.Outcome, event.Reason)
		}
	}
	return runs
}

type anyStore interface {
	store.Store
	workflow.Store
}

func openSQLite(t *testing.T, path string) anyStore {
	s, err := sqlite.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func openPostgres(t *testing.T, url string) anyStore {
	s, err := postgres.Open(t.Context(), pgtest.Pool(t, url))
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func newEngine(t *testing.T, config engine.Config, s store.Store, workflows ...workflow.Revision) *engine.Engine {
	config.Logger = slog.New(slog.DiscardHandler)
	e, err := config.New(s, workflows...)
	require.NoError(t, err)
	t.Cleanup(func() { _ = e.Shutdown(t.Context()) }) // the context has ended, so it does not drain
	return e
}

var signature = value.String("signature")

func input(items int64) value.Value {
	return value.NewShape("items", "note").Of(value.Int(items), value.String("fragile: \"glass\" \x00 é😀"))
}

type tasks struct {
	printer func(ctx context.Context, run string) error

	mu        sync.Mutex
	weighed   []string
	labelKeys map[string]string
}

func newTasks(printer func(context.Context, string) error) *tasks {
	return &tasks{printer: printer, labelKeys: map[string]string{}}
}

func (*tasks) PickV1(_ context.Context, input value.Value) (value.Value, error) { return input, nil }

func (t *tasks) WeighV1(ctx context.Context, items value.Value) (value.Value, error) {
	call, _ := workflow.CallOf(ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.weighed = append(t.weighed, call.RunID)
	return value.String(items.String() + " kg"), nil
}

func (t *tasks) LabelV1(ctx context.Context, weight value.Value) (value.Value, error) {
	call, _ := workflow.CallOf(ctx)
	t.mu.Lock()
	t.labelKeys[call.RunID] = workflow.IdempotencyKey(ctx)
	t.mu.Unlock()
	text, _ := weight.Text()
	return value.String("label for " + text), t.printer(ctx, call.RunID)
}
