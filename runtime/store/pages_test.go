package store_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	sqlitedriver "modernc.org/sqlite"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// metered is one connection that only reads, and can tell how many pages it has looked at.
type metered struct {
	sqlstore.Database
	conn *sql.Conn
}

func (d database) metered(t *testing.T) metered {
	db, err := sql.Open(d.driver, d.address)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	conn, err := db.Conn(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	if d.driver == "pgx" {
		_, err = conn.ExecContext(t.Context(), "SET enable_seqscan = off") // as the store does
		require.NoError(t, err)
	}
	return metered{conn: conn}
}

func (m metered) Read(ctx context.Context, statements []sqlstore.Statement) error {
	for _, statement := range statements {
		rows, err := m.conn.QueryContext(ctx, statement.SQL, statement.Args...)
		if err == nil {
			err = errors.Join(statement.Scan(rows), rows.Err(), rows.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m metered) pages(t *testing.T) (pages int) {
	require.NoError(t, m.conn.Raw(func(conn any) (err error) {
		if status, ok := conn.(sqlitedriver.DBStatus); ok {
			hits, _, hitsErr := status.Status(sqlitedriver.DBStatusCacheHit, false)
			misses, _, missesErr := status.Status(sqlitedriver.DBStatusCacheMiss, false)
			pages, err = hits+misses, errors.Join(hitsErr, missesErr)
		}
		return err
	}))
	if pages == 0 {
		require.NoError(t, m.conn.QueryRowContext(t.Context(), `SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class
			WHERE relname LIKE 'jarengen%' OR relname LIKE 'pg_toast%'`).Scan(&pages))
	}
	return pages
}

// The first of these runs is the only one of its workflow, the second of its revision, and the last few mix two revisions.
const crowdSQL = `
	INSERT INTO jarengen_revisions VALUES ('rare', 'r', '', ''), ('common', 'old', '', ''), ('common', 'usual', '', ''), ('common', 'new', '', '');
	WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 30000)
	INSERT INTO jarengen_runs (workflow, revision, name, status, due, created, updated,
		incarnation, input_hash, owner, received, generation, base, handled, state, visit, deadline, outcome)
	SELECT CASE n WHEN 1 THEN 'rare' ELSE 'common' END,
		CASE WHEN n = 1 THEN 'r' WHEN n = 2 THEN 'old' WHEN n > 29995 AND n <> 29998 THEN 'new' ELSE 'usual' END, CAST(n AS text),
		CASE WHEN n % 10 = 2 THEN 'waiting' ELSE 'done' END, CASE WHEN n % 10 = 2 THEN n END,
		CASE WHEN n % 10 = 2 THEN 0 ELSE n END, n, '', '', '', 0, 1, 1, 0, 's', 1, 0, '' FROM numbers`

// found says how many runs, up to three, each filter chooses from the crowd.
var found = map[store.Filter]int{
	{}: 3, {Before: 3}: 2, {Workflow: "rare"}: 1, {Workflow: "common"}: 3, {Revision: "old"}: 1, {Revision: "usual", Before: 50}: 3,
	{Status: workflow.Done}: 3, {Status: workflow.Failed}: 0, {Workflow: "rare", Status: workflow.Done, State: "s"}: 1,
	{Revision: "old", Status: workflow.Waiting}: 1,
}

func TestReadsLookAtFewPagesOfALargeStore(t *testing.T) {
	eachDatabase(t, func(t *testing.T, d database) {
		ctx, writer, meter := t.Context(), d.open(t), d.metered(t)
		s := sqlstore.New(meter, sqlstore.Dialect{})
		list := func(filter store.Filter) []store.Run {
			filter.Limit = 3
			runs, err := s.List(ctx, filter)
			require.NoError(t, err)
			return runs
		}
		// Postgres settles on its plans while the store is small.
		require.NoError(t, writer.Register(ctx, store.Revision{Workflow: "wide"}))
		wide, err := writer.Create(ctx, store.Run{Key: workflow.Key{Workflow: "wide", RunID: "a"}, Standing: store.Standing{Status: workflow.Running}},
			store.Entry{Generation: 1, Edits: strings.Repeat("0123456789", 400_000), History: "short"})
		require.NoError(t, err)
		for range 10 {
			require.Len(t, append(list(store.Filter{Workflow: "wide"}), list(store.Filter{Status: workflow.Running})...), 2)
		}
		d.exec(t, crowdSQL)

		// It counts within a transaction, and plans anew once it has statistics.
		for _, script := range []string{"BEGIN", "ANALYZE"} {
			_, err := meter.conn.ExecContext(ctx, script)
			require.NoError(t, err)
			isCheap := func(what any, read func()) {
				before := meter.pages(t)
				read()
				assert.Less(t, meter.pages(t)-before, 130, "%+v after %s", what, script)
			}
			for filter, runs := range found {
				isCheap(filter, func() { assert.Len(t, list(filter), runs, "%+v", filter) })
			}
			isCheap("pruning", func() {
				pruned, err := s.Prune(ctx, 1)
				require.NoError(t, err)
				assert.Zero(t, pruned)
			})
			isCheap("history", func() {
				history, err := s.History(ctx, wide.ID, 1, 1)
				require.NoError(t, err)
				assert.Equal(t, []store.Entry{{Generation: 1, History: "short"}}, history)
			})
		}
	})
}
