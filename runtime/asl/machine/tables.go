// Package machine steps a generated state machine of the Amazon States Language.
// Generated code fills its tables; applications use packages workflow and asl.
package machine

import (
	"context"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/value"
)

// Machine is a compiled document. It implements stepper.Definition.
type Machine struct {
	Name           string
	Start          int
	States         []State // from 1, so that 0 can mean the end
	TimeoutSeconds float64
	Tasks          []graph.Task
	Document       graph.Text
	Settings       map[string]string // see [Machine.With]
	Numbers        []NumberSetting
}

// With returns the machine with its placeholders filled. Bind refuses one that is empty.
func (m *Machine) With(settings map[string]string) *Machine {
	filled := *m
	filled.Settings = settings
	return &filled
}

// Query evaluates a field. If the code of its error is a States error's name, such as
// States.IntrinsicFailure, the state fails with that.
type Query func(ctx context.Context, scope *Scope) (value.Value, error)

// Fixed returns the query of a number that the document spells out.
func Fixed(number float64) Query {
	return func(context.Context, *Scope) (value.Value, error) { return value.Float(number), nil }
}

// Text returns the query of a string that the document spells out.
func Text(text string) Query {
	return func(context.Context, *Scope) (value.Value, error) { return value.String(text), nil }
}

// Type is a state's Type.
type Type uint8

// The types of state.
const (
	Pass Type = iota + 1
	Task
	Choice
	Wait
	Succeed
	Fail
	Parallel
	Map
)

// State is a row of a [Machine]. A query is nil where the document has no such field.
type State struct {
	Name    string
	Type    Type
	JSONata bool

	// Arguments gives what a Task or the branches get, the result of a Pass, or the items of a Map.
	// Nil is the raw input.
	Arguments Query
	Exit

	// Choose returns the index in Choices of the first rule that holds, or of the default; -1 for neither.
	Choose  func(ctx context.Context, scope *Scope) (int, error)
	Choices []Exit

	Seconds, Timestamp Query
	Error, Cause       Query

	Task                             *graph.Task
	Callback                         bool // the outcome comes with the task's token
	EarlyCallback                    bool // it may, while the call is under way
	TimeoutSeconds, HeartbeatSeconds Query

	Retry []Retrier
	Catch []Catcher

	Branches []int // the first state of each branch, or of the processor
	Map      *MapSettings
}

func (s *State) hasToken() bool { return s.Callback || s.EarlyCallback }

// Exit is a way out of a state.
type Exit struct {
	Next   int   // 0 ends the machine, branch or iteration
	Output Query // nil is the result, or the raw input in a state that has none
	Assign Query // gives an object of the variables to set
}

// Retrier is an entry of Retry.
type Retrier struct {
	ErrorEquals     []string
	MaxAttempts     int64
	IntervalSeconds float64
	BackoffRate     float64
	MaxDelaySeconds float64 // 0 for none
	Jitter          bool
}

// Catcher is an entry of Catch. Its result is the error output.
type Catcher struct {
	ErrorEquals []string
	Exit
}

// MapSettings are the fields that only a Map has.
type MapSettings struct {
	Distributed    bool
	ItemSelector   Query
	MaxConcurrency Query

	ToleratedFailureCount, ToleratedFailurePercentage Query

	MaxItemsPerBatch, MaxInputBytesPerBatch, BatchInput Query

	Reader, Writer *HostTask
	MaxItems       Query
}

// HostTask is a Map's reader or writer. A writer's arguments have the outputs as their result.
type HostTask struct {
	Task      *graph.Task
	Arguments Query
}
