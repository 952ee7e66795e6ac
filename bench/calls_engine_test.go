//go:build unix

package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/inspector"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// site is an engine whose oldest runs are the ones of note. Of the others a tenth wait, and the rest are done.
type site struct {
	sizes
	store  store.Store
	engine *engine.Engine
	rounds *durable.RoundsWorkflow
	each   *durable.EachWorkflow
	asking *durable.AskingWorkflow
	wide   value.Value
}

var (
	narrow       = value.MustParse(`{"id": "order-000001"}`)
	failingInput = value.String("fail")
	unlogged     = engine.Config{Logger: slog.New(slog.DiscardHandler)}
)

func echoOrFail(_ context.Context, input value.Value) (value.Value, error) {
	if value.Equal(input, failingInput) {
		return input, errors.New("it was asked to fail")
	}
	return input, nil
}

// mapInput has items of about 100 bytes.
func mapInput(tb testing.TB, items, concurrency int) value.Value {
	rows := make([]map[string]any, items)
	for i := range rows {
		rows[i] = map[string]any{"id": i, "price": float64(i) / 4, "note": strings.Repeat("x", 64)}
	}
	return dynamic(tb, map[string]any{"items": rows, "concurrency": concurrency})
}

func newSite(tb testing.TB, db database, n sizes) *site {
	ctx, tasks := tb.Context(), taskFunc(echoOrFail)
	s := &site{sizes: n, store: db.store(tb), wide: mapInput(tb, n.items, 0)}
	s.rounds, s.each, s.asking = durable.NewRounds(tasks), durable.NewEach(tasks), durable.NewAsking(tasks)
	s.engine = s.open(tb)
	tb.Cleanup(func() { require.NoError(tb, s.engine.Shutdown(context.Background())) })

	s.start(tb, "original", narrow)
	s.start(tb, "wide", s.wide)
	succeeded(succeeded(s.each.Start(ctx, s.engine, "mapped", s.wide))(tb).Wait(ctx))(tb)
	succeeded(succeeded(s.asking.Start(ctx, s.engine, "asking", s.wide))(tb).Settled(ctx))(tb)
	long := s.start(tb, "long", narrow)
	for range n.events {
		require.NoError(tb, long.SendNext(ctx))
	}
	require.EqualValues(tb, n.events+1, succeeded(long.Settled(ctx))(tb).Visit)

	copyFirstRun(tb, db, n.runs)
	conn := db.sql(tb)
	succeeded(conn.ExecContext(ctx, `UPDATE jarengen_runs SET status = 'done', state = '/states/expired', due = NULL, outcome = 'null'
		WHERE name LIKE '%copy%' AND id % 10 > 0`))(tb)
	succeeded(conn.ExecContext(ctx, db.settle()))(tb)
	return s
}

func (s *site) open(tb testing.TB) *engine.Engine {
	return succeeded(unlogged.New(s.store, s.rounds, s.each, s.asking))(tb)
}

func (s *site) start(tb testing.TB, id string, input value.Value) durable.RoundsRun {
	return succeeded(s.rounds.Start(tb.Context(), s.engine, id, input))(tb)
}

// calls lists first those that only read, since the others change what they would find.
func (s *site) calls() []call {
	long, wide := s.rounds.Handle(s.engine, "long"), s.rounds.Handle(s.engine, "wide")
	return []call{
		ready("engine-start", func(tb testing.TB) { require.NoError(tb, s.open(tb).Shutdown(tb.Context())) }),
		ready("get", func(tb testing.TB) { require.Equal(tb, workflow.Waiting, succeeded(long.Get(tb.Context()))(tb).Status) }),
		ready("get-wide", func(tb testing.TB) {
			require.True(tb, succeeded(s.each.Handle(s.engine, "mapped").Get(tb.Context()))(tb).Ended)
		}),
		ready("wait-wide", func(tb testing.TB) {
			require.Equal(tb, s.items, succeeded(s.each.Handle(s.engine, "mapped").Wait(tb.Context()))(tb).Len())
		}),
		s.list("list", engine.Filter{}, 100),
		s.list("list-last-page", engine.Filter{After: 101}, 100),
		s.list("list-workflow", engine.Filter{Workflow: s.each.Name()}, 1),
		s.list("list-common-workflow", engine.Filter{Workflow: s.rounds.Name()}, 100),
		s.list("list-status", engine.Filter{Status: workflow.Done}, 100),
		s.list("list-workflow-status", engine.Filter{Workflow: s.each.Name(), Status: workflow.Done}, 1),
		s.list("list-revision", engine.Filter{Revision: s.each.Revision()}, 1),
		s.list("list-revision-status", engine.Filter{Revision: s.asking.Revision(), Status: workflow.Waiting}, 1),
		s.list("list-state", engine.Filter{State: "Each"}, 2),
		ready("history-long", func(tb testing.TB) {
			require.Equal(tb, 4*s.events+1, count(tb, s.engine.History(tb.Context(), long.Key())))
		}),
		ready("history-wide", func(tb testing.TB) { require.Equal(tb, 1, count(tb, s.engine.History(tb.Context(), wide.Key()))) }),
		ready("events-long", func(tb testing.TB) {
			require.Equal(tb, s.events, count(tb, s.engine.Events(tb.Context(), long.Key())))
		}),
		s.export("export-long", long.Key()),
		s.export("export-wide", wide.Key()),
		s.page("page-list", "?", "a-copy"),
		s.page("page-list-filtered", "?workflow=each&status=done", "mapped"),
		s.page("page-find", "?find=nothing", "nothing"),
		s.page("page-long", "?workflow=chain&run=long", "accepted"),
		s.page("page-wide", "?workflow=chain&run=wide", "xxxx"),
		s.page("page-map", "?workflow=asking&run=asking", "waits for its callback"),
		s.page("page-mapped", "?workflow=each&run=mapped", "xxxx"),
		s.page("page-value", "?workflow=each&run=mapped&value=result", "xxxx"),

		ready("start", func(tb testing.TB) { s.start(tb, rand.Text(), narrow) }),
		ready("start-wide", func(tb testing.TB) { s.start(tb, rand.Text(), s.wide) }),
		send("send", long),
		send("send-confirm-long", long, workflow.Confirm()),
		send("send-confirm-wide", wide, workflow.Confirm()),
		{"send-answering-wide", func(tb testing.TB) func() {
			at := succeeded(wide.Settled(tb.Context()))(tb)
			return func() { require.NoError(tb, wide.SendNext(tb.Context(), workflow.Answering(at.State, at.Visit))) }
		}},
		{"cancel", func(tb testing.TB) func() {
			run := s.start(tb, rand.Text(), narrow)
			return func() { require.NoError(tb, run.Cancel(tb.Context())) }
		}},
		{"retry", func(tb testing.TB) func() {
			run := s.start(tb, rand.Text(), failingInput)
			require.NoError(tb, run.SendNext(tb.Context()))
			require.Equal(tb, workflow.Failed, succeeded(run.Settled(tb.Context()))(tb).Status)
			return func() { require.NoError(tb, s.engine.Retry(tb.Context(), run.Key())) }
		}},
		{"prune", func(tb testing.TB) func() {
			old := store.Run{Key: workflow.Key{Workflow: s.each.Name(), RunID: "old"}, Revision: s.each.Revision()}
			old.Status, old.Ended = workflow.Done, true
			succeeded(s.store.Create(tb.Context(), old, store.Entry{}))(tb)
			return func() { require.Equal(tb, 1, succeeded(s.engine.Prune(tb.Context(), time.Unix(1, 0)))(tb)) }
		}},
		{"import-wide", func(tb testing.TB) func() {
			snapshot := succeeded(s.engine.Export(tb.Context(), wide.Key()))(tb).With("runId", value.String(rand.Text()))
			return func() { succeeded(s.engine.Import(tb.Context(), s.rounds.Name(), snapshot))(tb) }
		}},
	}
}

func count[T any](tb testing.TB, items iter.Seq2[T, error]) (n int) {
	for _, err := range items {
		if n++; err != nil {
			tb.Fatal(err)
		}
	}
	return n
}

func (s *site) list(name string, filter engine.Filter, found int) call {
	return ready(name, func(tb testing.TB) { require.Len(tb, succeeded(s.engine.List(tb.Context(), filter))(tb).Runs, found) })
}

func (s *site) export(name string, key workflow.Key) call {
	return ready(name, func(tb testing.TB) {
		require.Equal(tb, `"waiting"`, succeeded(s.engine.Export(tb.Context(), key))(tb).Member("status").String())
	})
}

func (s *site) page(name, query, text string) call {
	pages := inspector.New(s.engine)
	return ready(name, func(tb testing.TB) {
		answer := httptest.NewRecorder()
		pages.ServeHTTP(answer, httptest.NewRequestWithContext(tb.Context(), http.MethodGet, "/"+query, nil))
		require.Equal(tb, http.StatusOK, answer.Code)
		require.Contains(tb, answer.Body.String(), text)
	})
}

func send(name string, run durable.RoundsRun, options ...workflow.SendOption) call {
	return call{name, func(tb testing.TB) func() {
		succeeded(run.Settled(tb.Context()))(tb)
		return func() { require.NoError(tb, run.SendNext(tb.Context(), options...)) }
	}}
}
