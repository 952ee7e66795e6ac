package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"

	"modernc.org/sqlite"

	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
)

// connection keeps its statements prepared, and calls the driver itself: database/sql would add a quarter
// to each. They run to their end: with a context that can be canceled, the driver would start a goroutine for each.
type connection struct {
	source   string
	conn     driver.Conn
	closed   bool
	prepared map[string]prepared
	args     []driver.NamedValue
	rows     rows
}

type prepared interface {
	io.Closer
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (c *connection) open() (err error) {
	if c.closed {
		return sqlstore.ErrClosed
	}
	if c.conn == nil {
		c.prepared = map[string]prepared{}
		c.conn, err = new(sqlite.Driver).Open(c.source)
	}
	return err
}

func (c *connection) close() (err error) {
	if c.closed = true; c.conn != nil {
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
	for i := range statements {
		if err := c.execute(&statements[i]); err != nil {
			return err
		}
	}
	return nil
}

// orFail spares SQLite a copy of each page that a statement changes, with which it could undo that
// statement alone. Here any failure rolls back the whole transaction.
var orFail = strings.NewReplacer("INSERT INTO ", "INSERT OR FAIL INTO ", "UPDATE jarengen_", "UPDATE OR FAIL jarengen_")

func (c *connection) prepare(text string) (prepared, error) {
	if c.prepared[text] == nil {
		statement, err := c.conn.Prepare(orFail.Replace(text))
		if err != nil {
			return nil, err
		}
		c.prepared[text] = statement.(prepared)
	}
	return c.prepared[text], nil
}

func (c *connection) execute(statement *sqlstore.Statement) error {
	prepared, err := c.prepare(statement.SQL)
	if err != nil {
		return err
	}
	c.args = c.args[:0]
	for i, arg := range statement.Args {
		if n, ok := arg.(int); ok {
			arg = int64(n)
		}
		c.args = append(c.args, driver.NamedValue{Ordinal: i + 1, Value: arg})
	}
	defer clear(c.args)
	if statement.Scan == nil {
		_, err := prepared.ExecContext(context.Background(), c.args)
		return err
	}
	source, err := prepared.QueryContext(context.Background(), c.args)
	if err != nil {
		return err
	}
	c.rows = rows{source: source, values: make([]driver.Value, len(source.Columns()))}
	return errors.Join(statement.Scan(&c.rows), c.rows.err, source.Close())
}

// rows implements [sqlstore.Rows].
type rows struct {
	source driver.Rows
	values []driver.Value
	err    error
}

func (r *rows) Next() bool {
	err := r.source.Next(r.values)
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return err == nil
}

func (r *rows) Scan(destinations ...any) error {
	for i, destination := range destinations {
		number, ok := r.values[i].(int64)
		switch destination := destination.(type) {
		case *int64:
			*destination = number
		case *bool:
			*destination = number != 0
		case *string:
			*destination, ok = r.values[i].(string)
		default:
			ok = false
		}
		if !ok {
			return fmt.Errorf("column %s: a %T cannot be read into a %T", r.source.Columns()[i], r.values[i], destination)
		}
	}
	return nil
}
