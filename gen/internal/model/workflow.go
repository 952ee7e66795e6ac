package model

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// Workflow is a Jaren workflow.
type Workflow struct {
	Revision string // the declared label
	Initial  *Step
	Steps    []*Step  // in the order of the lowered chart's states
	Events   []string // sorted, without the "event:" prefix

	Document value.Value // the source, canonical
	Control  value.Value // the lowered chart
	Lowered  value.Value // {version, revision, fsm, dags, specs, sources}
}

// StepKind is the form of a workflow's state.
type StepKind uint8

// The forms.
const (
	WorkStep StepKind = iota
	ChoiceStep
	WaitStep
	FlowStep
	FinalStep
)

// Step is a state of a workflow.
type Step struct {
	ID     string   // its JSON Pointer
	Path   []string // the names of the enclosing flows, then its own
	Index  int      // in Workflow.Steps
	Kind   StepKind
	Parent *Step // the enclosing flow; nil at the top
	Limit  int64 // 0 for none

	Work      *DAG
	Shorthand bool        // Work was written as one task
	Input     *expr.Query // nil for the default
	Initial   *Step       // of a flow

	Then, Catch *Route
	Routes      []*Route // a choice's branches and then its otherwise, or a wait's events
	After       *Route
}

// Route is a way out of a step: one transition of the lowered chart.
type Route struct {
	Transition int    // its index in the lowered chart
	Pointer    string // in the source document
	To         *Step
	Event      string      // for a wait's event
	Guard      *expr.Query // nil for none
	Delay      float64     // for After, in milliseconds
}
