package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var errDown = errors.New("the database is down")

// interceptor stands between the engine and a method of the store.
type interceptor func(method string, call func() error) error

func down(string, func() error) error { return errDown }

func refusing(methods ...string) interceptor {
	return func(method string, call func() error) error {
		if slices.Contains(methods, method) {
			return errDown
		}
		return call()
	}
}

// losing lets the first call of a method happen, and reports that it failed.
func losing(target string) interceptor {
	var lost atomic.Bool
	return func(method string, call func() error) error {
		if err := call(); err != nil || method != target || lost.Swap(true) {
			return err
		}
		return errDown
	}
}

// spy is a store that counts, and fails on demand.
type spy struct {
	store.Store
	interceptor atomic.Pointer[interceptor]
	calls       atomic.Int64
	written     list[int] // the bytes of each commit
	loaded      list[int] // the bytes of each read of a journal
}

func (s *spy) intercept(i interceptor) { s.interceptor.Store(&i) }

func (s *spy) restore() { s.interceptor.Store(nil) }

func through[T any](s *spy, method string, call func() (T, error)) (result T, err error) {
	s.calls.Add(1)
	intercept := s.interceptor.Load()
	if intercept == nil {
		return call()
	}
	err = (*intercept)(method, func() error {
		result, err = call()
		return err
	})
	if err != nil {
		var none T
		return none, err
	}
	return result, nil
}

func (s *spy) Create(ctx context.Context, run store.Run, first store.Entry) (store.Run, error) {
	return through(s, "Create", func() (store.Run, error) { return s.Store.Create(ctx, run, first) })
}

func (s *spy) Get(ctx context.Context, key workflow.Key) (store.Run, error) {
	return through(s, "Get", func() (store.Run, error) { return s.Store.Get(ctx, key) })
}

func (s *spy) Journal(ctx context.Context, run, from, to int64) ([]store.Entry, error) {
	entries, err := through(s, "Journal", func() ([]store.Entry, error) { return s.Store.Journal(ctx, run, from, to) })
	size := 0
	for _, entry := range entries {
		size += len(entry.Edits) + len(entry.History)
	}
	s.loaded.add(size)
	return entries, err
}

func (s *spy) History(ctx context.Context, run, from, to int64) ([]store.Entry, error) {
	return through(s, "History", func() ([]store.Entry, error) { return s.Store.History(ctx, run, from, to) })
}

func (s *spy) Due(ctx context.Context, revisions []store.Revision) ([]int64, error) {
	return through(s, "Due", func() ([]int64, error) { return s.Store.Due(ctx, revisions) })
}

func (s *spy) Claim(ctx context.Context, claim store.Claim) ([]store.Run, error) {
	return through(s, "Claim", func() ([]store.Run, error) { return s.Store.Claim(ctx, claim) })
}

func (s *spy) Renew(ctx context.Context, leases []store.Lease, due int64) ([]int64, error) {
	return through(s, "Renew", func() ([]int64, error) { return s.Store.Renew(ctx, leases, due) })
}

func (s *spy) Commit(ctx context.Context, change store.Change) (int64, error) {
	s.written.add(len(change.Edits) + len(change.History))
	return through(s, "Commit", func() (int64, error) { return s.Store.Commit(ctx, change) })
}

func (s *spy) Intervene(ctx context.Context, intervention store.Intervention) (store.Run, error) {
	return through(s, "Intervene", func() (store.Run, error) { return s.Store.Intervene(ctx, intervention) })
}

func (s *spy) Post(ctx context.Context, key workflow.Key, event store.Event) (stored store.Event, found bool, err error) {
	found, err = through(s, "Post", func() (bool, error) {
		stored, found, err = s.Store.Post(ctx, key, event)
		return found, err
	})
	return stored, found, err
}

func (s *spy) Events(ctx context.Context, run, after int64, limit int) ([]store.Event, error) {
	return through(s, "Events", func() ([]store.Event, error) { return s.Store.Events(ctx, run, after, limit) })
}
