package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// database is one connection that writes and several that read.
type database struct {
	pool            *sql.DB
	writer, readers chan *connection // the idle ones
}

func newDatabase(pool *sql.DB, readers int) *database {
	db := &database{pool: pool, writer: make(chan *connection, 1), readers: make(chan *connection, readers)}
	for _, idle := range []chan *connection{db.writer, db.readers} {
		for range cap(idle) {
			idle <- &connection{pool: pool}
		}
	}
	return db
}

func (db *database) Read(ctx context.Context, statements []sqlstore.Statement) error {
	return use(ctx, db.readers, func(c *connection) error { return c.run(statements...) })
}

func (db *database) Write(ctx context.Context, statements []sqlstore.Statement) error {
	return use(ctx, db.writer, func(c *connection) error {
		return c.transact(func() error { return c.run(statements...) })
	})
}

func (db *database) script(ctx context.Context, text string) error {
	return use(ctx, db.writer, func(c *connection) error {
		return c.transact(func() error {
			_, err := c.conn.ExecContext(ctx, text)
			return err
		})
	})
}

// close waits for the connections that are in use. Later calls find the pool closed.
func (db *database) close() error {
	err := db.pool.Close()
	for _, idle := range []chan *connection{db.writer, db.readers} {
		for range cap(idle) {
			c := <-idle
			err = errors.Join(err, c.close())
			defer func() { idle <- c }()
		}
	}
	return err
}

// use lends a connection to work, again and again while another process has the file.
// SQLite's own handler backs off so far that a busy neighbour can starve it, and ignores ctx.
func use(ctx context.Context, idle chan *connection, work func(*connection) error) error {
	select {
	case c := <-idle:
		defer func() { idle <- c }()
		for ctx.Err() == nil {
			err := c.open()
			if err == nil {
				err = work(c)
			}
			if failure, ok := errors.AsType[*sqlite.Error](err); !ok || failure.Code()&0xff != sqlitelib.SQLITE_BUSY {
				return err
			}
			time.Sleep(100*time.Microsecond + rand.N(time.Millisecond))
		}
	case <-ctx.Done():
	}
	return ctx.Err()
}

// connection keeps its statements prepared. They run to their end: with a context that can be
// canceled, the driver would start a goroutine for each.
type connection struct {
	pool     *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
}

func (c *connection) open() (err error) {
	if c.conn == nil {
		c.prepared = map[string]*sql.Stmt{}
		c.conn, err = c.pool.Conn(context.Background())
	}
	return err
}

func (c *connection) close() (err error) {
	if c.conn != nil {
		for _, statement := range c.prepared {
			err = errors.Join(err, statement.Close())
		}
		err, c.conn = errors.Join(err, c.conn.Close()), nil
	}
	return err
}

func (c *connection) transact(work func() error) error {
	if err := c.run(sqlstore.Statement{SQL: "BEGIN IMMEDIATE"}); err != nil {
		return err
	}
	err := work()
	if err == nil {
		err = c.run(sqlstore.Statement{SQL: "COMMIT"})
	}
	if err != nil {
		_ = c.run(sqlstore.Statement{SQL: "ROLLBACK"}) // it fails if SQLite has rolled back already
	}
	return err
}

func (c *connection) run(statements ...sqlstore.Statement) error {
	for _, statement := range statements {
		prepared, err := c.prepare(statement.SQL)
		if err == nil {
			err = execute(prepared, statement)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// orFail spares SQLite a copy of each page that a statement changes, with which it could undo that
// statement alone. Here any failure rolls back the whole transaction.
var orFail = strings.NewReplacer("INSERT INTO ", "INSERT OR FAIL INTO ", "UPDATE jarengen_", "UPDATE OR FAIL jarengen_")

func (c *connection) prepare(text string) (*sql.Stmt, error) {
	if prepared, ok := c.prepared[text]; ok {
		return prepared, nil
	}
	prepared, err := c.conn.PrepareContext(context.Background(), orFail.Replace(text))
	if err == nil {
		c.prepared[text] = prepared
	}
	return prepared, err
}

func execute(prepared *sql.Stmt, statement sqlstore.Statement) error {
	if statement.Scan == nil {
		_, err := prepared.Exec(statement.Args...)
		return err
	}
	rows, err := prepared.Query(statement.Args...)
	if err != nil {
		return err
	}
	return errors.Join(statement.Scan(rows), rows.Err(), rows.Close())
}
