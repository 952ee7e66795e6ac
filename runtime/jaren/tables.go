// Package jaren steps a generated Jaren workflow. Generated code calls it; applications use package workflow.
package jaren

import (
	"context"
	"sync"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/value"
)

// Workflow is a compiled workflow.
type Workflow struct {
	Name    string
	Label   string
	States  []State // from 1, so that the zero Route leads nowhere
	Initial int
	Tasks   []graph.Task
	// Route returns the first way out of a choice or wait that its event and guards allow.
	Route     func(ctx context.Context, state int, scope *Scope) (Route, error)
	Documents *Documents

	// The checks tell whether stored JSON still fits the Go types bound to it.
	CheckInput  func(value.Value) error
	CheckEvents map[string]func(value.Value) error
	// What no query reads need not fit, unless it is the current data.
	ReadsInput, ReadsEvent bool

	expanded sync.Once
}

// Documents are the canonical texts that identify a revision.
type Documents struct {
	Source, Control graph.Text
	DAGs            []graph.Text // by state
}

// Kind is the form of a state.
type Kind uint8

// The forms.
const (
	Work Kind = iota + 1
	Choice
	Wait
	Flow
	Final
)

// State is a state of a [Workflow].
type State struct {
	ID      string
	Kind    Kind
	Parent  int
	Initial int   // of a flow
	Limit   int64 // 0 for none

	Then, Catch, After Route
	Delay              float64

	// Work is a Task and perhaps its With, or a Graph and perhaps its Evaluate.
	Task     *graph.Task
	With     func(ctx context.Context, input value.Value) (value.Value, error)
	Graph    *graph.Graph
	Evaluate graph.Evaluator

	Input       func(ctx context.Context, scope *Scope) (value.Value, error) // nil for the current data
	CheckResult func(value.Value) error
	ResultRead  bool // some query reads its entry in `results`
}

// Route is a way out of a state.
type Route struct {
	To         int
	Transition int // its index in the lowered chart
}

const oneTaskNodes = 3

// TaskNode is the index of the task in the graph of work that is one task.
const TaskNode = 1

// expand gives each state whose work is one task the graph that the format lowers it to.
func (w *Workflow) expand() {
	for i := range w.States {
		state := &w.States[i]
		if state.Task == nil {
			continue
		}
		pointer := state.ID + "/work"
		state.Graph = &graph.Graph{Output: oneTaskNodes - 1, Nodes: []graph.Node{
			{ID: "input", Pointer: pointer},
			{
				ID: "task", Pointer: pointer, From: []int{0}, Task: state.Task,
				Computed: state.With != nil, Checkpoint: true, Check: state.CheckResult,
			},
			{ID: "output", Pointer: pointer, From: []int{TaskNode}, Checkpoint: true},
		}}
		state.Evaluate = func(ctx context.Context, _ int, run *graph.Frame) (input, with value.Value, err error) {
			with, err = state.With(ctx, run.Values[0])
			return run.Values[0], with, err
		}
	}
}
