// Package sqlstore is the logic that the SQLite and Postgres stores share.
//
// Every operation is a fixed list of statements, each with its own guard, so that a database can
// take many operations in one round trip and one commit.
package sqlstore

import (
	"context"
	"strings"
)

// Database runs statements. Their parameters are $1, $2 and so on.
type Database interface {
	// Read runs statements that change nothing.
	Read(ctx context.Context, statements []Statement) error
	// Write runs statements in one durable transaction.
	Write(ctx context.Context, statements []Statement) error
}

// Statement is SQL with its arguments.
type Statement struct {
	SQL  string
	Args []any
	// Scan reads the statement's rows, if it has any. It may be called again, when a transaction is
	// repeated, and late, when the caller has given up: use what it sets only after success.
	Scan func(Rows) error

	// See [mergeable].
	merged string
	answer *int64
	// A sequel relies on what the first statement of its write has left: no other write may come between.
	sequel bool
}

// Rows is what both drivers' results have in common.
type Rows interface {
	Next() bool
	Scan(destinations ...any) error
}

// Dialect is how a database differs. Its clauses stand in statements as {serial}, {lock} and so on.
type Dialect struct {
	Serial       string // the type of a primary key that counts up
	Integer      string // the type of 64 bits
	Table        string // follows the columns of each table
	WideTable    string // the same, for a table with rows of several kilobytes
	UpdatedTable string // the same, for one whose rows are updated many at a time
	Lock         string // makes a SELECT lock its rows
	SkipLocked   string // the same, passing over rows that are locked
	Exclusive    string // a statement that waits for any other migration
	// Notify, if set, is a statement that tells watchers of the run whose workflow and name are $1 and $2.
	Notify string
	// Merges says that the database has arrays and writes inside WITH, and passes statements through [Merge].
	Merges bool
}

// Store implements all of store.Store but Watch, and workflow.Store.
type Store struct {
	db      Database
	dialect *strings.Replacer
	merges  bool
	// The statements that depend on the dialect.
	claim, renew, post, notify string
}

// New returns a store that can be used once it has been migrated.
func New(db Database, d Dialect) *Store {
	dialect := strings.NewReplacer("{serial}", d.Serial, "{integer}", d.Integer, "{table}", d.Table, "{wide table}", d.WideTable, "{updated table}", d.UpdatedTable,
		"{lock}", d.Lock, "{skip locked}", d.SkipLocked, "{exclusive}", d.Exclusive)
	return &Store{
		db: db, dialect: dialect, merges: d.Merges,
		claim: dialect.Replace(claimSQL), renew: dialect.Replace(renewSQL), post: dialect.Replace(postSQL), notify: d.Notify,
	}
}

func exec(sql string, args ...any) Statement { return Statement{SQL: sql, Args: args} }

// into makes a statement's rows replace the contents of *list.
func into[T any](list *[]T, fields func(*T) []any, statement Statement) Statement {
	statement.Scan = func(rows Rows) error {
		*list = (*list)[:0]
		for rows.Next() {
			var item T
			if err := rows.Scan(fields(&item)...); err != nil {
				return err
			}
			*list = append(*list, item)
		}
		return nil
	}
	return statement
}

// numberOr makes a statement set *number to the one that it gives, or else to none.
func numberOr(number *int64, none int64, statement Statement) Statement {
	statement.Scan = func(rows Rows) error {
		if *number = none; rows.Next() {
			return rows.Scan(number)
		}
		return nil
	}
	return statement
}

func scalar[T any](x *T) []any { return []any{x} }

func readAll[T any](ctx context.Context, db Database, fields func(*T) []any, sql string, args ...any) ([]T, error) {
	var list []T
	if err := db.Read(ctx, []Statement{into(&list, fields, exec(sql, args...))}); err != nil {
		return nil, err
	}
	return list, nil
}
