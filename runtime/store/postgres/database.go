package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// sender is a pool, a connection or a transaction.
type sender interface {
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// send runs statements in one round trip, and in one transaction unless one is open.
func send(ctx context.Context, to sender, statements ...[]sqlstore.Statement) error {
	var batch pgx.Batch
	for _, statement := range slices.Concat(statements...) {
		if queued := batch.Queue(statement.SQL, statement.Args...); statement.Scan != nil {
			queued.Query(func(rows pgx.Rows) error { return statement.Scan(rows) })
		}
	}
	return to.SendBatch(ctx, &batch).Close()
}

// borrowed is the database inside the application's transaction, whose settings it leaves alone.
type borrowed struct{ tx pgx.Tx }

func (b borrowed) Read(ctx context.Context, statements []sqlstore.Statement) error {
	return send(ctx, b.tx, statements)
}

func (b borrowed) Write(ctx context.Context, statements []sqlstore.Statement) error {
	return sqlstore.Merge(statements, func(merged []sqlstore.Statement) error { return send(ctx, b.tx, merged) })
}
