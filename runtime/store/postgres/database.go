package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// byIndex holds for one transaction. Every statement has an index to use, but a plan that was made
// while a table was small would go on reading all of it, until the table is next analyzed.
const byIndex = `SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`

// byLookup is for writes, which find each row by its key and need no new plan for new arguments.
const byLookup = byIndex + `, set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
	set_config('plan_cache_mode', 'force_generic_plan', true)`

// What a transaction begins with. The statements' guards rely on seeing other transactions' commits,
// whatever the pool's default is.
var (
	alone = []string{"BEGIN ISOLATION LEVEL READ COMMITTED", byLookup + `, set_config('lock_timeout', '5ms', true)`}
	// A run that an application's transaction has locked must not hold up the others of its commit.
	together = []string{alone[0], byLookup + `, set_config('lock_timeout', '50ms', true)`}
)

// database sends each list of statements in one round trip.
type database struct {
	sender interface {
		SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
	}
	begin []string // nil inside the application's transaction
}

func (db database) Read(ctx context.Context, statements []sqlstore.Statement) error {
	var batch pgx.Batch
	if db.begin != nil {
		batch.Queue(byIndex)
	}
	queue(&batch, statements)
	return db.sender.SendBatch(ctx, &batch).Close()
}

func (db database) Write(ctx context.Context, statements []sqlstore.Statement) error {
	var batch pgx.Batch
	for _, text := range db.begin {
		batch.Queue(text)
	}
	queue(&batch, sqlstore.Merge(statements))
	if db.begin != nil {
		batch.Queue("COMMIT")
	}
	return db.sender.SendBatch(ctx, &batch).Close()
}

func queue(batch *pgx.Batch, statements []sqlstore.Statement) {
	for _, statement := range statements {
		if queued := batch.Queue(statement.SQL, statement.Args...); statement.Scan != nil {
			queued.Query(func(rows pgx.Rows) error { return statement.Scan(rows) })
		}
	}
}
