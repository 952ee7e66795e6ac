package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// What a transaction begins with. The statements' guards rely on seeing other transactions' commits,
// whatever the pool's default is.
var (
	alone = []string{"BEGIN ISOLATION LEVEL READ COMMITTED"}
	// A run that an application's transaction has locked must not hold up the others of its commit.
	together = []string{alone[0], "SET LOCAL lock_timeout = '50ms'"}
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
	queue(&batch, statements)
	return db.sender.SendBatch(ctx, &batch).Close()
}

// Write leaves a transaction that failed to the pool, which closes its connection.
func (db database) Write(ctx context.Context, statements []sqlstore.Statement) error {
	var batch pgx.Batch
	for _, text := range db.begin {
		batch.Queue(text)
	}
	queue(&batch, statements)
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
