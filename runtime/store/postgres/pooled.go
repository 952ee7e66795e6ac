package postgres

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// Settings that hold for one transaction.
const (
	// Every statement has an index to use, but a plan that was made while a table was small
	// would go on reading all of it, until the table is next analyzed.
	byIndex = `SELECT set_config('enable_seqscan', 'off', true)`
	noJIT   = `, set_config('jit', 'off', true)`
	// Writes find each row by its key, and need no new plan for new arguments.
	byLookup = noJIT + `, set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
		set_config('plan_cache_mode', 'force_generic_plan', true)`
	// A run that an application's transaction has locked must not hold up the others of its commit.
	waitAlone    = `, set_config('lock_timeout', '5ms', true)`
	waitTogether = `, set_config('lock_timeout', '50ms', true)`
)

// pooled is the database behind the application's pool.
type pooled struct {
	pool *pgxpool.Pool
	// What makes up for the pool's defaults. With the usual ones it is nothing, which is faster.
	begin, commit []sqlstore.Statement
}

// newPooled sees to it that guards see other transactions' commits, and that a commit is on disk.
func newPooled(ctx context.Context, pool *pgxpool.Pool) (pooled, error) {
	p := pooled{pool: pool}
	var usual, durable bool
	err := pool.QueryRow(ctx, `SELECT current_setting('default_transaction_isolation') = 'read committed',
		current_setting('synchronous_commit') <> 'off'`).Scan(&usual, &durable)
	if !usual || !durable {
		p.begin, p.commit = []sqlstore.Statement{{SQL: "BEGIN ISOLATION LEVEL READ COMMITTED"}}, []sqlstore.Statement{{SQL: "COMMIT"}}
	}
	if !durable {
		p.begin = append(p.begin, sqlstore.Statement{SQL: "SET LOCAL synchronous_commit = on"})
	}
	return p, err
}

func (p pooled) Read(ctx context.Context, statements []sqlstore.Statement) error {
	return send(ctx, p.pool, []sqlstore.Statement{{SQL: byIndex + noJIT}}, statements)
}

// Write holds no connection while it waits for a lock, or the runs that one long transaction of the
// application has touched could take up the whole pool.
func (p pooled) Write(ctx context.Context, statements []sqlstore.Statement) error {
	const lockNotAvailable = "55P03"
	for delay := 4 * time.Millisecond; ; delay = min(2*delay, 500*time.Millisecond) {
		err := p.transact(ctx, waitAlone, statements)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != lockNotAvailable {
			return err
		}
		if err := drive.Sleep(ctx, delay/2+rand.N(delay/2)); err != nil {
			return err
		}
	}
}

func (p pooled) writeTogether(ctx context.Context, statements []sqlstore.Statement) error {
	return p.transact(ctx, waitTogether, statements)
}

func (p pooled) transact(ctx context.Context, wait string, statements []sqlstore.Statement) error {
	settings := byIndex + wait
	if len(statements) > 1 || !statements[0].OneRun() {
		settings += byLookup
	}
	return p.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		err := sqlstore.Merge(statements, func(merged []sqlstore.Statement) error {
			return send(ctx, conn, p.begin, []sqlstore.Statement{{SQL: settings}}, merged, p.commit)
		})
		if err != nil && conn.Conn().PgConn().TxStatus() == 'E' {
			_, _ = conn.Exec(ctx, "ROLLBACK") // if it fails, the pool closes the connection
		}
		return err
	})
}
