package bench

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func BenchmarkWaiting(b *testing.B) { measure(b, waiting(1_000_000)) }

func TestWaiting(t *testing.T) { check(t, waiting(1000)) }

// One operation is one finished run of the chain, of 64 at once, in a store that is full of waiting runs.
func waiting(runs int) []entry {
	return []entry{{"sqlite", "jarengen", crowded(newSQLite, runs)}, {"postgres", "jarengen", crowded(newPostgres, runs)}}
}

const crowdedClients = 64

func crowded(open newDatabase, runs int) preparer {
	return func(tb testing.TB) timed {
		db := open(tb)
		fill(tb, db, runs)
		startUp, resident := freshProcess(tb, db)
		return func(b *testing.B) {
			full, empty := onEngine(b, db, counter{}), onEngine(b, open(b), counter{})
			batch := func(run durableRun) func() error { return func() error { return run.batch(crowdedClients) } }
			inFull, inEmpty := byTurns(b, batch(full), batch(empty), func() {})
			b.ReportMetric(float64(inFull)/(crowdedClients*runsEach), "ns/op")
			b.ReportMetric(100*float64(inEmpty)/float64(inFull), "%-of-empty-throughput")
			b.ReportMetric(startUp.Seconds()*1000, "ms-to-start")
			b.ReportMetric(resident/1e6, "MB-resident")
		}
	}
}

// byTurns returns the mean times of two operations. They alternate, so that a disturbance meets both.
func byTurns(b *testing.B, first, second func() error, beforeTurn func()) (time.Duration, time.Duration) {
	const turns = 4
	var spent [2]time.Duration
	for b.Loop() {
		for turn := range 2 * turns {
			if turn%2 == 0 {
				beforeTurn()
			}
			began := time.Now()
			require.NoError(b, []func() error{first, second}[turn%2]())
			spent[turn%2] += time.Since(began)
		}
	}
	return spent[0] / time.Duration(b.N*turns), spent[1] / time.Duration(b.N*turns)
}

// fill stores one waiting run, copies it under ids that spread among random ones, and wakes a copy.
func fill(tb testing.TB, db database, runs int) {
	ctx, rounds := tb.Context(), durable.NewRounds(echo[value.Value]{})
	host := db.engine(tb, rounds)
	_, err := rounds.Start(ctx, host, "original", value.MustParse(`{"id": "order-000001"}`))
	require.NoError(tb, err)

	copyFirstRun(tb, db, runs-1)
	conn := db.sql(tb)
	_, err = conn.ExecContext(ctx, db.settle())
	require.NoError(tb, err)

	var (
		stored int
		last   string
	)
	require.NoError(tb, conn.QueryRowContext(ctx, `SELECT count(*), min(name) FROM jarengen_runs WHERE status = 'waiting'`).Scan(&stored, &last))
	require.Equal(tb, runs, stored)
	copied := rounds.Handle(host, last)
	require.NoError(tb, copied.SendNext(ctx, workflow.Confirm()))
	info, err := copied.Settled(ctx)
	require.NoError(tb, err)
	require.Equal(tb, []any{workflow.Waiting, int64(2)}, []any{info.Status, info.Visit})
	require.NoError(tb, host.Shutdown(context.Background()))
}

// copyFirstRun copies a run that has been written once.
func copyFirstRun(tb testing.TB, db database, copies int) {
	const (
		kept = `workflow, incarnation, revision, input_hash, owner, created, received,
			generation, base, handled, state, visit, deadline, updated, status, outcome`
		letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567" // of rand.Text
	)
	var name string
	for shift := 15; shift >= 0; shift -= 5 {
		name += fmt.Sprintf(`substr('%s', 1 + (n >> %d) %% 32, 1) || `, letters, shift)
	}
	conn := db.sql(tb)
	for _, statement := range []string{
		fmt.Sprintf(`WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < %d)
			INSERT INTO jarengen_runs (name, due, %s)
			SELECT %s '-a-copy-of-the-original', due + n, %[2]s FROM (SELECT * FROM jarengen_runs ORDER BY id LIMIT 1) AS original, copies`, copies, kept, name),
		`INSERT INTO jarengen_journal SELECT id, first.generation, history, edits
			FROM (SELECT * FROM jarengen_journal ORDER BY run LIMIT 1) AS first, jarengen_runs WHERE name LIKE '%-a-copy-%'`,
	} {
		_, err := conn.ExecContext(tb.Context(), statement)
		require.NoError(tb, err)
	}
}

const childDatabase = "JARENGEN_BENCH_DATABASE"

// freshProcess returns how long a new process takes to finish its first run, and its peak resident
// bytes after a batch more. That process is this program, with all the peers that it links.
func freshProcess(tb testing.TB, db database) (startUp time.Duration, resident float64) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		tb.Skip("the resident set is read from /proc")
	}
	child := exec.Command(os.Args[0], "-test.run=^TestFreshProcess$")
	child.Env, child.Stderr = append(os.Environ(), childDatabase+"="+marshal(tb, db)), os.Stderr
	output, err := child.StdoutPipe()
	require.NoError(tb, err)
	began := time.Now()
	require.NoError(tb, child.Start())
	var said strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); said.WriteString(lines.Text() + "\n") {
		if lines.Text() == "started" {
			startUp = time.Since(began)
		}
		var kibibytes float64
		if _, err := fmt.Sscanf(lines.Text(), "VmHWM: %f kB", &kibibytes); err == nil {
			resident = 1024 * kibibytes
		}
	}
	require.NoError(tb, child.Wait(), said.String())
	require.True(tb, startUp > 0 && resident > 0, said.String())
	return startUp, resident
}

func TestFreshProcess(t *testing.T) {
	var db database
	if json.Unmarshal([]byte(os.Getenv(childDatabase)), &db) != nil {
		t.Skip("freshProcess runs it")
	}
	run := onEngine(t, db, counter{})
	_, err := run()
	require.NoError(t, err)
	fmt.Println("started")
	require.NoError(t, run.batch(crowdedClients))
	status, err := os.ReadFile("/proc/self/status")
	require.NoError(t, err)
	fmt.Print(string(status))
}
