package bench

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/postgres"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// database is an SQLite file or a Postgres server that syncs each commit to the disk of [os.TempDir].
type database struct{ File, URL string }

// A newDatabase returns an empty database, which lasts as long as tb.
type newDatabase func(tb testing.TB) database

func newSQLite(tb testing.TB) database { return database{File: filepath.Join(tb.TempDir(), "runs.db")} }

func newPostgres(tb testing.TB) database {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl") // the pattern is well-formed
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		tb.Skip("Postgres is not installed: pg_ctl is neither on the PATH nor in /usr/lib/postgresql")
	}
	data, err := os.MkdirTemp("", "postgres") //nolint:usetesting // another user cannot enter tb.TempDir
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, os.RemoveAll(data)) })
	run := func(command ...string) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = data
		output, err := cmd.CombinedOutput()
		require.NoError(tb, err, "%s", output)
	}
	control := []string{found[len(found)-1], "--pgdata", data}
	if os.Geteuid() == 0 { // which Postgres refuses
		run("chown", "nobody", data)
		control = append([]string{"runuser", "-u", "nobody", "--"}, control...)
	}
	port := freePort(tb)
	run(append(control, "init", "-o", "--auth=trust --username=bench --encoding=UTF8 --no-locale --no-sync")...)
	run(append(control, "start", "--log", filepath.Join(data, "log"), "-o",
		fmt.Sprintf("-h 127.0.0.1 -p %d -c unix_socket_directories= -c fsync=on -c synchronous_commit=on", port))...)
	tb.Cleanup(func() { run(append(control, "stop", "--mode=immediate")...) })
	return database{URL: fmt.Sprintf("postgres://bench@127.0.0.1:%d/postgres?sslmode=disable", port)}
}

func freePort(tb testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	require.NoError(tb, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

// pool has as many connections as dbos opens by default.
func (d database) pool(tb testing.TB) *pgxpool.Pool {
	pool, err := pgxpool.New(context.Background(), d.URL+"&pool_max_conns=20")
	require.NoError(tb, err)
	tb.Cleanup(pool.Close)
	return pool
}

func (d database) sql(tb testing.TB) *sql.DB {
	driver, source := "pgx", d.URL
	if d.File != "" {
		driver, source = "sqlite", "file:"+d.File+"?_txlock=immediate&_pragma=busy_timeout(60000)"+
			"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"
	}
	db, err := sql.Open(driver, source)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, db.Close()) })
	return db
}

// settle is the statement that leaves no bulk write for later.
func (d database) settle() string {
	if d.File != "" {
		return "PRAGMA wal_checkpoint(TRUNCATE)"
	}
	return "CHECKPOINT"
}

func (d database) store(tb testing.TB) store.Store {
	if d.File != "" {
		s, err := sqlite.Open(d.File)
		require.NoError(tb, err)
		tb.Cleanup(func() { require.NoError(tb, s.Close()) })
		return s
	}
	s, err := postgres.Open(tb.Context(), d.pool(tb))
	require.NoError(tb, err)
	tb.Cleanup(s.Close)
	return s
}

func (d database) engine(tb testing.TB, workflows ...workflow.Revision) *engine.Engine {
	e, err := engine.New(d.store(tb), workflows...)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, e.Shutdown(context.Background())) })
	return e
}

// reportFsync reports the median time that the disk takes to sync one rewritten page.
func reportFsync(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "page"))
	require.NoError(b, err)
	page, times := make([]byte, 4096), make([]time.Duration, 101)
	for i := range times {
		_, err := file.WriteAt(page, 0)
		require.NoError(b, err)
		began := time.Now()
		require.NoError(b, file.Sync())
		times[i] = time.Since(began)
	}
	require.NoError(b, file.Close())
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "µs/fsync")
}
