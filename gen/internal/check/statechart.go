package check

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

type statechartChecker struct {
	*chartChecker
	declared []*model.State
	sources  map[*model.State]doc.Node
	// A fault has left these states' kind or place in doubt, so nothing more is said of them.
	doubtful map[*model.State]bool
	orphans  bool // some state's parent is unknown, so any state may be missing a child
}

func (c *checker) statechart(root doc.Node) model.Document {
	s := &statechartChecker{chartChecker: c.newChart(), sources: map[*model.State]doc.Node{}, doubtful: map[*model.State]bool{}}
	c.shape.OK(root.Member("$fsm"))
	c.shape.Unknown(root)
	s.nameless = !c.shape.OK(root.Member("states"))
	for _, n := range c.items(root.Member("states")) {
		if c.shape.OK(n) {
			s.state(n)
		} else {
			s.orphans = true
		}
	}
	s.link()
	for _, state := range s.declared {
		s.settleKind(state)
	}
	initial := root.Member("initial")
	s.chart.Initial = s.resolve(initial, codeStatechart, initial.Pointer)
	if state := s.chart.Initial; state != nil && state.Parent != nil {
		c.fail(initial, codeStatechart, "the chart must start in a state without a parent, and %q lies in %q", state.ID, state.Parent.ID)
	}
	for _, n := range c.items(root.Member("transitions")) {
		if c.shape.OK(n) {
			s.transition(n)
		}
	}
	return s.document()
}

var stateKinds = map[string]model.StateKind{
	"atomic": model.Atomic, "compound": model.Compound, "parallel": model.Parallel,
	"final": model.Final, "history": model.ShallowHistory,
}

func (c *statechartChecker) state(n doc.Node) {
	c.expect(n, "id")
	misspelt := c.shape.Unknown(n)
	state := c.declare(n, codeStatechart)
	c.declared, c.sources[state] = append(c.declared, state), n
	if namesake := c.byID[state.ID]; namesake != state {
		c.doubtful[state], c.doubtful[namesake] = true, true
	}
	if !c.expect(n, "parent", "initial", "type", "history", "final") || misspelt {
		c.doubtful[state] = true
		c.orphans = c.orphans || misspelt && !n.Member("parent").Exists()
	}
	typeName, typed := c.text(n.Member("type"))
	mode, history := c.text(n.Member("history"))
	final := c.flag(n.Member("final"))
	conflict := func(at, format string, args ...any) {
		c.failAt(n.Member(at), codeStatechart, n.Pointer, format, args...)
		c.doubtful[state] = true
	}
	switch state.Kind = stateKinds[typeName]; {
	case final && history:
		conflict("final", "a history state cannot be final")
	case final && typed && typeName != "final":
		conflict("final", `a state of type %q cannot have "final": true`, typeName)
	case history && typed && typeName != "history":
		conflict("history", `a state of type %q cannot have "history"`, typeName)
	case final:
		state.Kind = model.Final
	case mode == "deep":
		state.Kind = model.DeepHistory
	case history:
		state.Kind = model.ShallowHistory
	}
	state.Entry, state.Exit = c.effects(n.Member("entry")), c.effects(n.Member("exit"))
}

// link builds the tree and numbers it. A state whose parent is at fault stands at the root.
func (c *statechartChecker) link() {
	for _, state := range c.declared {
		n := c.sources[state].Member("parent")
		if state.Parent = c.resolve(n, codeStatechart, n.Pointer); state.Parent == state {
			c.fail(n, codeStatechart, "the state %q cannot be its own parent", state.ID)
			state.Parent = nil
		}
		if state.Parent == nil && n.Exists() {
			c.doubtful[state], c.orphans = true, true
		}
	}
	parentOf := func(state *model.State) []*model.State { return present(state.Parent) }
	for _, cycle := range digraph.Cycles(c.declared, parentOf) {
		c.fail(c.sources[cycle[0]].Member("parent"), codeStatechart, "a state cannot lie inside itself: its parents are %s",
			digraph.Trail(cycle, func(state *model.State) string { return state.ID }))
		for _, state := range cycle {
			state.Parent, c.doubtful[state], c.orphans = nil, true, true
		}
	}
	below := map[*model.State][]*model.State{}
	for _, state := range c.declared {
		parent := state.Parent
		below[parent] = append(below[parent], state)
		switch {
		case parent == nil:
			c.chart.Roots = append(c.chart.Roots, state)
		case state.IsHistory():
			parent.Histories = append(parent.Histories, state)
		default:
			parent.Children = append(parent.Children, state)
		}
	}
	c.number(nil, below)
}

func (c *statechartChecker) number(parent *model.State, below map[*model.State][]*model.State) {
	for _, state := range below[parent] {
		state.Index = len(c.chart.States)
		c.chart.States = append(c.chart.States, state)
		c.number(state, below)
		state.Last = len(c.chart.States) - 1
	}
}

// present returns the pointers that are not nil.
func present[T any](pointers ...*T) []*T {
	return slices.DeleteFunc(pointers, func(p *T) bool { return p == nil })
}

// settleKind infers a compound state, and checks that the state has what its kind needs and no more.
func (c *statechartChecker) settleKind(state *model.State) {
	n := c.sources[state]
	if c.doubtful[state] {
		return
	}
	if state.Kind == model.Atomic && len(state.Children) > 0 && !n.Member("type").Exists() {
		state.Kind = model.Compound
	}
	if len(state.Children) == 0 && (c.orphans || c.nameless) && !state.IsHistory() {
		c.doubtful[state] = state.Kind != model.Final
		return
	}
	if problem := c.kindProblem(state); problem != "" {
		c.fail(n, codeStatechart, "the state %q %s", state.ID, problem)
		c.doubtful[state] = true
	} else if initial := n.Member("initial"); state.Kind == model.Compound {
		c.initialChild(state, initial)
	} else if initial.Exists() {
		c.fail(initial, codeStatechart, `only a compound state has an "initial", and %q %s`, state.ID, whyNotCompound(state))
	}
}

func whyNotCompound(state *model.State) string {
	if state.Kind == model.Parallel {
		return "enters all its regions"
	}
	return `has no children; a child names it as its "parent"`
}

func (c *statechartChecker) kindProblem(state *model.State) string {
	n, childless := c.sources[state], state.Last == state.Index
	switch {
	case state.Kind == model.Parallel && len(state.Children) == 0:
		return `is parallel and has no regions; a region names it as its "parent"`
	case state.Kind == model.Atomic && len(state.Children) > 0:
		return "is atomic, so it cannot have children"
	case state.Kind == model.Atomic && !childless:
		return "has a history state and no other children to remember"
	case state.Kind == model.Final && !childless:
		return "is final, so it cannot have children"
	case !state.IsHistory():
		return ""
	case !childless:
		return "is a history state, so it cannot have children"
	case state.Parent == nil:
		return `is a history state, so it needs a "parent"`
	case !n.Member("history").Exists():
		return `is a history state, so it needs "history": "shallow" or "deep"`
	case len(state.Entry)+len(state.Exit) > 0:
		return "is a history state, so it cannot have effects"
	}
	return ""
}

func (c *statechartChecker) initialChild(state *model.State, n doc.Node) {
	if !n.Exists() {
		c.fail(n, codeStatechart, `the compound state %q needs "initial", the child to start in`, state.ID)
		return
	}
	switch state.Initial = c.resolve(n, codeStatechart, n.Pointer); {
	case state.Initial == nil || c.doubtful[state.Initial] && state.Initial.Parent == nil:
	case state.Initial.Parent != state:
		c.fail(n, codeStatechart, "%q must start in one of its own children, and %q is not one", state.ID, state.Initial.ID)
	case state.Initial.IsHistory():
		c.fail(n, codeStatechart, "%q cannot start in the history state %q", state.ID, state.Initial.ID)
	}
}
