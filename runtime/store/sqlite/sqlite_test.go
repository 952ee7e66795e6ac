package sqlite

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/internal/sqlstore"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var (
	key    = workflow.Key{Workflow: "w", RunID: "a"}
	first  = value.MustParse(`{"generation":1}`)
	accept = value.MustParse(`{"accept":true}`)
)

func mustOpen(t *testing.T, path string) *Store {
	s, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

// pragma runs one on the connection that writes.
func pragma(t *testing.T, s *Store, text string) (answer string) {
	require.NoError(t, use(t.Context(), s.db.writer, func(c *connection) error {
		return c.run(sqlstore.Statement{SQL: "PRAGMA " + text, Scan: func(rows sqlstore.Rows) error {
			rows.Next()
			answer = fmt.Sprint(c.rows.values[0])
			return nil
		}})
	}))
	return answer
}

func TestFileIsDurableAndPrivate(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, filepath.Join(dir, "runs.db"))
	assert.Equal(t, "wal", pragma(t, s, "journal_mode"))
	assert.Equal(t, "2", pragma(t, s, "synchronous"), "2 is FULL")
	if runtime.GOOS == "windows" {
		return
	}
	for _, name := range []string{"runs.db", "runs.db-wal", "runs.db-shm"} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode(), name)
	}
}

func TestPathIsOnlyAPath(t *testing.T) {
	names := []string{"with space.db", "100%25.db", "a#b", "a&b=c+d;e", "it's", "é😀", "-x"}
	if runtime.GOOS != "windows" {
		names = append(names, "a?mode=memory", ":memory:", "file:a.db", `back\slash`)
	}
	for _, name := range names {
		t.Chdir(t.TempDir())
		s := mustOpen(t, name)
		_, err := s.Save(t.Context(), key, first, 0)
		require.NoError(t, err, name)
		require.NoError(t, s.Close())

		files, err := os.ReadDir(".")
		require.NoError(t, err)
		require.Len(t, files, 1, name)
		assert.Equal(t, name, files[0].Name())
		loaded, err := mustOpen(t, name).Load(t.Context(), key)
		require.NoError(t, err)
		assert.Equal(t, first.String(), loaded.String(), name)
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	letter, text := filepath.Join(dir, "letter.txt"), strings.Repeat("Not a database. ", 100)
	require.NoError(t, os.WriteFile(letter, []byte(text), 0o600))
	for path, want := range map[string]string{letter: "not a database", dir: "is a directory", "": "is empty"} {
		_, err := Open(path)
		require.ErrorContains(t, err, fmt.Sprintf("%q", path))
		require.ErrorContains(t, err, want)
	}
	_, err := Open(filepath.Join(dir, "missing", "runs.db"))
	require.ErrorIs(t, err, os.ErrNotExist)

	kept, err := os.ReadFile(letter)
	require.NoError(t, err)
	assert.Equal(t, text, string(kept))
}

func TestClosedStoreFails(t *testing.T) {
	s := mustOpen(t, filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, s.Close())
	_, err := s.Load(t.Context(), key)
	require.ErrorContains(t, err, "closed")
	_, err = s.Save(t.Context(), key, first, 0)
	require.ErrorContains(t, err, "closed")
}

func TestWriteWaitsForANeighbourAsLongAsItsContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	s, neighbour := mustOpen(t, path), mustOpen(t, path)
	require.NoError(t, use(t.Context(), neighbour.db.writer, func(c *connection) error {
		return c.transact(func() error {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			defer cancel()
			require.ErrorIs(t, s.Delete(ctx, key), context.DeadlineExceeded)
			_, err := s.Load(t.Context(), key)
			return err
		})
	}))
	assert.NoError(t, s.Delete(t.Context(), key))
}

func TestProcessesShareAFile(t *testing.T) {
	const variable, processes, writers, each = "JARENGEN_TEST_SHARED_FILE", 3, 4, 25
	var group errgroup.Group
	if path := os.Getenv(variable); path != "" {
		// Opening and closing take locks of their own, so each writer does it again and again.
		for writer := range writers {
			group.Go(func() error {
				for i := range each {
					if err := addRun(t.Context(), path, fmt.Sprint(os.Getpid(), writer, i)); err != nil {
						return err
					}
				}
				return nil
			})
		}
		require.NoError(t, group.Wait())
		return
	}
	path := filepath.Join(t.TempDir(), "runs.db")
	self, err := os.Executable()
	require.NoError(t, err)
	for range processes {
		group.Go(func() error {
			cmd := exec.CommandContext(t.Context(), self, "-test.run=^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), variable+"="+path)
			if output, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("%w\n%s", err, output)
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	s := mustOpen(t, path)
	runs, err := s.List(t.Context(), store.Filter{Limit: 1000})
	require.NoError(t, err)
	assert.Len(t, runs, processes*writers*each)
	assert.Equal(t, "ok", pragma(t, s, "integrity_check"))
}

func addRun(ctx context.Context, path, id string) error {
	s, err := Open(path)
	if err != nil {
		return err
	}
	run, err := s.Create(ctx, store.Run{Key: workflow.Key{RunID: id}}, store.Entry{})
	if err == nil {
		_, err = s.Get(ctx, run.Key)
	}
	return errors.Join(err, s.Close())
}

// logWriter passes on what is logged, if somebody waits for it.
type logWriter chan string

func (w logWriter) Write(line []byte) (int, error) {
	select {
	case w <- string(line):
	default:
	}
	return len(line), nil
}

func TestFullDiskLosesNothing(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	s := mustOpen(t, filepath.Join(t.TempDir(), "runs.db"))
	long, full, log := value.String(strings.Repeat("x", 100_000)), make(chan struct{}), make(logWriter, 1)
	tasks := fixture.Tasks{Draft: func(context.Context, value.Value) (value.Value, error) {
		<-full
		return long, nil
	}}
	review := fixture.NewReview(&tasks)
	e, err := engine.Config{Logger: slog.New(slog.NewTextHandler(log, nil))}.New(s, review)
	require.NoError(t, err)
	defer func() { assert.NoError(t, e.Shutdown(ctx)) }()
	run, err := review.Start(ctx, e, "acknowledged", value.Null())
	require.NoError(t, err)
	require.NoError(t, run.SendApprove(ctx, accept))

	pragma(t, s, "max_page_count = "+pragma(t, s, "page_count"))
	close(full)
	select {
	case line := <-log:
		assert.Contains(t, line, "JF2009")
	case <-ctx.Done():
		t.Error("the failure was not logged")
	}
	refused, err := review.Start(ctx, e, "refused", long)
	require.ErrorIs(t, err, fault.StoreFailed)
	require.ErrorContains(t, err, "disk is full")
	require.ErrorIs(t, run.SendApprove(ctx, accept.With("note", long)), fault.StoreFailed)
	_, err = fixture.NewReview(&tasks, workflow.WithStore(s)).Run(ctx, "plain", long)
	require.ErrorIs(t, err, fault.StoreFailed)

	pragma(t, s, "max_page_count = 1000000")
	result, err := run.Wait(ctx)
	require.NoError(t, err)
	assert.True(t, value.Equal(long, result.Member("text")))
	assert.Equal(t, 1, tasks.Calls("draft"))
	_, err = refused.Get(ctx)
	require.ErrorIs(t, err, workflow.ErrUnknownRun)
	assert.Equal(t, "ok", pragma(t, s, "integrity_check"))
}
