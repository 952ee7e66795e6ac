package workflow

import (
	"time"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// RunOption sets up one call.
type RunOption func(*call)

// At tells the call the time, in milliseconds. Timers that are due by then fire, each at its own
// deadline. Without it a new run begins at 0 and an older one keeps its time.
func At(milliseconds float64) RunOption {
	return func(c *call) { c.now, c.timed = milliseconds, true }
}

// AtTime is [At] for milliseconds since 1970.
func AtTime(now time.Time) RunOption { return At(float64(now.UnixMilli())) }

// Event is a message to a run. Its payload may be absent.
type Event = stepper.Event

// WithEvent delivers an event to the first wait that has no timer due. If that wait
// does not take it, it is gone: see [Progress.Accepted].
func WithEvent(event Event) RunOption {
	return func(c *call) { c.event, c.hasEvent = event, true }
}

// From resumes a snapshot, for a workflow that has no store.
func From(snapshot value.Value) RunOption { return func(c *call) { c.snapshot = snapshot } }

// ExpectGeneration refuses the call, before any work, unless the run is still at this generation.
// That of a run that does not exist is 0.
func ExpectGeneration(generation int64) RunOption {
	return func(c *call) { c.expected, c.expecting = generation, true }
}

// Trace is an entry in a run's trace. It holds no data of the run.
type Trace struct {
	stepper.Record
	RunID      string
	Revision   string      // as the document declares it
	Revisions  value.Value // the fingerprints of the lowered chart and graphs
	Generation int64
}

// OnTrace calls observer for each record, one call at a time, once what it tells of is stored.
func OnTrace(observer func(Trace)) RunOption { return func(c *call) { c.observer = observer } }
