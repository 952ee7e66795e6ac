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

	wake        chan struct{}
	nextLook    atomic.Int64 // when it will next ask what is due
	lastTrouble atomic.Int64

	// The stages of a shutdown close these in turn.
	draining, idle, stopped chan struct{}
	working                 context.Context // of its loops and all workers
	abort                   context.CancelFunc
	loops                   sync.WaitGroup
	drainOnce, stopOnce     sync.Once

	mu       sync.Mutex
	workers  map[int64]*worker // by run
	slots    int               // taken by workers, and by claims and starts under way
	backlog  bool              // runs are due and have no slot
	closed   bool
	suspects map[int64]bool // runs that somebody else has written to since the last renewal
	returned []store.Lease  // of runs that a shutdown has left unfinished
}

func newScheduler(e *Engine) *scheduler {
	s := &scheduler{
		engine: e, wake: make(chan struct{}, 1),
		draining: make(chan struct{}), idle: make(chan struct{}), stopped: make(chan struct{}),
		workers: map[int64]*worker{}, suspects: map[int64]bool{}, closed: e.config.Passive,
	}
	for _, program := range e.registry.All {
		s.revisions = append(s.revisions, revisionOf(program))
	}
	s.working, s.abort = context.WithCancel(context.Background())
	return s
}

func (s *scheduler) start() {
	if !s.engine.config.Passive {
		s.loops.Go(func() { s.loop(s.working) })
		s.loops.Go(func() { s.watch(s.working) })
	}
}

func (s *scheduler) loop(ctx context.Context) {
	for ctx.Err() == nil {
		if err := s.round(ctx); err != nil && ctx.Err() == nil {
			s.trouble(err)
			s.nextLook.Store(0)
			_ = drive.Sleep(ctx, 250*time.Millisecond) // deaf to pokes, which would make it spin
			continue
		}
		select {
		case <-s.wake:
			s.nextLook.Store(0)
		case <-time.After(min(time.Until(time.UnixMilli(s.nextLook.Load())), s.engine.config.Lease/6)):
		case <-ctx.Done():
		}
	}
}

func (s *scheduler) round(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, max(s.engine.config.Lease, 5*time.Second))
	defer cancel()
	// Renewing comes first, or after an outage it would claim its own runs.
	if err := s.renew(ctx); err != nil {
		return err
	}
	if err := s.handBack(ctx); err != nil || s.nextLook.Load() > now() {
		return err
	}
	s.nextLook.Store(store.Never)
	due, err := s.claimDue(ctx)
	s.nextLook.Store(min(due, now()+s.engine.config.Poll.Milliseconds()))
	return err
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
		for _, w := range workers {
			w.leaseUntil = 0 // to be asked after again
		}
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

// notice is told of a run that has been written to from outside. A claim of it may be under way.
func (s *scheduler) notice(run int64) {
	s.mu.Lock()
	if s.slots > 0 {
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
