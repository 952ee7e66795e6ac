package sqlite

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// database is one connection that writes and several that read.
type database struct {
	writer, readers chan *connection // the idle ones
}

func newDatabase(source string, readers int) *database {
	db := &database{writer: make(chan *connection, 1), readers: make(chan *connection, readers)}
	for _, idle := range []chan *connection{db.writer, db.readers} {
		for range cap(idle) {
			idle <- &connection{source: source}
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
		return c.transact(func() error { return c.run(sqlstore.Statement{SQL: text}) })
	})
}

// close waits for the connections that are in use. Later calls find them closed.
func (db *database) close() (err error) {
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
