// Package postgres keeps runs in PostgreSQL, for the engine and for [workflow.WithStore].
// Its tables are named jarengen_*, in the first schema of the connection's search_path.
package postgres

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var dialect = sqlstore.Dialect{
	Serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", Integer: "BIGINT",
	WideTable:    "WITH (toast_tuple_target = 8160)", // compressing an entry takes longer than writing it
	UpdatedTable: "WITH (fillfactor = 45)",           // a row that stays on its page needs no new index entries
	Merges:       true,
	Lock:         "FOR UPDATE", SkipLocked: "FOR UPDATE SKIP LOCKED",
	Exclusive: "SELECT pg_advisory_xact_lock(hashtext('jarengen_schema'))",
	Notify:    "SELECT pg_notify('jarengen', id::text) FROM jarengen_runs WHERE workflow = $1 AND name = $2",
}

const lanes = 2 // commits at once

// Store is a [store.Store] and a [workflow.Store].
type Store struct {
	*sqlstore.Store
	pool  *pgxpool.Pool
	group *sqlstore.Group
}

var (
	_ store.Store    = (*Store)(nil)
	_ workflow.Store = (*Store)(nil)
)

// Open returns a store on the application's pool, and creates or migrates its tables.
func Open(ctx context.Context, pool *pgxpool.Pool) (*Store, error) {
	db, err := newPooled(ctx, pool)
	if err != nil {
		return nil, fmt.Errorf("opening the Postgres store: %w", err)
	}
	group := sqlstore.NewGroup(db, lanes, db.writeTogether)
	s := &Store{sqlstore.New(group, dialect), pool, group}
	err = s.Migrate(ctx, func(ctx context.Context, script string) error {
		_, err := pool.Exec(ctx, script, pgx.QueryExecModeSimpleProtocol)
		return err
	})
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("opening the Postgres store: %w", err)
	}
	return s, nil
}

// Close leaves the pool open. Shut the engine down first.
func (s *Store) Close() { s.group.Close() }

// Tx returns the store as a transaction of the application sees it, for engine.Engine.In.
func Tx(tx pgx.Tx) store.Store { return inTx{sqlstore.New(borrowed{tx}, dialect)} }

type inTx struct{ *sqlstore.Store }

func (inTx) Watch(context.Context, func(int64)) error { return nil }

// Watch implements [store.Store]. It takes a connection out of the pool, which may then open another.
func (s *Store) Watch(ctx context.Context, notice func(run int64)) error {
	acquired, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := acquired.Hijack()
	defer func() { _ = conn.Close(ctx) }() // it has nothing to flush
	if _, err := conn.Exec(ctx, "LISTEN jarengen"); err != nil {
		return err
	}
	notice(0)
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		// A pool with its own OnNotification keeps them.
		if notification != nil {
			run, _ := strconv.ParseInt(notification.Payload, 10, 64) // 0 only makes the engine look
			notice(run)
		}
	}
}
