// Package workflowtest tests generated workflows and state machines: on a virtual clock, with
// scripted tasks, and across crashes. Package gen/cover reports the transitions that tests miss.
package workflowtest

import (
	"context"
	"testing"
	"time"

	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// ErrStuck is the error of Wait for a run that needs an event: no timer can end it.
var ErrStuck = simulate.ErrStuck

// Host stands in for the engine. It keeps runs in memory, on a clock that begins at midnight UTC on
// 1 January 2000, as that of testing/synctest does.
//
// Starting a run or sending to it returns once the run has nothing left to do at the present time.
// Only [Host.Advance] and a run's Wait move the clock; tasks and the delays of a retry policy take no time.
// A run's tasks are called one at a time, and its random numbers depend only on its id.
type Host struct {
	workflow.Host
	tb        testing.TB
	simulated *simulate.Host
}

// NewHost returns a host for these workflows.
func NewHost(tb testing.TB, workflows ...workflow.Revision) *Host {
	tb.Helper()
	h := newHost(tb, simulate.Crash{})
	h.Register(workflows...)
	return h
}

func newHost(tb testing.TB, crash simulate.Crash) *Host {
	tb.Helper()
	start := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	simulated := simulate.NewHost(float64(start.UnixMilli()), crash)
	return &Host{simulated, tb, simulated}
}

// Register adds workflows to the host.
func (h *Host) Register(workflows ...workflow.Revision) {
	h.tb.Helper()
	if err := h.simulated.Register(workflows...); err != nil {
		h.tb.Fatal(err)
	}
}

// Now returns the time on the host's clock.
func (h *Host) Now() time.Time { return simulate.Time(h.simulated.Now()) }

// Advance moves the clock. Each timer on the way fires at its own deadline.
func (h *Host) Advance(d time.Duration) {
	h.tb.Helper()
	if d < 0 {
		h.tb.Fatalf("the clock cannot advance by %v", d)
	}
	if err := h.simulated.AdvanceTo(context.Background(), h.simulated.Now()+float64(d)/float64(time.Millisecond)); err != nil {
		h.tb.Fatal(err)
	}
}

// Retry makes a failed run go on from what it had finished.
func (h *Host) Retry(ctx context.Context, key workflow.Key) error { return h.simulated.Retry(ctx, key) }
