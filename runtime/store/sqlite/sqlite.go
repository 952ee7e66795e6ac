// Package sqlite keeps runs in one SQLite file, for the engine and for [workflow.WithStore].
// It needs no set-up and no cgo. Several processes on one machine may share the file.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var dialect = sqlstore.Dialect{
	Serial: "INTEGER PRIMARY KEY AUTOINCREMENT", Integer: "INTEGER", Table: "STRICT", WideTable: "STRICT", UpdatedTable: "STRICT",
	Exclusive: "SELECT 1", // every write has the file to itself
}

// A checkpoint stops the writer for two syncs, so it waits for 16 MB of log, not 4.
const pragmas = "?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=wal_autocheckpoint(4000)"

// Store is a [store.Store] and a [workflow.Store].
type Store struct {
	*sqlstore.Store
	group *sqlstore.Group
	db    *database
}

var (
	_ store.Store    = (*Store)(nil)
	_ workflow.Store = (*Store)(nil)
)

// Open opens the database at path, and creates it, readable by its owner only, if there is none.
func Open(path string) (*Store, error) {
	s, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("opening the SQLite store %q: %w", path, err)
	}
	return s, nil
}

func open(path string) (*Store, error) {
	if path == "" {
		return nil, errors.New("its path is empty")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("it is a directory")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Closing a file that exists would drop the locks that this process holds on it.
	switch file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); {
	case err == nil:
		_ = file.Close() // nothing was written
	case !errors.Is(err, fs.ErrExist):
		return nil, err
	}
	db := newDatabase("file:"+url.PathEscape(path)+pragmas, runtime.GOMAXPROCS(0))
	group := sqlstore.NewGroup(db, 1, db.Write)
	s := &Store{sqlstore.New(group, dialect), group, db}
	if err := s.Migrate(context.Background(), db.script); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Watch implements [store.Store]. The engine learns of another process's writes when it polls.
func (*Store) Watch(context.Context, func(int64)) error { return nil }

// Close closes the file. Shut the engine down first.
func (s *Store) Close() error {
	s.group.Close()
	return s.db.close()
}
