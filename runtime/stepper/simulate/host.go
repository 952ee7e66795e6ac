// Package simulate runs workflows in memory on a virtual clock, the same way every time.
// It is what package workflowtest and jarengen test share; applications use those.
package simulate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// ErrStuck is the error of a wait for a run that no timer can bring to its end.
var ErrStuck = errors.New("no timer is left to fire")

// Host is a [workflow.Host] that works only inside its calls: each returns once the run has
// nothing left to do at the present time. Tasks may call it too.
type Host struct {
	mu        sync.Mutex
	now       float64
	workflows []workflow.Revision
	registry  *workflow.Registry
	runs      []*run // oldest first
	byKey     map[workflow.Key]*run
	writes    int
	crash     Crash
}

var _ workflow.Host = (*Host)(nil)

// Crash makes a run lose all that it holds in memory, at one write of a host.
type Crash struct {
	Write  int  // from 1; 0 for none
	Landed bool // the write is stored first
}

// NewHost returns a host whose clock shows now, in milliseconds since 1970.
func NewHost(now float64, crash Crash) *Host {
	return &Host{now: now, crash: crash, registry: &workflow.Registry{}, byKey: map[workflow.Key]*run{}}
}

// Register adds workflows.
func (h *Host) Register(workflows ...workflow.Revision) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	all := slices.Concat(h.workflows, workflows)
	registry, err := workflow.NewRegistry(all)
	if err == nil {
		h.workflows, h.registry = all, registry
	}
	return err
}

// Now returns the time in milliseconds.
func (h *Host) Now() float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.now
}

// Writes returns how many writes the runs have tried.
func (h *Host) Writes() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writes
}

// Standing is where a run stands, with its result once it has one.
type Standing struct {
	workflow.Info
	Result value.Value
}

// Runs returns the runs, oldest first.
func (h *Host) Runs() []Standing {
	h.mu.Lock()
	defer h.mu.Unlock()
	all := make([]Standing, len(h.runs))
	for i, r := range h.runs {
		all[i] = r.Standing
	}
	return all
}

// AdvanceTo moves the clock, and fires each timer on the way at its own deadline.
func (h *Host) AdvanceTo(ctx context.Context, now float64) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for r := h.nextTimer(now); r != nil; r = h.nextTimer(now) {
		if err := r.wake(ctx); err != nil {
			return err
		}
	}
	h.now = max(h.now, now)
	return nil
}

// nextTimer moves the clock to the earliest deadline up to limit, and returns the run that has it, or nil.
func (h *Host) nextTimer(limit float64) (first *run) {
	for _, r := range h.runs {
		if !r.busy && r.Status == workflow.Waiting && r.position.HasTimer && r.position.Deadline <= limit &&
			(first == nil || r.position.Deadline < first.position.Deadline) {
			first = r
		}
	}
	if first != nil {
		h.now = max(h.now, first.position.Deadline)
	}
	return first
}

// Start implements [workflow.Host].
func (h *Host) Start(ctx context.Context, key workflow.Key, input value.Value) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if strings.TrimSpace(key.RunID) == "" {
		return errors.New("a run needs an id")
	}
	if r := h.byKey[key]; r != nil {
		if !value.Equal(r.input, input) {
			return hosted.OtherInput(key)
		}
		return nil
	}
	deployment, err := h.registry.Current(key.Workflow)
	if err != nil {
		return err
	}
	program, ok := deployment.Program.(*lockstep)
	if !ok {
		digest := sha256.Sum256([]byte(hosted.Name(key)))
		program = &lockstep{Program: deployment.Program, seed: machine.Seed(digest[:])}
	}
	r := &run{host: h, deployment: deployment, program: program, input: input, began: h.now}
	r.Info = workflow.Info{Key: key, Revision: program.Info().Revision, Status: workflow.Running, Created: Time(h.now), Updated: Time(h.now)}
	h.runs, h.byKey[key] = append(h.runs, r), r
	return r.wake(ctx)
}

// with calls f with a run, under the lock.
func (h *Host) with(key workflow.Key, f func(*run) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.byKey[key]
	if r == nil {
		return fmt.Errorf("%s: %w", hosted.Name(key), workflow.ErrUnknownRun)
	}
	return f(r)
}

// Send implements [workflow.Host]. A run that is busy, as when its own task sends, only stores the event.
func (h *Host) Send(ctx context.Context, key workflow.Key, message workflow.Message) error {
	return h.with(key, func(r *run) error {
		number, err := r.post(message)
		if err == nil {
			err = r.wake(ctx)
		}
		switch {
		case err != nil || !message.Confirm:
			return err
		case number < len(r.verdicts):
			return r.verdicts[number]
		case r.Ended:
			return hosted.NotTaken(key, hosted.EndedFirst)
		}
		return r.failure()
	})
}

// Wait implements [workflow.Host]. It moves the clock from timer to timer until the run has ended or failed.
func (h *Host) Wait(ctx context.Context, key workflow.Key) (result value.Value, err error) {
	err = h.with(key, func(r *run) error {
		if err := r.wake(ctx); err != nil {
			return err
		}
		for !r.Ended && r.Status != workflow.Failed {
			due := h.nextTimer(math.Inf(1))
			if due == nil {
				return fmt.Errorf("%s is %s in %s: %w", hosted.Name(key), r.Status, r.State, ErrStuck)
			}
			if err := due.work(ctx); err != nil {
				return err
			}
		}
		result = r.Result
		return r.failure()
	})
	return result, err
}

// Settled implements [workflow.Host].
func (h *Host) Settled(ctx context.Context, key workflow.Key) (workflow.Info, error) {
	if err := h.with(key, func(r *run) error { return r.wake(ctx) }); err != nil {
		return workflow.Info{}, err
	}
	return h.Get(ctx, key)
}

// Get implements [workflow.Host].
func (h *Host) Get(_ context.Context, key workflow.Key) (info workflow.Info, err error) {
	err = h.with(key, func(r *run) error {
		info = r.Info
		return nil
	})
	return info, err
}

// Cancel implements [workflow.Host].
func (h *Host) Cancel(_ context.Context, key workflow.Key) error {
	return h.with(key, func(r *run) error {
		if r.Ended && r.Status != workflow.Canceled {
			return hosted.Finished(r.Key)
		}
		r.Status, r.Ended, r.Err, r.Deadline, r.Updated = workflow.Canceled, true, nil, time.Time{}, Time(h.now)
		if r.busy {
			r.stop()
		}
		return nil
	})
}

// Retry makes a failed run go on from what it had finished.
func (h *Host) Retry(ctx context.Context, key workflow.Key) error {
	return h.with(key, func(r *run) error {
		switch {
		case r.Ended:
			return hosted.Finished(r.Key)
		case r.Status != workflow.Failed:
			return hosted.NotFailed(key, r.Status)
		}
		r.Status, r.Err = workflow.Running, nil
		r.retries++
		return r.wake(ctx)
	})
}

// post puts a message in the inbox, unless it is there already, and returns its place.
func (r *run) post(message workflow.Message) (int, error) {
	if earlier := slices.IndexFunc(r.inbox, func(m workflow.Message) bool { return m.ID != "" && m.ID == message.ID }); earlier >= 0 {
		if m := r.inbox[earlier]; m.Type != message.Type || !value.Equal(m.Payload.OrNull(), message.Payload.OrNull()) {
			return 0, hosted.OtherEvent(r.Key, message.ID)
		}
		return earlier, nil
	}
	if r.Ended {
		return 0, hosted.Finished(r.Key)
	}
	if err := r.program.Admit(message.Event); err != nil {
		return 0, err
	}
	if message.Wait != "" || message.Visit != 0 {
		loaded, err := r.load()
		if err == nil {
			err = stepper.CheckAnswer(loaded, message.Wait, message.Visit)
		}
		if err != nil {
			return 0, err
		}
	}
	r.inbox = append(r.inbox, message)
	return len(r.inbox) - 1, nil
}

// Time returns the instant of a time in milliseconds.
func Time(milliseconds float64) time.Time {
	return time.UnixMilli(int64(min(milliseconds, 1<<53))).UTC()
}
