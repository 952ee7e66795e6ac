package store_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/postgres"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/store/storetest"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type anyStore interface {
	store.Store
	workflow.Store
	Delete(context.Context, workflow.Key) error
}

// database is where a store keeps its runs.
type database struct{ driver, address string }

func eachKind(t *testing.T, test func(t *testing.T, empty func(*testing.T) database)) {
	t.Run("sqlite", func(t *testing.T) {
		test(t, func(t *testing.T) database { return database{"sqlite", filepath.Join(t.TempDir(), "runs.db")} })
	})
	t.Run("postgres", func(t *testing.T) {
		test(t, func(t *testing.T) database { return database{"pgx", pgtest.URL(t)} })
	})
}

func eachDatabase(t *testing.T, test func(*testing.T, database)) {
	eachKind(t, func(t *testing.T, empty func(*testing.T) database) { test(t, empty(t)) })
}

func (d database) tryOpen(t *testing.T) (anyStore, error) {
	if d.driver == "sqlite" {
		s, err := sqlite.Open(d.address)
		if err == nil {
			t.Cleanup(func() { assert.NoError(t, s.Close()) })
		}
		return s, err
	}
	pool, err := pgxpool.New(t.Context(), d.address)
	if err != nil {
		return nil, err
	}
	t.Cleanup(pool.Close)
	s, err := postgres.Open(t.Context(), pool)
	if err == nil {
		t.Cleanup(s.Close)
	}
	return s, err
}

func (d database) open(t *testing.T) anyStore {
	s, err := d.tryOpen(t)
	require.NoError(t, err)
	return s
}

func (d database) exec(t *testing.T, script string) {
	db, err := sql.Open(d.driver, d.address)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), script)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}

func TestContract(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func(*testing.T) database) {
		storetest.Run(t, func(t *testing.T) store.Store { return empty(t).open(t) })
		storetest.RunSnapshots(t, func(t *testing.T) workflow.Store { return empty(t).open(t) })
	})
}

// pair spreads writes over two stores on one database. A single store commits them one after another.
type pair struct {
	anyStore
	second anyStore
}

func (p pair) by(text string) anyStore {
	if text != "" && text[len(text)-1]%2 == 1 {
		return p.second
	}
	return p.anyStore
}

func (p pair) Create(ctx context.Context, run store.Run, first store.Entry) (store.Run, error) {
	return p.by(run.Incarnation).Create(ctx, run, first)
}

func (p pair) Claim(ctx context.Context, claim store.Claim) ([]store.Run, error) {
	return p.by(claim.Owner).Claim(ctx, claim)
}

func (p pair) Commit(ctx context.Context, change store.Change) (int64, error) {
	return p.second.Commit(ctx, change)
}

func (p pair) Post(ctx context.Context, key workflow.Key, event store.Event) (store.Event, bool, error) {
	return p.by(event.Body).Post(ctx, key, event)
}

func (p pair) Save(ctx context.Context, key workflow.Key, snapshot value.Value, expected int64) (bool, error) {
	data, _ := snapshot.Member("data").Text()
	return p.by(data).Save(ctx, key, snapshot, expected)
}

func TestContractHoldsAcrossReplicas(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func(*testing.T) database) {
		open := func(t *testing.T) pair {
			d := empty(t)
			if d.driver == "pgx" { // the store must not depend on the pool's defaults
				d.address += "&default_transaction_isolation=serializable&pool_max_conns=1"
			}
			return pair{d.open(t), d.open(t)}
		}
		storetest.Run(t, func(t *testing.T) store.Store { return open(t) })
		storetest.RunSnapshots(t, func(t *testing.T) workflow.Store { return open(t) })
	})
}

func TestManyOpenAnEmptyDatabaseAtOnce(t *testing.T) {
	eachKind(t, func(t *testing.T, empty func(*testing.T) database) {
		for range 5 {
			d := empty(t)
			var openers errgroup.Group
			for i := range 8 {
				openers.Go(func() error {
					s, err := d.tryOpen(t)
					if err == nil {
						_, err = s.Create(t.Context(), store.Run{Key: workflow.Key{RunID: fmt.Sprint(i)}}, store.Entry{})
					}
					return err
				})
			}
			require.NoError(t, openers.Wait())
			runs, err := d.open(t).List(t.Context(), store.Filter{Limit: 10})
			require.NoError(t, err)
			assert.Len(t, runs, 8)
		}
	})
}

func TestNewerSchemaIsRefused(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.open(t)
		d.exec(t, "INSERT INTO jarengen_schema VALUES (99)")
		_, err := d.tryOpen(t)
		assert.ErrorContains(t, err, "the database has schema version 99")
	})
}

func TestFailedMigrationLeavesNothing(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		d.exec(t, "CREATE TABLE jarengen_snapshots (mine TEXT)")
		_, err := d.tryOpen(t)
		require.ErrorContains(t, err, "migrating to schema version 1")
		require.ErrorContains(t, err, "jarengen_snapshots")
		d.exec(t, "DROP TABLE jarengen_snapshots")
		d.open(t)
	})
}

var accept = value.MustParse(`{"accept":true}`)

func TestPlainRunGoesOnInAnotherStore(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		var tasks fixture.Tasks
		input := value.MustParse(`"a \u0000 😀"`)
		result, err := fixture.NewReview(&tasks, workflow.WithStore(d.open(t))).Run(t.Context(), "a", input)
		require.NoError(t, err)
		require.Equal(t, workflow.Waiting, result.Status)

		s := d.open(t)
		review := fixture.NewReview(&tasks, workflow.WithStore(s))
		result, err = review.SendApprove(t.Context(), "a", accept)
		require.NoError(t, err)
		assert.Equal(t, input.String(), result.Value.Member("text").String())
		assert.Equal(t, 1, tasks.Calls("draft"))

		require.NoError(t, s.Delete(t.Context(), workflow.Key{Workflow: review.Name(), RunID: "a"}))
		_, err = review.Resume(t.Context(), "a")
		assert.ErrorIs(t, err, workflow.ErrUnknownRun)
	})
}

func TestPlainRunRefusesAnIDThatCannotBeStored(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		var tasks fixture.Tasks
		s := d.open(t)
		review := fixture.NewReview(&tasks, workflow.WithStore(s))
		for id, want := range map[string]string{
			"a\x00b":                 `a run's id must be UTF-8 without NUL, not "a\x00b"`,
			"a\xff":                  `a run's id must be UTF-8 without NUL, not "a\xff"`,
			strings.Repeat("a", 513): "a run's id may have 512 bytes, not 513",
		} {
			_, err := review.Run(t.Context(), id, value.Null())
			require.ErrorContains(t, err, want)
			key := workflow.Key{Workflow: review.Name(), RunID: id}
			_, err = s.Save(t.Context(), key, value.MustParse(`{"generation":1}`), 0)
			require.ErrorContains(t, err, want)
			require.ErrorContains(t, s.Delete(t.Context(), key), want)
		}
		assert.Zero(t, tasks.Calls("draft"))
	})
}

func TestCorruptSnapshotFailsItsRunAlone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		review := fixture.NewReview(&fixture.Tasks{}, workflow.WithStore(d.open(t)))
		for _, id := range []string{"torn", "sound"} {
			_, err := review.Run(t.Context(), id, value.Null())
			require.NoError(t, err)
		}
		d.exec(t, "UPDATE jarengen_snapshots SET snapshot = substr(snapshot, 1, 20) WHERE name = 'torn'")
		_, err := review.Resume(t.Context(), "torn")
		require.ErrorIs(t, err, fault.StoreFailed)
		require.ErrorContains(t, err, `run "torn"`)
		require.ErrorContains(t, err, "corrupt")
		_, err = review.Resume(t.Context(), "sound")
		assert.NoError(t, err)
	})
}
