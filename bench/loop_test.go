package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func BenchmarkLoop(b *testing.B) { measure(b, loops) }

func TestLoop(t *testing.T) { check(t, loops) }

// One operation is one step of a run that has taken 10,000. It is compared with the steps from 10 on.
var loops = []entry{
	{"sqlite-tasks", "jarengen", aged(newSQLite, taskLoop)},
	{"sqlite-events", "jarengen", aged(newSQLite, eventLoop)},
	{"postgres-tasks", "jarengen", aged(newPostgres, taskLoop)},
	{"postgres-events", "jarengen", aged(newPostgres, eventLoop)},
}

// loopingRun goes round when it is told to.
type loopingRun struct {
	workflow.Handle[value.Value]
	step func() error
}

func (r loopingRun) steps(n int) (err error) {
	for ; n > 0 && err == nil; n-- {
		err = r.step()
	}
	return err
}

func aged(open newDatabase, build func(testing.TB, database) (start func() loopingRun)) preparer {
	return func(tb testing.TB) timed {
		const young, old, span = 10, 10_000, 50
		start := build(tb, open(tb))
		after := func(steps int) loopingRun {
			run := start()
			require.NoError(tb, run.steps(steps))
			info, err := run.Get(tb.Context())
			require.NoError(tb, err)
			require.EqualValues(tb, steps+1, info.Visit)
			return run
		}
		after(young)
		return func(b *testing.B) {
			veteran := after(old)
			var recruit loopingRun
			late, early := byTurns(b,
				func() error { return veteran.steps(span) },
				func() error { return recruit.steps(span) },
				func() { recruit = after(young) })
			b.ReportMetric(float64(late)/span, "ns/op")
			b.ReportMetric(float64(late)/float64(early), fmt.Sprintf("×-step-%d", young))
		}
	}
}

// gate is a task that returns its input when it is let through. The input of a run names its channel.
type gate struct {
	passes sync.Map
	closed context.Context
}

func (g *gate) EchoV1(_ context.Context, input value.Value) (value.Value, error) {
	pass, _ := g.passes.Load(input.Member("id").String())
	for range 2 { // once to show that it has been called, and once to go on
		select {
		case <-pass.(chan struct{}):
		case <-g.closed.Done():
		}
	}
	return input, nil
}

func taskLoop(tb testing.TB, db database) func() loopingRun {
	tasks := &gate{closed: tb.Context()}
	spin := durable.NewSpin(tasks)
	host := db.engine(tb, spin)
	return func() loopingRun {
		id, pass := rand.Text(), make(chan struct{})
		tasks.passes.Store(value.String(id).String(), pass)
		run, err := spin.Start(tb.Context(), host, id, dynamic(tb, order).With("id", value.String(id)))
		require.NoError(tb, err)
		pass <- struct{}{}
		return loopingRun{run.Handle, func() error {
			pass <- struct{}{}
			pass <- struct{}{}
			return nil
		}}
	}
}

// eventLoop's step is an event, the run's loading, a task and the next wait.
func eventLoop(tb testing.TB, db database) func() loopingRun {
	ctx, rounds := tb.Context(), durable.NewRounds(echo[value.Value]{})
	host := db.engine(tb, rounds)
	return func() loopingRun {
		run, err := rounds.Start(ctx, host, rand.Text(), dynamic(tb, order))
		require.NoError(tb, err)
		return loopingRun{run.Handle, func() error {
			if err := run.SendNext(ctx); err != nil {
				return err
			}
			_, err := run.Settled(ctx)
			return err
		}}
	}
}
