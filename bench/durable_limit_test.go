package bench

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
)

const swapSQL = `UPDATE runs SET generation = generation + 1, data = $1 WHERE id = $2 AND generation = $3`

// A swapper moves the first rows on from a generation, in one commit.
type swapper func(rows, generation int, data string) error

// bareWrites takes a run to be ten compare-and-swap updates of a 1,536-byte row. All clients share each commit.
func (w durableWorkload) bareWrites(tb testing.TB) timed {
	db := w.database(tb)
	conn := db.sql(tb)
	_, err := conn.Exec(`CREATE TABLE runs (id INTEGER PRIMARY KEY, generation INTEGER NOT NULL, data TEXT NOT NULL)`)
	require.NoError(tb, err)
	for id := range w.clients {
		_, err := conn.Exec(`INSERT INTO runs VALUES ($1, 0, '')`, id)
		require.NoError(tb, err)
	}
	var swap swapper
	if db.File != "" {
		swap = swapInSQLite(tb, conn)
	} else {
		swap = swapInPostgres(tb, db)
	}
	generation := 0
	batch := func() error {
		for end := generation + runsEach*limit.ChainLength; generation < end; generation++ {
			if err := swap(w.clients, generation, strings.Repeat(strconv.Itoa(generation%10), 1536)); err != nil {
				return err
			}
		}
		return nil
	}
	require.NoError(tb, batch())
	var moved int
	require.NoError(tb, conn.QueryRow(`SELECT count(*) FROM runs WHERE generation = $1 AND length(data) = 1536`, generation).Scan(&moved))
	require.Equal(tb, w.clients, moved)
	return func(b *testing.B) { w.timeBatches(b, batch) }
}

func swapInSQLite(tb testing.TB, db *sql.DB) swapper {
	prepared, err := db.Prepare(swapSQL)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, prepared.Close()) })
	return func(rows, generation int, data string) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		swap := tx.Stmt(prepared) //nolint:sqlclosecheck // it ends with the transaction
		for id := range rows {
			if _, err := swap.Exec(data, id, generation); err != nil {
				return errors.Join(err, tx.Rollback())
			}
		}
		return tx.Commit()
	}
}

func swapInPostgres(tb testing.TB, db database) swapper {
	pool := db.pool(tb)
	return func(rows, generation int, data string) error {
		var batch pgx.Batch // one round trip and one transaction
		for id := range rows {
			batch.Queue(swapSQL, data, id, generation)
		}
		return pool.SendBatch(context.Background(), &batch).Close()
	}
}
