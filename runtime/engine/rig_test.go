package engine_test

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const (
	day  = 24 * time.Hour
	tick = time.Millisecond // a timer fires this long after its deadline
)

var (
	errBroken = errors.New("broken")
	text      = value.String("text")
	null      = value.Null()
	accept    = value.MustParse(`{"accept": true}`)
	later     = value.MustParse(`{"later": true}`)
)

// rig is an SQLite file on a fake clock. Its engines hardly poll, so a lost wake-up shows.
type rig struct {
	*testing.T
	ctx    context.Context
	path   string
	file   *sqlite.Store
	store  *spy // of the engines that are started next
	config engine.Config
	log    list[string]
	began  time.Time
}

func bubble(t *testing.T, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*day)
		t.Cleanup(cancel)
		r := &rig{T: t, ctx: ctx, path: filepath.Join(t.TempDir(), "runs.db"), began: time.Now()}
		var err error
		r.file, err = sqlite.Open(r.path)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, r.file.Close()) })
		r.store = &spy{Store: r.file}
		r.config = engine.Config{Poll: day, Logger: slog.New(slog.NewTextHandler(r, nil))}
		test(r)
	})
}

func (r *rig) Write(line []byte) (int, error) {
	r.log.add(string(line))
	return len(line), nil
}

func (r *rig) logged() string { return strings.Join(r.log.all(), "") }

func (r *rig) elapsed() time.Duration { return time.Since(r.began) }

func (r *rig) engine(workflows ...workflow.Revision) *engine.Engine {
	r.Helper()
	e, err := r.config.New(r.store, workflows...)
	require.NoError(r, err)
	r.Cleanup(func() { abort(e) })
	synctest.Wait()
	return e
}

func (r *rig) passive(workflows ...workflow.Revision) *engine.Engine {
	r.config.Passive = true
	defer func() { r.config.Passive = false }()
	return r.engine(workflows...)
}

func abort(e *engine.Engine) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_ = e.Shutdown(ctx) // it says only whether tasks were under way
}

// crash stops the latest engine without letting it write anything more.
func (r *rig) crash(e *engine.Engine) {
	r.store.intercept(down)
	abort(e)
	r.store = &spy{Store: r.file}
}

func (r *rig) startDesk(e *engine.Engine, desk *flows.DeskWorkflow, id string) flows.DeskRun {
	r.Helper()
	run, err := desk.Start(r.ctx, e, id, text)
	require.NoError(r, err)
	return run
}

func (r *rig) startPoller(e *engine.Engine, poller *flows.PollerWorkflow, id string) flows.PollerRun {
	r.Helper()
	run, err := poller.Start(r.ctx, e, id, text)
	require.NoError(r, err)
	return run
}

func (r *rig) startReview(e *engine.Engine, review *fixture.ReviewWorkflow, id string) fixture.ReviewRun {
	r.Helper()
	run, err := review.Start(r.ctx, e, id, text)
	require.NoError(r, err)
	return run
}

type handle interface {
	Key() workflow.Key
	Get(context.Context) (workflow.Info, error)
	Wait(context.Context) (value.Value, error)
}

// at asserts where a run stands once all that needs no time has happened.
func (r *rig) at(run handle, status workflow.Status, state string) workflow.Info {
	r.Helper()
	synctest.Wait()
	info, err := run.Get(r.ctx)
	require.NoError(r, err)
	require.Equal(r, string(status)+" at "+state, string(info.Status)+" at "+info.State, info.Err)
	return info
}

func (r *rig) result(run handle) string {
	r.Helper()
	result, err := run.Wait(r.ctx)
	require.NoError(r, err)
	return result.String()
}

func (r *rig) failure(run handle) error {
	r.Helper()
	_, err := run.Wait(r.ctx)
	require.ErrorIs(r, err, workflow.ErrFailed)
	return err
}

func (r *rig) outcomes(e *engine.Engine, run handle) (outcomes []string) {
	r.Helper()
	synctest.Wait()
	for _, event := range collect(r, e.Events(r.ctx, run.Key())) {
		outcomes = append(outcomes, event.Type+" "+string(event.Outcome))
	}
	return outcomes
}

func (r *rig) history(e *engine.Engine, run handle) (lines []string) {
	r.Helper()
	synctest.Wait()
	for _, entry := range collect(r, e.History(r.ctx, run.Key())) {
		words := []string{string(entry.Type), strings.TrimPrefix(entry.State, "/states/"), entry.Node, entry.Detail}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

func collect[T any](r *rig, items iter.Seq2[T, error]) (all []T) {
	r.Helper()
	for item, err := range items {
		require.NoError(r, err)
		all = append(all, item)
	}
	return all
}

// list is safe for concurrent use.
type list[T any] struct {
	mu    sync.Mutex
	items []T
}

// add returns the new length.
func (l *list[T]) add(item T) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
	return len(l.items)
}

func (l *list[T]) all() []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.items
}

type task = func(context.Context, value.Value) (value.Value, error)

func newDesk(step task, options ...workflow.Option) *flows.DeskWorkflow {
	return flows.NewDesk(flows.Step(step), options...)
}

func newPoller(step task, options ...workflow.Option) *flows.PollerWorkflow {
	return flows.NewPoller(flows.Step(step), options...)
}

func echo(_ context.Context, input value.Value) (value.Value, error) { return input, nil }

// taking returns a task that echoes after a while, unless its context ends first.
func taking(d time.Duration) task {
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		select {
		case <-time.After(d):
			return input, nil
		case <-ctx.Done():
			return input, ctx.Err()
		}
	}
}

// failing returns a task that fails so many times, and then echoes.
func failing(times int, err error) task {
	var calls list[struct{}]
	return func(_ context.Context, input value.Value) (value.Value, error) {
		if calls.add(struct{}{}) <= times {
			return input, err
		}
		return input, nil
	}
}

// noting returns a task that adds what note makes of each call to a list, and then does next.
func noting[T any](notes *list[T], note func(context.Context, value.Value) T, next task) task {
	return func(ctx context.Context, input value.Value) (value.Value, error) {
		notes.add(note(ctx, input))
		return next(ctx, input)
	}
}

func itsInput(_ context.Context, input value.Value) string { return input.String() }

func itsKey(ctx context.Context, _ value.Value) string { return workflow.IdempotencyKey(ctx) }

func (r *rig) itsTime(context.Context, value.Value) time.Duration { return r.elapsed() }
