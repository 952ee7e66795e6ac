package model

import "github.com/jarengen/jarengen/gen/internal/expr"

// Chart is a statechart, or a flat machine lowered onto one.
type Chart struct {
	Flat        bool
	Initial     *State // nil in a flat machine that leaves the choice to its host
	Roots       []*State
	States      []*State      // in tree order
	Transitions []*Transition // in document order
	Events      []string      // sorted
	Effects     []string      // sorted
}

// StateKind is a state's type.
type StateKind uint8

// The kinds of state.
const (
	Atomic StateKind = iota
	Compound
	Parallel
	Final // a flat machine may leave a final state
	ShallowHistory
	DeepHistory
)

// State is a state of a chart.
type State struct {
	ID          string
	Pointer     string
	Index       int // in Chart.States
	Last        int // the Index of its last descendant, or its own
	Kind        StateKind
	Parent      *State   // nil for a root
	Initial     *State   // of a compound state
	Children    []*State // without history states
	Histories   []*State
	Entry, Exit []*Effect
	Transitions []*Transition // those that leave it, in document order
}

// Contains reports whether other is s or lies below it.
func (s *State) Contains(other *State) bool { return s.Index <= other.Index && other.Index <= s.Last }

// IsHistory reports whether s is a history state, shallow or deep.
func (s *State) IsHistory() bool { return s.Kind == ShallowHistory || s.Kind == DeepHistory }

// Trigger is what makes a transition a candidate.
type Trigger uint8

// The triggers.
const (
	OnEvent Trigger = iota
	OnAnyEvent
	After
	Always
	Done
)

// Transition is a transition of a chart.
type Transition struct {
	Index    int
	Pointer  string
	From, To *State
	Trigger  Trigger
	Event    string      // for OnEvent
	Delay    float64     // for After, in milliseconds
	Guard    *expr.Query // nil for none
	Effects  []*Effect
	Internal bool   // also set for a flat machine's self-transition
	Domain   *State // the state whose active descendants it exits; nil for the whole chart
}

// Effect is a request to the host.
type Effect struct {
	Run     string
	With    *expr.Query // nil for none
	Pointer string
}
