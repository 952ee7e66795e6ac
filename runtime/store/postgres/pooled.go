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

// pooled is the database behind the application's pool.
type pooled struct{ pool *pgxpool.Pool }

func (p pooled) Read(ctx context.Context, statements []sqlstore.Statement) error {
	return database{p.pool, alone}.Read(ctx, statements)
}

// Write holds no connection while it waits for a lock, or the runs that one long transaction of the
// application has touched could take up the whole pool.
func (p pooled) Write(ctx context.Context, statements []sqlstore.Statement) error {
	const lockNotAvailable = "55P03"
	for delay := 4 * time.Millisecond; ; delay = min(2*delay, 500*time.Millisecond) {
		err := p.transact(ctx, alone, statements)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != lockNotAvailable {
			return err
		}
		if err := drive.Sleep(ctx, delay/2+rand.N(delay/2)); err != nil {
			return err
		}
	}
}

func (p pooled) writeTogether(ctx context.Context, statements []sqlstore.Statement) error {
	return p.transact(ctx, together, statements)
}

func (p pooled) transact(ctx context.Context, begin []string, statements []sqlstore.Statement) error {
	return p.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		err := database{conn, begin}.Write(ctx, statements)
		if err != nil && conn.Conn().PgConn().TxStatus() == 'E' {
			_, _ = conn.Exec(ctx, "ROLLBACK") // if it fails, the pool closes the connection
		}
		return err
	})
}
