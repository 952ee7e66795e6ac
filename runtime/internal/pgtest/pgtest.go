// Package pgtest runs private PostgreSQL clusters for tests, on loopback and with durable commits.
//
// JARENGEN_TEST_POSTGRES names the directory of initdb and pg_ctl. Without it a test that asks for
// a cluster is skipped; with it, never.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
)

const variable = "JARENGEN_TEST_POSTGRES"

// Cluster is one server with its files.
type Cluster struct {
	dir, password string
	port          int
	account       account
	databases     atomic.Int64
	release       func() error // ends the guard
}

var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Main is the TestMain of a package that calls [URL]. It removes the cluster that the tests shared.
func Main(m *testing.M) {
	code := m.Run()
	if shared.cluster != nil {
		if err := shared.cluster.remove(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// URL returns the address of a new, empty database in a cluster that the package's tests share.
func URL(tb testing.TB) string {
	tb.Helper()
	skipIfUnset(tb)
	shared.once.Do(func() { shared.cluster, shared.err = create() })
	require.NoError(tb, shared.err)
	return shared.cluster.URL(tb)
}

// Pool returns a pool that is closed when the test ends. Settings such as "&pool_max_conns=1" may follow url.
func Pool(tb testing.TB, url string) *pgxpool.Pool {
	tb.Helper()
	pool, err := pgxpool.New(context.Background(), url)
	require.NoError(tb, err)
	tb.Cleanup(pool.Close)
	return pool
}

// New starts a cluster that is the test's own, to stop and start as it likes.
func New(tb testing.TB) *Cluster {
	tb.Helper()
	skipIfUnset(tb)
	c, err := create()
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, c.remove()) })
	return c
}

// URL returns the address of a new, empty database.
func (c *Cluster) URL(tb testing.TB) string {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), c.url("postgres"))
	require.NoError(tb, err)
	name := fmt.Sprint("test", c.databases.Add(1))
	_, err = conn.Exec(tb.Context(), "CREATE DATABASE "+name)
	require.NoError(tb, errors.Join(err, conn.Close(tb.Context())))
	return c.url(name)
}

// Stop shuts the server down in good order, dropping its connections.
func (c *Cluster) Stop(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, c.control("stop", "--mode=fast"))
}

// Crash ends the server at once, so that it must recover from its log.
func (c *Cluster) Crash(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, c.control("stop", "--mode=immediate"))
}

// Start starts the server again at the same address, and returns when it takes connections.
func (c *Cluster) Start(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, c.start())
}

// Program returns the path of one of Postgres's programs.
func Program(name string) string { return filepath.Join(os.Getenv(variable), name) }

func skipIfUnset(tb testing.TB) {
	tb.Helper()
	if os.Getenv(variable) == "" {
		tb.Skipf("set %s to the directory of initdb to test with Postgres", variable)
	}
}

func create() (*Cluster, error) {
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, password: rand.Text(), release: func() error { return nil }}
	if err := c.initialize(); err != nil {
		return nil, errors.Join(err, c.remove())
	}
	return c, nil
}

func (c *Cluster) initialize() (err error) {
	passwordFile := filepath.Join(c.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(c.password), 0o600); err != nil {
		return err
	}
	if c.account, err = accountOwning(c.dir, passwordFile); err != nil {
		return err
	}
	if err := c.guard(); err != nil {
		return err
	}
	if err := c.run("initdb", "--pgdata=data", "--username=test", "--auth=scram-sha-256", "--pwfile=password",
		"--encoding=UTF8", "--locale=C", "--no-sync"); err != nil {
		return err
	}
	const settings = "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200\n" +
		"fsync = on\nsynchronous_commit = on\nfull_page_writes = on\n"
	if err := os.WriteFile(filepath.Join(c.dir, "data", "postgresql.auto.conf"), []byte(settings), 0o600); err != nil {
		return err
	}
	if c.port, err = freePort(); err != nil {
		return err
	}
	return c.start()
}

// freePort stays below the ports of outgoing connections, one of which could take it during a restart.
func freePort() (port int, err error) {
	for range 20 {
		port = 15000 + mathrand.N(15000)
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, err
}

func (c *Cluster) url(database string) string {
	return fmt.Sprintf("postgres://test:%s@127.0.0.1:%d/%s?sslmode=disable", c.password, c.port, database)
}

func (c *Cluster) start() error {
	if err := c.control("start", "--log=log", fmt.Sprint("--options=-p ", c.port)); err != nil {
		log, _ := os.ReadFile(filepath.Join(c.dir, "log")) // there may be none
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

func (c *Cluster) remove() error {
	_ = c.control("stop", "--mode=immediate") // it fails if the server is stopped
	return errors.Join(c.release(), os.RemoveAll(c.dir))
}

func (c *Cluster) control(args ...string) error {
	return c.run("pg_ctl", append(args, "--pgdata=data", "--wait")...)
}

// run sends the output to a file: a server would inherit a pipe, and hold it open.
func (c *Cluster) run(program string, args ...string) error {
	output, err := os.Create(filepath.Join(c.dir, "output"))
	if err != nil {
		return err
	}
	cmd := c.command(Program(program), args...)
	cmd.Stdout, cmd.Stderr = output, output
	if err := errors.Join(cmd.Run(), output.Close()); err != nil {
		text, _ := os.ReadFile(output.Name()) // it only adds to the error
		return fmt.Errorf("%s: %w\n%s", cmd, err, text)
	}
	return nil
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = c.dir, c.account
	return cmd
}
