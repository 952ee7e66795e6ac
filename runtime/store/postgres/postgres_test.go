package postgres_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/postgres"
	"github.com/jarengen/jarengen/runtime/store/storetest"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var accept = value.MustParse(`{"accept":true}`)

func open(t *testing.T, pool *pgxpool.Pool) *postgres.Store {
	s, err := postgres.Open(t.Context(), pool)
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

// app is an engine that never polls within a test, so that only a notification can wake it.
type app struct {
	*engine.Engine
	ctx    context.Context
	pool   *pgxpool.Pool
	review *fixture.ReviewWorkflow
}

func newApp(t *testing.T, url string, tasks *fixture.Tasks) app {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	a := app{ctx: ctx, pool: pgtest.Pool(t, url), review: fixture.NewReview(tasks)}
	var err error
	a.Engine, err = engine.Config{Poll: time.Hour, Lease: time.Hour, Logger: slog.New(slog.DiscardHandler)}.New(open(t, a.pool), a.review)
	require.NoError(t, err)
	t.Cleanup(func() { _ = a.Shutdown(ctx) }) // ctx has ended, so it does not drain
	return a
}

func (a app) begin(t *testing.T) (pgx.Tx, workflow.Host) {
	tx, err := a.pool.Begin(a.ctx)
	require.NoError(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) }) // it may have ended
	return tx, a.In(postgres.Tx(tx))
}

func (a app) start(t *testing.T, host workflow.Host, id string) fixture.ReviewRun {
	_, err := a.review.Start(a.ctx, host, id, value.String(id))
	require.NoError(t, err)
	return a.review.Handle(a, id)
}

func (a app) settled(t *testing.T, run fixture.ReviewRun) workflow.Status {
	info, err := run.Settled(a.ctx)
	require.NoError(t, err)
	return info.Status
}

func (a app) finish(t *testing.T, id string) {
	run := a.start(t, a, id)
	require.NoError(t, run.SendApprove(a.ctx, accept))
	require.Equal(t, workflow.Done, a.settled(t, run))
}

func TestCallsInATransactionHappenIfItCommits(t *testing.T) {
	for _, commit := range []bool{true, false} {
		t.Run(fmt.Sprint("commit=", commit), func(t *testing.T) {
			a := newApp(t, pgtest.URL(t), &fixture.Tasks{})
			approved, canceled := a.start(t, a, "approved"), a.start(t, a, "canceled")
			require.Equal(t, workflow.Waiting, a.settled(t, approved))
			require.Equal(t, workflow.Waiting, a.settled(t, canceled))

			tx, inTx := a.begin(t)
			started := a.start(t, inTx, "started")
			a.start(t, inTx, "started")
			require.NoError(t, a.review.Handle(inTx, "started").SendApprove(a.ctx, accept))
			require.NoError(t, a.review.Handle(inTx, "approved").SendApprove(a.ctx, accept))
			require.NoError(t, a.review.Handle(inTx, "canceled").Cancel(a.ctx))

			// A refusal must not spoil the transaction.
			_, err := a.review.Start(a.ctx, inTx, "approved", value.Null())
			require.ErrorContains(t, err, "another input")
			require.ErrorIs(t, a.review.Handle(inTx, "unknown").SendRedo(a.ctx), workflow.ErrUnknownRun)
			require.ErrorIs(t, a.review.Handle(inTx, "canceled").SendRedo(a.ctx), workflow.ErrFinished)

			want := []workflow.Status{workflow.Waiting, workflow.Waiting}
			_, err = started.Get(a.ctx)
			require.ErrorIs(t, err, workflow.ErrUnknownRun)
			require.Equal(t, want, []workflow.Status{a.settled(t, approved), a.settled(t, canceled)})

			if commit {
				require.NoError(t, tx.Commit(a.ctx))
				assert.Equal(t, workflow.Done, a.settled(t, started))
				want = []workflow.Status{workflow.Done, workflow.Canceled}
			} else {
				require.NoError(t, tx.Rollback(a.ctx))
				_, err = started.Get(a.ctx)
				require.ErrorIs(t, err, workflow.ErrUnknownRun)
			}
			assert.Equal(t, want, []workflow.Status{a.settled(t, approved), a.settled(t, canceled)})
		})
	}
}

func TestOpenTransactionHoldsUpOnlyTheRunsThatItTouched(t *testing.T) {
	const touched = 12 // more than the pool has connections
	locked := make(chan struct{})
	tasks := fixture.Tasks{Draft: func(ctx context.Context, input value.Value) (value.Value, error) {
		select {
		case <-locked:
		case <-ctx.Done():
		}
		return input, nil
	}}
	a := newApp(t, pgtest.URL(t)+"&pool_max_conns=3", &tasks)
	tx, inTx := a.begin(t)
	var runs []fixture.ReviewRun
	for i := range touched {
		runs = append(runs, a.start(t, a, fmt.Sprint("touched ", i)))
		require.NoError(t, a.review.Handle(inTx, runs[i].Key().RunID).SendApprove(a.ctx, accept))
	}
	close(locked)
	for i := range 10 {
		a.finish(t, fmt.Sprint("free ", i))
	}
	assert.LessOrEqual(t, a.pool.Stat().NewConnsCount(), int64(4), "waiting for a lock must not cost connections")

	require.NoError(t, tx.Commit(a.ctx))
	for _, run := range runs {
		assert.Equal(t, workflow.Done, a.settled(t, run))
	}
	assert.Equal(t, touched+10, tasks.Calls("draft"))
}

func TestOneConnectionIsEnough(t *testing.T) {
	a := newApp(t, pgtest.URL(t)+"&pool_max_conns=1", &fixture.Tasks{})
	tx, inTx := a.begin(t)
	run := a.start(t, inTx, "in a transaction")
	require.NoError(t, tx.Commit(a.ctx))
	assert.Equal(t, workflow.Waiting, a.settled(t, run))
	a.finish(t, "outside")
}

// Pools behind PgBouncer use these modes.
func TestContractHoldsWithoutPreparedStatements(t *testing.T) {
	for _, mode := range []string{"exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			url, schemas := pgtest.URL(t), 0
			inNewSchema := func(t *testing.T) *postgres.Store {
				schemas++
				pool := pgtest.Pool(t, fmt.Sprint(url, "&default_query_exec_mode=", mode, "&search_path=s", schemas))
				_, err := pool.Exec(t.Context(), fmt.Sprint("CREATE SCHEMA s", schemas))
				require.NoError(t, err)
				return open(t, pool)
			}
			storetest.Run(t, func(t *testing.T) store.Store { return inNewSchema(t) })
			storetest.RunSnapshots(t, func(t *testing.T) workflow.Store { return inNewSchema(t) })
		})
	}
}

func TestMigratedDatabaseNeedsNoRightToCreate(t *testing.T) {
	url := pgtest.URL(t)
	pool := pgtest.Pool(t, url)
	open(t, pool)
	var role string
	require.NoError(t, pool.QueryRow(t.Context(), "SELECT current_database()").Scan(&role))
	_, err := pool.Exec(t.Context(), strings.ReplaceAll(`CREATE ROLE app; REVOKE CREATE ON SCHEMA public FROM PUBLIC;
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app`, "app", role))
	require.NoError(t, err)
	newApp(t, url+"&role="+role, &fixture.Tasks{}).finish(t, "a")
}

func TestWatchFailsWhenItsConnectionIsDropped(t *testing.T) {
	pool := pgtest.Pool(t, pgtest.URL(t))
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	err := open(t, pool).Watch(ctx, func(int64) {
		_, err := pool.Exec(ctx, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'")
		assert.NoError(t, err)
	})
	require.Error(t, err)
	assert.NoError(t, ctx.Err())
}

// saved matches the answer to a save: a write, the one row that is read back, and the end of the transaction.
var saved = regexp.MustCompile(`(?s)(INSERT 0|UPDATE) \d\x00.*SELECT 1\x00Z`)

// deafConn drops the connection in place of every other answer that tells of a commit.
type deafConn struct {
	net.Conn
	commits *atomic.Int64
}

func (c deafConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if saved.Match(p[:n]) && c.commits.Add(1)%2 == 1 {
		_ = c.Close() // the reader hears of it
		return 0, net.ErrClosed
	}
	return n, err
}

func TestSaveWhoseAnswerIsLostIsResolvedByReading(t *testing.T) {
	config, err := pgxpool.ParseConfig(pgtest.URL(t))
	require.NoError(t, err)
	var commits atomic.Int64
	dial := config.ConnConfig.DialFunc
	config.ConnConfig.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		return deafConn{conn, &commits}, err
	}
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(pool.Close)

	var tasks fixture.Tasks
	review := fixture.NewReview(&tasks, workflow.WithStore(open(t, pool)))
	_, err = review.Run(t.Context(), "a", value.Null())
	require.NoError(t, err)
	result, err := review.SendApprove(t.Context(), "a", accept)
	require.NoError(t, err)
	assert.Equal(t, workflow.Done, result.Status)
	assert.Equal(t, 1, tasks.Calls("publish"))
	assert.Equal(t, 2*result.Generation, commits.Load(), "every save has lost its first answer")
}

func TestCommitsAreDurableWhateverThePoolsDefault(t *testing.T) {
	pool := pgtest.Pool(t, pgtest.URL(t)+"&synchronous_commit=off")
	s := open(t, pool)
	_, err := pool.Exec(t.Context(), `ALTER TABLE jarengen_revisions ADD COLUMN sync TEXT DEFAULT current_setting('synchronous_commit')`)
	require.NoError(t, err)
	require.NoError(t, s.Register(t.Context(), store.Revision{Workflow: "w", Digest: "d"}))
	var setting string
	require.NoError(t, pool.QueryRow(t.Context(), `SELECT sync FROM jarengen_revisions`).Scan(&setting))
	assert.Equal(t, "on", setting)
}
