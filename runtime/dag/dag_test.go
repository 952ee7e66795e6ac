package dag_test

import (
	"context"
	"errors"
	"maps"
	"math"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/dag"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	errBroken = errors.New("broken")
	one       = value.Int(1)
)

// after returns a task that ignores its context.
func after(d time.Duration, err error) fixture.Task {
	return func(_ context.Context, input value.Value) (value.Value, error) {
		time.Sleep(d)
		return input, err
	}
}

func statuses() (map[string]dag.Status, dag.RunOption) {
	seen := map[string]dag.Status{}
	return seen, dag.OnNode(func(r dag.Record) { seen[r.Node] = r.Status })
}

func TestSiblingsRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, took := time.Now(), map[string]time.Duration{}
		g := fixture.NewDiamond(&fixture.Tasks{Left: after(3*time.Second, nil), Right: after(2*time.Second, nil)})
		result, err := g.Run(t.Context(), one, dag.OnNode(func(r dag.Record) { took[r.Node] = r.Duration }))
		require.NoError(t, err)
		assert.JSONEq(t, `{"left":1,"right":1}`, result.String())
		assert.Equal(t, 3*time.Second, time.Since(began))
		assert.Equal(t, map[string]time.Duration{"in": 0, "left": 3 * time.Second, "right": 2 * time.Second, "join": 0, "out": 0}, took)
	})
}

func TestFirstFailureEndsTheRunAndCancelsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause := make(chan error, 1)
		tasks := &fixture.Tasks{Right: after(time.Second, errBroken), Left: func(ctx context.Context, _ value.Value) (value.Value, error) {
			<-ctx.Done()
			time.Sleep(time.Hour)
			cause <- context.Cause(ctx)
			return one, nil
		}}
		seen, observe := statuses()
		began := time.Now()
		_, err := fixture.NewDiamond(tasks).Run(context.Background(), one, observe)

		assert.Equal(t, time.Second, time.Since(began))
		require.ErrorIs(t, err, errBroken)
		failure, _ := errors.AsType[*fault.Error](err)
		assert.Equal(t, []string{"JF2006", "right", "/nodes/right"}, []string{string(failure.Code), failure.Node, failure.Pointer})
		assert.Equal(t, map[string]dag.Status{"in": dag.OK, "left": dag.Aborted, "right": dag.Failed}, seen)
		require.ErrorIs(t, <-cause, errBroken)
		synctest.Wait()
		assert.Zero(t, tasks.Calls("join"))
	})
}

func TestCancelReturnsAtOnceUnlessItDrains(t *testing.T) {
	for want, options := range map[time.Duration][]dag.RunOption{time.Second: nil, time.Minute: {dag.Drain()}} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			store, began := &memoryStore{}, time.Now()
			g := fixture.NewDiamond(&fixture.Tasks{Left: after(time.Minute, nil)}, dag.WithStore(store, "1"))
			_, err := g.Run(ctx, one, append(options, dag.RunID("r"))...)
			require.ErrorIs(t, err, fault.Canceled)
			require.ErrorIs(t, err, context.DeadlineExceeded)
			assert.Equal(t, want, time.Since(began))

			time.Sleep(time.Hour)
			assert.Nil(t, store.saved, "a task that ends after the cancellation saves nothing")
		})
	}
}

func TestPanicsAndExitsAreFailuresOfTasksButNotOfObservers(t *testing.T) {
	for want, stop := range map[string]func(){"panic: oops": func() { panic("oops") }, "exited": runtime.Goexit} {
		g := fixture.NewDiamond(&fixture.Tasks{Join: func(context.Context, value.Value) (value.Value, error) {
			stop()
			return one, nil
		}})
		_, err := g.Run(t.Context(), one)
		require.ErrorIs(t, err, fault.NodeFailed)
		require.ErrorContains(t, err, want)
	}
	_, err := fixture.NewDiamond(&fixture.Tasks{}).Run(t.Context(), one, dag.OnNode(func(dag.Record) { panic("oops") }))
	require.NoError(t, err)
}

type memoryStore struct {
	mu     sync.Mutex
	saved  *dag.Checkpoints
	result value.Value
	err    error
}

func (s *memoryStore) Load(context.Context, string) (*dag.Checkpoints, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.saved == nil {
		return nil, nil //nolint:nilnil // as dag.Store says
	}
	return &dag.Checkpoints{Identity: s.saved.Identity, Values: maps.Clone(s.saved.Values)}, nil
}

func (s *memoryStore) Save(_ context.Context, _, node string, v, identity value.Value) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.saved = &dag.Checkpoints{Identity: identity, Values: map[string]value.Value{node: v}}
	}
	return s.err
}

func (s *memoryStore) Complete(_ context.Context, _ string, result, _ value.Value) error {
	s.result = result
	return nil
}

func TestResumeUsesCheckpointsOfTheSameProvenanceOnly(t *testing.T) {
	store, tasks, id := &memoryStore{}, &fixture.Tasks{Join: after(0, errBroken)}, dag.RunID("r")
	g := fixture.NewDiamond(tasks, dag.WithStore(store, "1"))
	_, err := g.Run(t.Context(), one, id)
	require.ErrorIs(t, err, errBroken)

	_, err = g.Run(t.Context(), value.Int(2), id)
	require.ErrorIs(t, err, fault.IdentityChanged)
	for _, options := range [][]dag.Option{
		{dag.WithStore(store, "2")},
		{dag.WithStore(store, "1"), dag.Nested("left", fixture.NewReview(tasks))},
	} {
		_, err = fixture.NewDiamond(tasks, options...).Run(t.Context(), one, id)
		require.ErrorIs(t, err, fault.IdentityChanged)
	}

	tasks.Join = nil
	seen, observe := statuses()
	result, err := g.Run(t.Context(), one, id, observe)
	require.NoError(t, err)
	assert.True(t, value.Equal(result, store.result))
	assert.Equal(t, dag.Restored, seen["left"])
	assert.Equal(t, []int{1, 2}, []int{tasks.Calls("left"), tasks.Calls("right")})
}

func TestNothingFollowsACheckpointThatWasNotSaved(t *testing.T) {
	nan := func(context.Context, value.Value) (value.Value, error) { return value.Float(math.NaN()), nil }
	for want, tasks := range map[fault.Code]*fixture.Tasks{fault.StoreFailed: {}, fault.NotJSON: {Left: nan}} {
		_, err := fixture.NewDiamond(tasks, dag.WithStore(&memoryStore{err: errBroken}, "")).Run(t.Context(), one, dag.RunID("r"))
		require.ErrorIs(t, err, want)
		assert.Zero(t, tasks.Calls("join"))
	}
}

func TestNestedVersionsStandBelowTheirNode(t *testing.T) {
	tasks := &fixture.Tasks{}
	inner := fixture.NewDiamond(tasks)
	assert.Equal(t,
		map[string]string{"left": "1", "right": "1", "join": "1", "join/left": "1", "join/right": "1", "join/join": "1"},
		fixture.NewDiamond(tasks, dag.Nested("join", inner)).TaskVersions())

	_, err := fixture.NewDiamond(tasks, dag.Nested("jion", inner)).Run(t.Context(), one)
	require.ErrorContains(t, err, `"jion"`)
}

func TestNilTasksAreNamedAsTheCause(t *testing.T) {
	_, err := fixture.NewDiamond(nil).Run(t.Context(), value.Int(1))
	assert.ErrorContains(t, err, "failed: the constructor was given nil for its tasks")
}
