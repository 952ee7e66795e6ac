package engine

import (
	"context"
	"time"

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
	if n > 0 {
		s.slots += n
		s.idle.Add(n)
	}
	return n
}

func (s *scheduler) reserveNew() bool { return s.reserve(1, false) == 1 }

func (s *scheduler) release(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots -= n
	s.idle.Add(-n)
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
	s.idle.Add(1)
	go func() {
		defer s.release(1)
		holding := w.work(ctx)
		w.cancel(nil)
		s.retire(w, holding)
	}()
}

// retire forgets a worker, and makes a run that it still holds due at once.
func (s *scheduler) retire(w *worker, holding bool) {
	s.mu.Lock()
	if s.workers[w.lease.Run] == w {
		delete(s.workers, w.lease.Run)
	}
	s.mu.Unlock()
	if holding {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		if _, err := s.engine.store.Renew(ctx, []store.Lease{w.lease}, now()); err != nil {
			s.trouble(err) // the lease runs out by itself
		}
	}
}

func (s *scheduler) shutdown(ctx context.Context) error {
	s.shutdownOnce.Do(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.closed = true
		close(s.draining)
		for _, w := range s.workers {
			go w.driver.Drain() // a long query may hold the run
		}
	})
	drained := context.AfterFunc(ctx, s.abort)
	s.idle.Wait()
	s.stop()
	s.loops.Wait()
	s.stopOnce.Do(func() { close(s.stopped) })
	if !drained() {
		return ctx.Err()
	}
	return nil
}
