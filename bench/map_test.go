package bench

import (
	"context"
	"crypto/rand"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func BenchmarkMap(b *testing.B) { measure(b, durableMaps) }

func TestMap(t *testing.T) { check(t, durableMaps) }

// One operation is one durable run of a Map. It is compared with runs over a tenth of the items.
var durableMaps = []entry{
	{"sqlite-100k", "jarengen", mapWorkload{newSQLite, 100_000, 0}.on(echoingMap)},
	{"postgres-100k", "jarengen", mapWorkload{newPostgres, 100_000, 0}.on(echoingMap)},
	{"sqlite-serial-10k", "jarengen", mapWorkload{newSQLite, 10_000, 1}.on(echoingMap)},
	{"sqlite-tokens-2k", "jarengen", mapWorkload{newSQLite, 2000, 0}.on(askingMap)},
}

type mapWorkload struct {
	database           newDatabase
	items, concurrency int
}

// A mapRun returns the result of one run. Its tasks note the number of goroutines.
type mapRun func(input value.Value) (value.Value, error)

func (w mapWorkload) on(build func(testing.TB, database, *census) mapRun) preparer {
	return func(tb testing.TB) timed {
		var goroutines census
		run := build(tb, w.database(tb), &goroutines)
		over := func(n int) time.Duration {
			numbers := make([]int, n)
			for i := range numbers {
				numbers[i] = i
			}
			input := dynamic(tb, map[string]any{"items": numbers, "concurrency": w.concurrency})
			runtime.GC()
			began := time.Now()
			result, err := run(input)
			took := time.Since(began)
			require.NoError(tb, err)
			require.Equal(tb, marshal(tb, numbers), result.String())
			return took
		}
		over(w.items / 100)
		return func(b *testing.B) {
			const smallRuns = 5
			var large, small time.Duration
			for b.Loop() {
				for range smallRuns {
					small += over(w.items/10) / smallRuns
				}
				large += over(w.items)
			}
			b.ReportMetric(float64(large)/float64(b.N), "ns/op")
			b.ReportMetric(float64(large)/float64(small), "×-a-tenth")
			b.ReportMetric(float64(goroutines.most.Load()), "goroutines")
		}
	}
}

// census keeps the highest number of goroutines that it has seen.
type census struct{ most atomic.Int64 }

func (c *census) take() {
	for n, most := int64(runtime.NumGoroutine()), c.most.Load(); n > most && !c.most.CompareAndSwap(most, n); {
		most = c.most.Load()
	}
}

type taskFunc func(context.Context, value.Value) (value.Value, error)

func (f taskFunc) EchoV1(ctx context.Context, input value.Value) (value.Value, error) {
	return f(ctx, input)
}

func echoingMap(tb testing.TB, db database, goroutines *census) mapRun {
	each := durable.NewEach(taskFunc(func(_ context.Context, item value.Value) (value.Value, error) {
		goroutines.take()
		return item, nil
	}))
	host := db.engine(tb, each)
	return func(input value.Value) (value.Value, error) {
		run, err := each.Start(tb.Context(), host, rand.Text(), input)
		if err != nil {
			return input, err
		}
		return run.Wait(tb.Context())
	}
}

// askingMap answers the iterations' tokens one by one, so that the run comes to rest after each.
func askingMap(tb testing.TB, db database, goroutines *census) mapRun {
	type question struct {
		token asl.Token
		item  value.Value
	}
	ctx, questions := tb.Context(), make(chan question)
	asking := durable.NewAsking(taskFunc(func(ctx context.Context, item value.Value) (value.Value, error) {
		goroutines.take()
		questions <- question{asl.TokenOf(ctx), item}
		return item, nil
	}))
	host := db.engine(tb, asking)
	return func(input value.Value) (value.Value, error) {
		run, err := asking.Start(ctx, host, rand.Text(), input)
		require.NoError(tb, err)
		asked := make([]question, input.Member("items").Len())
		for i := range asked {
			asked[i] = <-questions
		}
		for _, q := range asked {
			info, err := run.Settled(ctx)
			require.NoError(tb, err)
			require.Equal(tb, workflow.Waiting, info.Status)
			require.NoError(tb, q.token.SendSuccess(ctx, host, q.item))
		}
		return run.Wait(ctx)
	}
}
