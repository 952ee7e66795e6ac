//go:build unix

package crashtest

import (
	"flag"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var seed = flag.Uint64("seed", 1, "of the moments at which workers are killed")

func TestKilledWorkersLoseAndRepeatNothing(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { killWorkers(t, newFile(t)) })
	t.Run("postgres", func(t *testing.T) { killWorkers(t, pgtest.URL(t)) })
}

func killWorkers(t *testing.T, database string) {
	kills := 200
	if testing.Short() {
		kills = 25
	}
	tr, random := newTrial(t, database), rand.New(rand.NewPCG(*seed, 0))
	upTo := func(limit time.Duration) time.Duration { return time.Duration(random.Int64N(int64(limit))) }
	for life := range kills {
		w := tr.spawn()
		if life < 5 || random.IntN(10) == 0 {
			time.Sleep(upTo(40 * time.Millisecond)) // while it opens, migrates or recovers the database
		} else {
			// Counting reports finds it at work, however fast the machine is.
			w.await(1, ready)
			w.start(4)
			left := random.IntN(150)
			w.follow(2*lease, func() bool { left--; return left < 0 })
			time.Sleep(upTo(time.Millisecond))
		}
		w.kill()
	}
	assert.Positive(t, tr.repeatedCalls(), "no kill has hit a task")
	w := tr.spawn()
	w.await(1, ready)
	w.verify()
}

func TestWorkGoesOnWhenPostgresIsBack(t *testing.T) {
	cluster := pgtest.New(t)
	w := newTrial(t, cluster.URL(t)).spawn()
	w.await(1, ready)
	for _, stop := range []func(testing.TB){cluster.Crash, cluster.Stop, cluster.Crash} {
		w.start(200)
		w.await(50, checkpointed)
		stop(t)
		w.start(len(kinds))
		w.await(len(kinds), refused)
		cluster.Start(t)
	}
	w.verify()
}

func TestPausedReplicaThatLostItsLeaseWritesNothing(t *testing.T) {
	tr := newTrial(t, pgtest.URL(t))
	paused := tr.spawn(stallVariable + "=1")
	paused.await(1, ready)
	paused.start(1)
	paused.await(1, stalled)
	require.NoError(t, paused.cmd.Process.Signal(syscall.SIGSTOP))

	// The successor stalls at the same commit, so only the owner tells the two apart.
	successor := tr.spawn(stallVariable + "=1")
	successor.await(1, stalled)
	require.NoError(t, successor.cmd.Process.Signal(syscall.SIGSTOP))

	s, closeStore, err := openStore(tr.database)
	require.NoError(t, err)
	defer func() { assert.NoError(t, closeStore()) }()
	stored := func(key workflow.Key) (store.Run, []store.Entry) {
		run, err := s.Get(t.Context(), key)
		require.NoError(t, err)
		entries, err := s.Journal(t.Context(), run.ID, 0, store.Never)
		require.NoError(t, err)
		return run, entries
	}
	// With a lease that lasts, the first replica cannot claim the run again when it wakes.
	run, _ := stored(tr.runs[0])
	require.Eventually(t, func() bool {
		until := time.Now().Add(time.Hour).UnixMilli()
		_, err := s.Renew(t.Context(), []store.Lease{{Run: run.ID, Owner: run.Owner}}, until)
		time.Sleep(lease) // for a renewal that was on its way
		now, _ := s.Get(t.Context(), run.Key)
		return err == nil && now.Due == until
	}, patience, time.Millisecond)
	run, entries := stored(run.Key)

	require.NoError(t, paused.cmd.Process.Signal(syscall.SIGCONT))
	paused.await(1, fenced)
	paused.follow(2*lease, func() bool { return false })
	runAfter, entriesAfter := stored(run.Key)
	assert.Equal(t, run, runAfter)
	assert.Equal(t, entries, entriesAfter)
	assert.Equal(t, 2, tr.counts[called], "each replica has called the first task, and no other")
	paused.kill()

	require.NoError(t, successor.cmd.Process.Signal(syscall.SIGCONT))
	successor.verify()
}
