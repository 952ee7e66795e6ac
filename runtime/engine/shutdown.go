package engine

import (
	"context"
	"time"
)

// grace is how long each step of a shutdown may take once its tasks have been canceled.
const grace = time.Second

// Shutdown starts no more tasks, and waits until those under way have finished and been stored.
// If ctx ends first, it cancels them and returns the context's error. Either way no run fails by
// it: the next engine carries on, without waiting for a lease.
func (e *Engine) Shutdown(ctx context.Context) error {
	s := e.scheduler
	s.drainOnce.Do(s.drain)
	err := s.awaitIdle(ctx)
	s.stopOnce.Do(s.stop)
	return err
}

func (s *scheduler) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	close(s.draining)
	for _, w := range s.workers {
		w.driver.Drain()
	}
	if s.slots == 0 {
		close(s.idle)
	}
}

func (s *scheduler) awaitIdle(ctx context.Context) error {
	select {
	case <-s.idle:
	case <-ctx.Done():
	}
	select {
	case <-s.idle:
		return nil
	default:
		return ctx.Err()
	}
}

func (s *scheduler) stop() {
	defer close(s.stopped)
	s.abort()
	select {
	case <-s.idle:
	case <-time.After(grace): // a start holds a slot for as long as its caller waits for the store
	}
	s.loops.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if err := s.handBack(ctx); err != nil {
		s.trouble(err) // the leases run out by themselves
	}
}

// handBack makes the runs of returned leases due at once. It never runs beside a renewal,
// which would undo it.
func (s *scheduler) handBack(ctx context.Context) error {
	s.mu.Lock()
	leases := s.returned
	s.mu.Unlock()
	if len(leases) == 0 {
		return nil
	}
	if _, err := s.engine.store.Renew(ctx, leases, now()); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.returned = s.returned[len(leases):]
	return nil
}
