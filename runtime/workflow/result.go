package workflow

import (
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Status is the stage of a run.
type Status = stepper.Status

// The statuses.
const (
	Running  = stepper.Running // from [Workflow.Run], only beside an error
	Waiting  = stepper.Waiting
	Done     = stepper.Done
	Failed   = stepper.Failed
	Canceled = stepper.Canceled // only on a [Host]
)

// Result is the outcome of a call.
type Result[R any] struct {
	Progress
	Value R // set when the run is done
}

// Progress is how far a run has come. Beside an error it tells what the run has kept. It is zero
// when the call was refused, or when the store failed or was still writing as the call was canceled.
type Progress struct {
	Status     Status
	State      string // the id of the active state
	Generation int64
	Accepted   bool // a wait took the call's event

	run stepper.Run
}

// Deadline returns the time, in milliseconds, at which a waiting run wants to be called again.
func (p Progress) Deadline() (milliseconds float64, ok bool) {
	if p.run == nil {
		return 0, false
	}
	position := p.run.Position()
	return position.Deadline, position.HasTimer
}

// Snapshot returns the run as portable JSON, for [From] or a [Store].
func (p Progress) Snapshot() value.Value {
	if p.run == nil {
		return value.Value{}
	}
	return p.run.Export(p.Generation)
}
