package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestMemoryStore(t *testing.T) {
	RunSnapshots(t, func(*testing.T) workflow.Store { return &workflow.MemoryStore{} })
}

// verdict stands in for the test of a check that is meant to fail.
type verdict struct{ failed bool }

func (v *verdict) Errorf(string, ...any) { v.failed = true }
func (*verdict) FailNow()                { runtime.Goexit() }

func fails[P any](checks []check[P], name string, probe func(*require.Assertions) P) bool {
	var (
		v       verdict
		running sync.WaitGroup
	)
	c := checks[slices.IndexFunc(checks, func(c check[P]) bool { return c.name == name })]
	running.Go(func() { c.run(probe(require.New(&v))) })
	running.Wait()
	return v.failed
}

// flawed is a store with a flaw that the check of that name must find, or with none.
type flawed struct {
	*sqlite.Store
	flaw string
}

func (f flawed) Commit(ctx context.Context, change store.Change) (int64, error) {
	switch f.flaw {
	case "Verdicts":
		change.Verdicts = nil
	case "PostWakes":
		change.Handled = store.Never
	}
	received, err := f.Store.Commit(ctx, change)
	if f.flaw == "Fencing" && errors.Is(err, store.ErrFenced) {
		return 0, nil
	}
	return received, err
}

func (f flawed) Claim(ctx context.Context, claim store.Claim) ([]store.Run, error) {
	if f.flaw == "ClaimRace" {
		claim.Until = claim.Now
	}
	return f.Store.Claim(ctx, claim)
}

func (f flawed) Post(ctx context.Context, key workflow.Key, event store.Event) (store.Event, bool, error) {
	if f.flaw == "PostRace" {
		event.ID = rand.Text()
	}
	return f.Store.Post(ctx, key, event)
}

func (f flawed) List(ctx context.Context, filter store.Filter) ([]store.Run, error) {
	if f.flaw == "List" && filter.Before != 0 {
		filter.Before++
	}
	return f.Store.List(ctx, filter)
}

func (f flawed) Prune(ctx context.Context, before int64) (int, error) {
	if f.flaw == "Prune" && before != store.Never {
		before++
	}
	return f.Store.Prune(ctx, before)
}

func (f flawed) Save(ctx context.Context, key workflow.Key, snapshot value.Value, expected int64) (bool, error) {
	saved, err := f.Store.Save(ctx, key, snapshot, expected)
	return saved || f.flaw == "SaveRace", err
}

func TestChecksFindFlaws(t *testing.T) {
	open := func(flaw string) flawed {
		s, err := sqlite.Open(filepath.Join(t.TempDir(), "runs.db"))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, s.Close()) })
		return flawed{s, flaw}
	}
	for _, name := range []string{"Verdicts", "PostWakes", "Fencing", "ClaimRace", "PostRace", "List", "Prune"} {
		for _, flaw := range []string{"", name} {
			s := open(flaw)
			assert.Equal(t, flaw != "", fails(storeChecks, name, func(r *require.Assertions) probe { return probe{r, t.Context(), s} }), name)
		}
	}
	s := open("SaveRace")
	assert.True(t, fails(snapshotChecks, s.flaw, func(r *require.Assertions) snapshotProbe { return snapshotProbe{r, t.Context(), s} }))
}
