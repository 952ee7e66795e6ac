package model

import "github.com/jarengen/jarengen/gen/internal/expr"

// The members of `$` in every query of a [Machine]. Each field of a state, in either query
// language, is lowered to a query over them.
const (
	RootInput     = "input"     // the state's raw input
	RootResult    = "result"    // in an Exit: the state's result, or a catcher's error output; in a writer: the outputs
	RootContext   = "context"   // the context object
	RootVariables = "variables" // an object of the variables that are set
	RootSettings  = "settings"  // an object of strings: the placeholders that are filled at run time
)

// Machine is a document of the Amazon States Language.
type Machine struct {
	Start          *MachineState
	States         []*MachineState // all, those of branches and processors too, in the document's order
	TimeoutSeconds int64           // 0 for none
	Settings       []string        // the placeholders that the run reads, sorted
	Numbers        []NumberSetting
	Source         string // the document, after -define, as JSON with its members in order
}

// NumberSetting is a number that is no query, and that a setting gives: the machine's TimeoutSeconds,
// or a field of a retrier.
type NumberSetting struct {
	Setting, Field string
	State          *MachineState // nil for the machine
	Retrier        int
}

// CallbackTasks returns the tasks whose result no state uses, since each waits for a token instead.
func (m *Machine) CallbackTasks() map[*Task]bool {
	tasks := map[*Task]bool{}
	for _, state := range m.States {
		if state.Callback {
			tasks[state.Task] = true
		}
	}
	for _, state := range m.States {
		if !state.Callback {
			delete(tasks, state.Task)
		}
	}
	return tasks
}

// StateType is a state's Type.
type StateType string

// The types of state.
const (
	PassState     StateType = "Pass"
	TaskState     StateType = "Task"
	ChoiceState   StateType = "Choice"
	WaitState     StateType = "Wait"
	SucceedState  StateType = "Succeed"
	FailState     StateType = "Fail"
	ParallelState StateType = "Parallel"
	MapState      StateType = "Map"
)

// MachineState is a state of a [Machine]. Each query gives exactly one item, or fails. A query is nil
// where the document has no such field; a number that the document spells out is a literal.
type MachineState struct {
	Index   int // in [Machine.States]
	Name    string
	Pointer string
	Type    StateType
	JSONata bool
	Parent  *MachineState // the Parallel or Map around it

	// Arguments gives what a Task or the branches get, the result of a Pass, or the items of a Map
	// without a reader. Nil is the raw input.
	Arguments *expr.Query
	// Exit is the way on after success. That of a Choice is its Default, and nil without one.
	// It is nil in a Fail too.
	Exit *Exit

	Rules []ChoiceRule

	Seconds, Timestamp *expr.Query // of a Wait
	Error, Cause       *expr.Query // of a Fail

	Task                             *Task
	Callback                         bool // the task's outcome comes with its token
	EarlyCallback                    bool // its token can give the outcome before the call does
	TimeoutSeconds, HeartbeatSeconds *expr.Query

	Retry []Retrier
	Catch []Catcher

	Branches []*MachineState // the first state of each branch, or of the processor
	Map      *MapSettings
}

// Exit is a way out of a state.
type Exit struct {
	Pointer string
	Next    *MachineState // nil ends the machine, branch or iteration
	// Output gives the state's output. Nil is the result, or the raw input in a state that has none.
	Output *expr.Query
	Assign *expr.Query // gives an object of the variables to set
}

// ChoiceRule is a top-level rule of a Choice.
type ChoiceRule struct {
	Test *expr.Query // gives a boolean
	Exit
}

// Retrier is an entry of Retry, with the defaults filled in.
type Retrier struct {
	ErrorEquals     []string
	MaxAttempts     int64
	IntervalSeconds float64
	BackoffRate     float64
	MaxDelaySeconds float64 // 0 for none
	Jitter          bool
}

// Catcher is an entry of Catch.
type Catcher struct {
	ErrorEquals []string
	Exit
}

// MapSettings are the fields that only a Map has.
type MapSettings struct {
	Distributed    bool
	ItemSelector   *expr.Query
	MaxConcurrency *expr.Query

	ToleratedFailureCount, ToleratedFailurePercentage *expr.Query

	// A Map has a batcher if either limit is set.
	MaxItemsPerBatch, MaxInputBytesPerBatch, BatchInput *expr.Query

	// The reader gets {"Resource", "Parameters", "ReaderConfig"} and gives an array. The writer gets
	// {"Resource", "Parameters", "WriterConfig", "Results"} and gives the Map's result.
	Reader, Writer *HostTask
	MaxItems       *expr.Query
}

// HostTask is a Map's reader or writer.
type HostTask struct {
	Task      *Task
	Arguments *expr.Query
}
