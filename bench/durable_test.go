package bench

import (
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads"
	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func BenchmarkDurable(b *testing.B) { measure(b, durables) }

func TestDurable(t *testing.T) { check(t, durables) }

// One operation is one finished run of the chain, under a random id.
var durables = func() (group []entry) {
	for _, w := range []durableWorkload{
		{"sqlite-1", newSQLite, 1}, {"sqlite-64", newSQLite, 64}, {"postgres-1", newPostgres, 1}, {"postgres-64", newPostgres, 64},
	} {
		group = append(group, entry{w.name, "jarengen", w.on(onEngine)}, entry{w.name, "dbos", w.on(onDBOS)}, entry{w.name, "limit", w.bareWrites})
		if name := w.name + "-reversing"; w.clients > 1 {
			group = append(group, entry{name, "jarengen", w.on(reversingOnEngine)}, entry{name, "dbos", w.on(reversingOnDBOS)})
		}
	}
	return append(group,
		entry{"temporal-64", "jarengen", onTemporal(generatedForTemporal, writtenForTemporal)},
		entry{"temporal-64", "limit", onTemporal(writtenForTemporal, generatedForTemporal)})
}()

type durableWorkload struct {
	name     string
	database newDatabase
	clients  int
}

// runsEach is the number of runs that each client makes in a batch, one after another.
const runsEach = 8

// A durableRun starts a run and waits for its result.
type durableRun func() (any, error)

func (run durableRun) check(tb testing.TB, calls *atomic.Int64) {
	result, err := run()
	require.NoError(tb, err)
	require.JSONEq(tb, marshal(tb, order), marshal(tb, result))
	require.EqualValues(tb, limit.ChainLength, calls.Swap(0))
}

func (run durableRun) batch(clients int) error {
	var group errgroup.Group
	for range clients {
		group.Go(func() error {
			for range runsEach {
				if _, err := run(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (w durableWorkload) on(build func(testing.TB, database, counter) durableRun) preparer {
	return func(tb testing.TB) timed {
		var calls atomic.Int64
		run := build(tb, w.database(tb), counter{&calls})
		run.check(tb, &calls)
		return func(b *testing.B) {
			runs := w.timeBatches(b, func() error { return run.batch(w.clients) })
			require.EqualValues(b, runs*limit.ChainLength, calls.Load())
		}
	}
}

// timeBatches times whole batches, so that no run is under way when the clock stops. It returns how many runs it made.
func (w durableWorkload) timeBatches(b *testing.B, batch func() error) (runs int) {
	const warmUp = 128 // runs; a log that is still growing takes longer to sync
	for ; runs < warmUp; runs += w.clients * runsEach {
		require.NoError(b, batch())
	}
	for b.Loop() {
		require.NoError(b, batch())
	}
	measured := b.N * w.clients * runsEach
	b.ReportMetric(float64(b.Elapsed())/float64(measured), "ns/op")
	b.ReportMetric(float64(measured)/b.Elapsed().Seconds(), "runs/s")
	reportFsync(b)
	return runs + measured
}

// onEngine also serves the earlier revision whose runs [fill] stores.
func onEngine(tb testing.TB, db database, c counter) durableRun {
	chain := workloads.NewChain(echo[value.Value]{c})
	return runsOf(tb, chain, db.engine(tb, chain, workflow.Previous(durable.NewRounds(echo[value.Value]{}))))
}

// reverser turns the order's items around, so that no result can be stored as a copy of its input.
type reverser struct{ counter }

func (r reverser) EchoV1(_ context.Context, order value.Value) (value.Value, error) {
	r.count()
	items := order.Member("items").AppendChildren(nil)
	slices.Reverse(items)
	return order.With("items", value.Array(items...)), nil
}

func reversingOnEngine(tb testing.TB, db database, c counter) durableRun {
	chain := workloads.NewChain(reverser{c})
	return runsOf(tb, chain, db.engine(tb, chain))
}

func reversingOnDBOS(tb testing.TB, db database, c counter) durableRun {
	return stepsOnDBOS(tb, db, func(_ context.Context, o limit.Order) (limit.Order, error) {
		c.count()
		o.Items = slices.Clone(o.Items)
		slices.Reverse(o.Items)
		return o, nil
	})
}

func runsOf(tb testing.TB, chain *workloads.ChainWorkflow, host workflow.Host) durableRun {
	input, ctx := dynamic(tb, order), tb.Context()
	return func() (any, error) {
		run, err := chain.Start(ctx, host, rand.Text(), input)
		if err != nil {
			return nil, err
		}
		return run.Wait(ctx)
	}
}

func onDBOS(tb testing.TB, db database, c counter) durableRun {
	return stepsOnDBOS(tb, db, echo[limit.Order]{c}.EchoV1)
}

func stepsOnDBOS(tb testing.TB, db database, task func(context.Context, limit.Order) (limit.Order, error)) durableRun {
	tb.Setenv("DBOS__CLOUD", "false") // without this or a key, it talks to nothing but its database
	config := dbos.Config{AppName: "bench", ApplicationVersion: "1", DatabaseURL: db.URL, Logger: slog.New(slog.DiscardHandler)}
	if db.File != "" {
		config.SQLiteSystemDB = db.sql(tb)
		config.SQLiteSystemDB.SetMaxOpenConns(8) // its own defaults, but for synchronous=FULL
		config.SQLiteSystemDB.SetMaxIdleConns(8)
	}
	ctx, err := dbos.NewContext(context.Background(), config)
	require.NoError(tb, err)
	chain := func(ctx dbos.Context, o limit.Order) (_ limit.Order, err error) {
		for step := 0; step < limit.ChainLength && err == nil; step++ {
			o, err = dbos.RunAsStep(ctx, func(ctx context.Context) (limit.Order, error) { return task(ctx, o) })
		}
		return o, err
	}
	dbos.RegisterWorkflow(ctx, chain)
	require.NoError(tb, dbos.Launch(ctx))
	tb.Cleanup(func() { require.NoError(tb, dbos.Shutdown(ctx, 10*time.Second)) })
	return func() (any, error) {
		run, err := dbos.RunWorkflow(ctx, chain, order, dbos.WithWorkflowID(rand.Text()))
		if err != nil {
			return nil, err
		}
		return run.GetResult()
	}
}
