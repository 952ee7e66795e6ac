// Package stepper is the contract between generated workflows and the drivers that run them.
//
// A [Run] is deterministic and has no clock, disk or goroutine. A driver tells it what happened
// (a task settled, an event came, time passed), asks for the [Plan], and carries that out.
// Applications use package workflow, not this one.
package stepper

import (
	"context"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/value"
)

// Definition is the tables of a generated workflow, in any document format.
type Definition interface {
	// Bind returns a usable program even beside an error, which is a mistake in nested.
	Bind(perform graph.Performer, nested graph.Nested) (Program, error)
}

// Program is a generated workflow bound to its tasks. It is safe for concurrent use.
type Program interface {
	Info() *Info
	// Input returns a value as a run keeps it, or why JSON cannot hold it.
	Input(value.Value) (value.Value, error)
	// Start begins a run on a result of Input. Times are in milliseconds.
	Start(runID string, input value.Value, now float64) (Run, error)
	// Resume continues from a [Run.State] of the same revision.
	Resume(runID string, state value.Value) (Run, error)
	// Import checks a portable snapshot and continues from it. Unless input is absent,
	// it has to be the run's own.
	Import(runID string, snapshot, input value.Value) (Run, error)
	// Admit checks an event before it is kept or delivered.
	Admit(Event) error
	// Perform calls the task with this [graph.Task.Index].
	Perform(ctx context.Context, task int, input, with value.Value) (value.Value, error)
	// Watch makes runs tell of each transition as they take it, stored or not. It is for tests,
	// and must not be called while there are runs.
	Watch(took func(Transition))
}

// Transition identifies a transition of a document.
type Transition struct {
	// In a state machine: the state's name and its field, "Next", "Choices", "Retry" or "Catch".
	// A Default is the last of the Choices, and an End is a Next. In a DAG: the node that an edge leads to.
	State, Field string
	Index        int // in that field, or in the (lowered) chart's transitions
}

// Info identifies a workflow and its revision.
type Info struct {
	Name         string
	Label        string      // the revision that the document declares
	Revision     string      // the SHA-256 of Identity, in hexadecimal
	Identity     value.Value // the canonical documents and task versions
	Fingerprints value.Value // short hashes of the lowered documents
	TaskVersions map[string]string
	Tasks        []graph.Task
	OwnRetries   bool // the document says what is retried, and no [Retry] may add to that
}

// Run is one run of a program. It is not safe for concurrent use.
// The context of its methods only lets a long query notice cancellation.
type Run interface {
	// Settle gives the outcome of a call. One that was canceled is ignored.
	Settle(call CallID, result value.Value, err error, took time.Duration)
	// SetTime moves the clock, without firing timers.
	SetTime(now float64) error
	// Fire fires the earliest timer, at its deadline or the present time, whichever is later.
	Fire() error
	// Deliver hands an admitted event to a run that is [Position.Listening].
	// On an error the event has had no effect.
	Deliver(ctx context.Context, event Event) (accepted bool, err error)
	// Advance goes on as far as it can without outside help, and adds what that asks for to the plan.
	// On an error the plan still holds; the run goes on only after it has been resumed.
	Advance(ctx context.Context) error
	// Plan returns what has built up since the driver last reset it.
	Plan() *Plan

	Position() Position
	// Visits returns how often the run has entered a wait, and false if there is no wait with this id.
	Visits(wait string) (int64, bool)
	Input() value.Value
	// Result is null until the run is done.
	Result() value.Value

	// State returns all that Resume needs, as JSON.
	State() value.Value
	// Edits appends the changes to State since the last call, or since the run was resumed.
	// The first edit of a run that was started or imported replaces the whole state.
	Edits(dst []Edit) []Edit
	// Export returns the portable snapshot.
	Export(generation int64) value.Value
}

// Status is the stage of a run.
type Status string

// The statuses.
const (
	Running Status = "running"
	Waiting Status = "waiting" // for an event or a timer, with no task under way; it is listening
	Done    Status = "done"
	// Failed in a [Position] is for good: Advance returns the same error ever after.
	// A host also calls a run failed that stopped at an error and can be tried again.
	Failed   Status = "failed"
	Canceled Status = "canceled" // only a host says so
)

// Position is where a run stands.
type Position struct {
	Status    Status
	State     string
	Visit     int64
	Time      float64
	Listening bool // it is ready for an event

	HasTimer bool
	Deadline float64 // of the earliest timer
	Armed    float64 // when that timer was set
}

// Event is a message to a run. An absent payload stays absent.
type Event struct {
	Type    string
	Payload value.Value
}

// Plan is what a run asks of its driver, in this order: store the run if it has changed,
// then report the records, cancel calls and start calls.
type Plan struct {
	Tracing bool // set by the driver that wants Records

	Changed bool
	Records []Record
	Cancel  []CallID
	Calls   []Call
}

// Reset empties a plan that has been carried out.
func (p *Plan) Reset() {
	p.Changed, p.Records, p.Cancel, p.Calls = false, p.Records[:0], p.Cancel[:0], p.Calls[:0]
}

// CallID tells apart the calls of a Run. It does not outlast the Run; a call's [Place] does.
type CallID int64

// Call asks for a task to be performed.
type Call struct {
	ID          CallID
	Task        *graph.Task
	Input, With value.Value
	Place       Place
	Cancelable  bool // a later plan may cancel it
	// Limits in real time, or 0. They end the call with [ErrTimeout] or [ErrSilent].
	Timeout, Heartbeat time.Duration
}

// Place is where in a run something happens. It is the same when a call is repeated after a crash.
type Place struct {
	State string
	Visit int64
	Node  string
}

// RecordType is what a [Record] is about.
type RecordType string

// The types of record.
const (
	NodeRecord       RecordType = "node"
	TransitionRecord RecordType = "transition"
	WaitingRecord    RecordType = "waiting"
	DoneRecord       RecordType = "done"
)

// Record is an entry in a run's trace. It holds no data of the run.
type Record struct {
	Type  RecordType
	Place // the active state; after a transition, the new one

	Pure     bool         // the node calls no task
	Status   graph.Status // of a node
	Duration time.Duration

	Transitions     []int // indexes in the lowered chart
	Entered, Exited []string
}
