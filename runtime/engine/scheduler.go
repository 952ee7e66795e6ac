package engine

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/store"
)

// scheduler claims the runs that are due, and keeps the leases of those that it holds.
// It knows nothing of a run that waits: the store's index of due times is its only queue.
type scheduler struct {
	engine    *Engine
	revisions []store.Revision

	wake              chan struct{}
	nextLook          atomic.Int64 // when it will next ask what is due
	lastTrouble       atomic.Int64
	draining, stopped chan struct{}
	working           context.Context // of all workers
	abort, stop       context.CancelFunc
	loops             sync.WaitGroup
	shutdownOnce      sync.Once
	stopOnce          sync.Once

	mu       sync.Mutex
	workers  map[int64]*worker // by run
	slots    int               // taken by workers, and by claims and starts under way
	idle     sync.WaitGroup    // counts the slots
	backlog  bool              // runs are due and have no slot
	closed   bool
	suspects map[int64]bool // held runs that somebody else has written to
}

func startScheduler(e *Engine) *scheduler {
	s := &scheduler{
		engine: e, wake: make(chan struct{}, 1), draining: make(chan struct{}), stopped: make(chan struct{}),
		workers: map[int64]*worker{}, suspects: map[int64]bool{}, closed: e.config.Passive,
	}
	for _, program := range e.registry.All {
		s.revisions = append(s.revisions, revisionOf(program))
	}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.working, s.abort = context.WithCancel(ctx)
	if !e.config.Passive {
		s.loops.Go(func() { s.loop(ctx) })
		s.loops.Go(func() { s.watch(ctx) })
	}
	return s
}

func (s *scheduler) loop(ctx context.Context) {
	config := &s.engine.config
	for {
		s.nextLook.Store(store.Never)
		next := now() + min(config.Poll, config.Lease/6).Milliseconds()
		// Renewing comes first, or after an outage it would claim its own runs.
		round, cancel := context.WithTimeout(ctx, max(config.Lease, 5*time.Second))
		due, err := store.Never, s.renew(round)
		if err == nil {
			due, err = s.claimDue(round)
		}
		cancel()
		if err != nil && ctx.Err() == nil {
			s.trouble(err)
			due = now() + 250
		}
		s.nextLook.Store(min(next, due))
		select {
		case <-s.wake:
		case <-time.After(time.Until(time.UnixMilli(min(next, due)))):
		case <-ctx.Done():
			return
		}
	}
}

func (s *scheduler) watch(ctx context.Context) {
	for s.engine.store.Watch(ctx, s.notice) != nil && drive.Sleep(ctx, s.engine.config.Poll) == nil {
		s.poke() // for what it may have missed
	}
}

// claimDue claims runs of the revision that has waited longest, and returns when to look again.
func (s *scheduler) claimDue(ctx context.Context) (next int64, err error) {
	const (
		batch  = 64
		locked = 25 // ms to leave a run that is due and cannot be had
	)
	if len(s.revisions) == 0 {
		return store.Never, nil
	}
	dues, err := s.engine.store.Due(ctx, s.revisions)
	if err != nil {
		return 0, err
	}
	for next = store.Never; ; {
		i := slices.Index(dues, slices.Min(dues))
		if dues[i] > now() {
			s.setBacklog(false)
			return min(next, dues[i]), nil
		}
		reserved := s.reserve(batch, true)
		if reserved == 0 {
			return store.Never, nil // a worker that ends wakes it
		}
		runs, err := s.engine.store.Claim(ctx,
			store.Claim{Revision: s.revisions[i], Owner: rand.Text(), Now: now(), Until: s.leaseEnd(), Limit: reserved})
		for _, run := range runs {
			s.launch(newWorker(s.engine, s.engine.registry.All[i], run))
		}
		s.release(reserved)
		if err != nil || len(runs) > 0 {
			return 0, err
		}
		dues[i], next = store.Never, now()+locked
	}
}

func (s *scheduler) leaseEnd() int64 { return now() + s.engine.config.Lease.Milliseconds() }

// renew extends the leases that are a third gone, and asks after the suspects.
func (s *scheduler) renew(ctx context.Context) error {
	var (
		workers []*worker
		leases  []store.Lease
	)
	until := s.leaseEnd()
	s.mu.Lock()
	for run, w := range s.workers {
		if s.suspects[run] || until-w.leaseUntil > s.engine.config.Lease.Milliseconds()/3 {
			workers, leases = append(workers, w), append(leases, w.lease)
		}
	}
	clear(s.suspects)
	s.mu.Unlock()
	if len(leases) == 0 {
		return nil
	}
	received, err := s.engine.store.Renew(ctx, leases, until)
	if err != nil {
		return err
	}
	for i, w := range workers {
		if w.leaseUntil = until; received[i] < 0 {
			w.cancel(store.ErrFenced)
		} else if w.hear(received[i]) {
			go w.driver.Poke() // a long query may hold the run
		}
	}
	return nil
}

// expect makes it look no later than this.
func (s *scheduler) expect(due int64) {
	if due < s.nextLook.Load() {
		s.poke()
	}
}

// notice is told of a run that has been written to from outside.
func (s *scheduler) notice(run int64) {
	s.mu.Lock()
	if s.workers[run] != nil {
		s.suspects[run] = true
	}
	s.mu.Unlock()
	s.poke()
}

func (s *scheduler) poke() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// trouble logs a failure of the store, but not each of the many that one outage brings.
func (s *scheduler) trouble(err error) {
	const quiet = 5000 // ms
	if last, at := s.lastTrouble.Load(), now(); at-last > quiet && s.lastTrouble.CompareAndSwap(last, at) {
		s.engine.config.Logger.Error("the store failed; runs go on when it is back", "code", string(fault.StoreFailed), "error", err)
	}
}
