//go:build unix

package crashtest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const patience = time.Minute

// trial is the runs on one database, and all that their workers have reported.
type trial struct {
	t        *testing.T
	database string
	runs     []workflow.Key
	pending  map[workflow.Key]order // given, and not yet acknowledged

	counts          map[reportType]int
	idempotencyKeys map[place]string
	checkpointed    map[place]bool
}

func newTrial(t *testing.T, database string) *trial {
	return &trial{
		t: t, database: database, pending: map[workflow.Key]order{},
		counts: map[reportType]int{}, idempotencyKeys: map[place]string{}, checkpointed: map[place]bool{},
	}
}

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "runs.db") }

// worker is a process of the trial.
type worker struct {
	*trial
	cmd     *exec.Cmd
	orders  io.Writer
	reports chan report // closed when it has died
	stderr  strings.Builder
}

func (tr *trial) spawn(environment ...string) *worker {
	self, err := os.Executable()
	require.NoError(tr.t, err)
	// The buffer lets it work on while the test is busy.
	w := &worker{trial: tr, cmd: exec.Command(self), reports: make(chan report, 1<<12)}
	w.cmd.Env, w.cmd.Stderr = append(append(os.Environ(), databaseVariable+"="+tr.database), environment...), &w.stderr
	w.orders, err = w.cmd.StdinPipe()
	require.NoError(tr.t, err)
	output, err := w.cmd.StdoutPipe()
	require.NoError(tr.t, err)
	require.NoError(tr.t, w.cmd.Start())
	tr.t.Cleanup(w.kill)
	go func() {
		defer close(w.reports)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			var r report
			if assert.NoError(tr.t, json.Unmarshal(lines.Bytes(), &r)) {
				w.reports <- r
			}
		}
	}()
	return w
}

// kill sends SIGKILL, and takes note of what the worker had yet reported.
func (w *worker) kill() {
	if w.cmd.ProcessState != nil {
		return
	}
	require.NoError(w.t, w.cmd.Process.Kill())
	for r := range w.reports {
		w.note(r)
	}
	require.EqualError(w.t, w.cmd.Wait(), "signal: killed", w.stderr.String())
	require.Empty(w.t, w.stderr.String())
}

func (w *worker) give(o order) {
	w.pending[o.Key] = o
	_ = json.NewEncoder(w.orders).Encode(o) // if it has died, the order stays pending
}

// start orders n more runs, of each kind in turn.
func (w *worker) start(n int) {
	for range n {
		kind := len(w.runs) % len(kinds)
		key := workflow.Key{Workflow: kinds[kind].name, RunID: fmt.Sprint(len(w.runs))}
		w.runs = append(w.runs, key)
		w.give(order{Key: key, Kind: kind})
	}
}

func (w *worker) note(r report) {
	w.counts[r.Type]++
	switch r.Type {
	case ready:
		for _, o := range w.pending {
			w.give(o)
		}
	case acknowledged:
		if w.pending[r.Order.Key] != r.Order {
			break // it was given twice
		}
		if delete(w.pending, r.Order.Key); r.Order.Step < len(kinds[r.Order.Kind].events) {
			r.Order.Step++
			w.give(r.Order)
		}
	case called:
		assert.False(w.t, w.checkpointed[r.Place], "%v runs again after its checkpoint", r.Place)
		if before, again := w.idempotencyKeys[r.Place]; again {
			assert.Equal(w.t, before, r.Detail, "the idempotency key of %v", r.Place)
		}
		w.idempotencyKeys[r.Place] = r.Detail
	case checkpointed:
		w.checkpointed[r.Place] = true
	}
}

// follow takes note of reports until enough holds, or the time is over.
func (w *worker) follow(limit time.Duration, enough func() bool) bool {
	for timeout := time.After(limit); !enough(); {
		select {
		case r, alive := <-w.reports:
			if !alive {
				w.kill()
				w.t.Fatal("the worker has died")
			}
			w.note(r)
		case <-timeout:
			return false
		}
	}
	return true
}

// await follows until n more reports of a type have come.
func (w *worker) await(n int, of reportType) {
	n += w.counts[of]
	require.True(w.t, w.follow(patience, func() bool { return w.counts[of] >= n }), "too few reports of type %d", of)
}

// outcome is what must not depend on any disturbance.
type outcome struct {
	Result string
	Path   []string // the states entered, the timers fired and the events handled
	Events []string
}

// finish lets the worker end every run, and returns their outcomes.
func (w *worker) finish() map[workflow.Key]outcome {
	require.True(w.t, w.follow(patience, func() bool { return len(w.pending) == 0 }), "orders are pending")
	s, closeStore, err := openStore(w.database)
	require.NoError(w.t, err)
	defer func() { assert.NoError(w.t, closeStore()) }()
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	reader, err := engine.Config{Passive: true}.New(s, bindAll(nil)...)
	require.NoError(w.t, err)
	defer func() { assert.NoError(w.t, reader.Shutdown(ctx)) }()

	for {
		live, err := s.LiveRevisions(ctx)
		require.NoError(w.t, err, "runs do not end")
		if len(live) == 0 {
			break
		}
		w.follow(20*time.Millisecond, func() bool { return false })
	}
	w.kill()

	outcomes, stored := map[workflow.Key]outcome{}, map[place]int{}
	for i, key := range w.runs {
		result, err := reader.Wait(ctx, key)
		require.NoError(w.t, err)
		o := outcome{Result: result.String()}
		for entry, err := range reader.History(ctx, key) {
			require.NoError(w.t, err)
			for _, at := range checkpoints(key.RunID, []engine.Entry{entry}) {
				stored[at]++
			}
			if entry.Type != engine.NodeSettled {
				o.Path = append(o.Path, fmt.Sprint(entry.Type, " ", entry.State, " ", entry.Visit, " ", entry.Detail))
			}
		}
		if kinds[i%len(kinds)].forks {
			slices.Sort(o.Path)
		}
		for event, err := range reader.Events(ctx, key) {
			require.NoError(w.t, err)
			o.Events = append(o.Events, fmt.Sprint(event.ID, " ", event.Outcome))
		}
		outcomes[key] = o
	}
	owners := map[string]place{}
	for at, key := range w.idempotencyKeys {
		require.Equal(w.t, 1, stored[at], "results stored for %v", at)
		other, shared := owners[key]
		require.False(w.t, shared, "%v and %v have one idempotency key", at, other)
		owners[key] = at
	}
	return outcomes
}

// verify finishes the runs, and compares them with the same runs when nothing disturbs them.
func (w *worker) verify() {
	got := w.finish()
	calm := newTrial(w.t, newFile(w.t)).spawn()
	calm.await(1, ready)
	for len(calm.runs) < len(w.runs) {
		calm.start(1)
		calm.await(1, acknowledged)
	}
	for key, want := range calm.finish() {
		require.Equal(w.t, want, got[key], "%v", key)
	}
	w.t.Logf("%d runs, %d tasks, %d calls repeated", len(w.runs), len(w.idempotencyKeys), w.repeatedCalls())
}

func (tr *trial) repeatedCalls() int { return tr.counts[called] - len(tr.idempotencyKeys) }
