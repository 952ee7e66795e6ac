package engine

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
)

// reserve takes up to n slots. New runs get none while older ones are due and have none.
func (s *scheduler) reserve(n int, overdue bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.backlog && !overdue {
		return 0
	}
	n = min(n, max(0, s.engine.config.Concurrency-s.slots))
	if overdue {
		s.backlog = n == 0 || s.backlog
	}
	s.slots += n
	return n
}

func (s *scheduler) reserveNew() bool { return s.reserve(1, false) == 1 }

func (s *scheduler) release(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots -= n; s.slots == 0 && s.closed {
		close(s.idle)
	}
	if s.backlog {
		s.poke()
	}
}

func (s *scheduler) setBacklog(backlog bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = backlog
}

// launch starts a worker. Its slot is one that the caller has reserved, and is about to release.
func (s *scheduler) launch(w *worker) {
	var ctx context.Context
	ctx, w.cancel = context.WithCancelCause(s.working)
	w.lease, w.leaseUntil = store.Lease{Run: w.record.ID, Owner: w.record.Owner}, w.record.Due

	s.mu.Lock()
	defer s.mu.Unlock()
	if former := s.workers[w.lease.Run]; former != nil {
		former.cancel(store.ErrFenced)
	}
	if s.closed {
		w.driver.Drain()
	}
	s.workers[w.lease.Run] = w
	s.slots++
	s.engine.waiters.setWorking(w.key(), true)
	go func() {
		defer s.release(1)
		holding := w.work(ctx)
		s.retire(w, holding)
		if ctx.Err() != nil {
			s.poke() // its last commit may have landed unanswered, with a timer that nobody expects
		}
		w.cancel(nil)
	}()
}

// retire forgets a worker, and queues a lease that it still holds to be handed back.
func (s *scheduler) retire(w *worker, holding bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workers[w.lease.Run] == w {
		delete(s.workers, w.lease.Run)
		s.engine.waiters.setWorking(w.key(), false)
	}
	if holding {
		s.returned = append(s.returned, w.lease)
	}
}
