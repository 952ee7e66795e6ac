package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	sdk "go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/value"
)

const temporalClients = 64

// A temporalContender registers the chain on a worker, and returns how to run it there.
type temporalContender func(tb testing.TB, c client.Client, w worker.Worker, queue string, calls counter) durableRun

// onTemporal times the first contender by turns with the second, on one server.
func onTemporal(first, second temporalContender) preparer {
	return func(tb testing.TB) timed {
		c := newTemporal(tb)
		own, other := temporalBatch(tb, c, first), temporalBatch(tb, c, second)
		return func(b *testing.B) {
			require.NoError(b, cmp.Or(own(), other())) // to warm up
			ownTime, otherTime := byTurns(b, own, other, func() {})
			b.ReportMetric(float64(ownTime)/temporalClients, "ns/op")
			b.ReportMetric(temporalClients/ownTime.Seconds(), "runs/s")
			b.ReportMetric(float64(ownTime)/float64(otherTime), "×-the-other-by-turns")
			reportFsync(b)
		}
	}
}

// temporalBatch checks a contender, and returns what makes one run for each client.
func temporalBatch(tb testing.TB, c client.Client, contender temporalContender) func() error {
	var calls atomic.Int64
	queue := rand.Text()
	w := worker.New(c, queue, worker.Options{})
	run := contender(tb, c, w, queue, counter{&calls})
	require.NoError(tb, w.Start())
	tb.Cleanup(w.Stop)
	run.check(tb, &calls)
	return func() error {
		var group errgroup.Group
		for range temporalClients {
			group.Go(func() error {
				_, err := run()
				return err
			})
		}
		return group.Wait()
	}
}

func generatedForTemporal(tb testing.TB, c client.Client, w worker.Worker, queue string, calls counter) durableRun {
	chain := workloads.NewChain(echo[value.Value]{calls})
	require.NoError(tb, temporal.Register(w, chain))
	host, err := temporal.NewHost(c, queue, chain)
	require.NoError(tb, err)
	return runsOf(tb, chain, host)
}

func writtenForTemporal(tb testing.TB, c client.Client, w worker.Worker, queue string, calls counter) durableRun {
	step := echo[limit.Order]{calls}.EchoV1
	chain := func(ctx sdk.Context, o limit.Order) (_ limit.Order, err error) {
		ctx = sdk.WithStartToCloseTimeout(ctx, time.Minute)
		for i := 0; i < limit.ChainLength && err == nil; i++ {
			err = sdk.ExecuteActivity(ctx, step, o).Get(ctx, &o)
		}
		return o, err
	}
	w.RegisterWorkflow(chain)
	w.RegisterActivity(step)
	return func() (any, error) {
		var result limit.Order
		run, err := c.ExecuteWorkflow(tb.Context(), client.StartWorkflowOptions{ID: rand.Text(), TaskQueue: queue}, chain, order)
		if err == nil {
			err = run.Get(tb.Context(), &result)
		}
		return result, err
	}
}

// newTemporal starts a private server on loopback, with each step on disk.
func newTemporal(tb testing.TB) client.Client {
	onPath, _ := exec.LookPath("temporal")
	cli := cmp.Or(os.Getenv("JARENGEN_TEST_TEMPORAL"), onPath)
	if cli == "" {
		tb.Skip("the Temporal CLI is neither on the PATH nor named in JARENGEN_TEST_TEMPORAL")
	}
	tb.Setenv("TEMPORAL_VERSION_CHECK_DISABLED", "1")
	server, err := testsuite.StartDevServer(context.Background(), testsuite.DevServerOptions{
		ExistingPath: cli, DBFilename: filepath.Join(tb.TempDir(), "temporal.db"), Stdout: io.Discard, Stderr: io.Discard,
		ClientOptions: &client.Options{Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))},
		ExtraArgs: []string{
			"--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=FULL",
			"--dynamic-config-value", "history.transferProcessorMaxPollRPS=10000",
			"--dynamic-config-value", "system.enableActivityEagerExecution=true",
		},
	})
	require.NoError(tb, err)
	tb.Cleanup(func() {
		server.Client().Close()
		_ = server.Stop() // it may report the signal that ends it
	})
	return server.Client()
}
