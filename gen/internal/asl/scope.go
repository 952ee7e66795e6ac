package asl

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

const maxNameLength = 80

// scope is one States object: that of the machine, a branch or a processor.
type scope struct {
	parent *model.MachineState
	outer  *scope
	inner  []*scope

	names    []string
	states   map[string]*model.MachineState
	leadsTo  map[*model.MachineState][]*model.MachineState
	ends     bool // some state is terminal
	looseEnd bool // a transition is at fault, so nothing is known of what it would reach

	assigned []variable
	sets     map[string]bool // the same names, known before any state is lowered
}

// variable is a member of an Assign.
type variable struct {
	name string
	at   doc.Node
}

// lowerScope lowers the states of a machine, branch or processor, and returns the first.
func (c *checker) lowerScope(s *scope, machine doc.Node) *model.MachineState {
	fields := c.accepted(machine)
	states := fields.Member("States")
	if !states.Exists() {
		return nil
	}
	s.states, s.leadsTo = map[string]*model.MachineState{}, map[*model.MachineState][]*model.MachineState{}
	s.sets = map[string]bool{}
	for name, node := range states.Members() {
		s.names = append(s.names, name)
		s.states[name] = &model.MachineState{Name: name, Pointer: node.Pointer, Parent: s.parent}
		s.foresee(node)
	}
	start := c.target(s, nil, fields.Member("StartAt"))
	for name, node := range states.Members() {
		c.declare(name, node)
		c.lowerState(s, s.states[name], node)
	}
	if s.looseEnd {
		return start
	}
	reached := s.reachedFrom(start)
	for name, node := range states.Members() {
		if !reached[s.states[name]] {
			c.failName(node, codeUnreachable, "no transition leads from %q to the state %q", start.Name, name)
		}
	}
	if !s.ends {
		c.failName(states, codeNoEnd, `these states never end: one must be a Succeed or a Fail, or have "End": true`)
	}
	return start
}

func (c *checker) declare(name string, state doc.Node) {
	if length := utf8.RuneCountInString(name); length == 0 || length > maxNameLength {
		c.failName(state, codeName, "a state's name must have 1 to %d characters, not %d", maxNameLength, length)
	}
	if earlier, ok := c.declared[name]; ok {
		c.failName(state, codeDuplicateName, "the state at %s is called %q too; names must differ in the whole document", earlier.Pointer, name)
	}
	c.declared[name] = state
	c.fixedName(name, state)
}

// target resolves a StartAt, Next or Default. If it is absent, the schema has refused that.
func (c *checker) target(s *scope, from *model.MachineState, n doc.Node) *model.MachineState {
	if to := s.states[text(n)]; to != nil && n.Exists() {
		s.leadsTo[from] = append(s.leadsTo[from], to)
		return to
	}
	s.looseEnd = true
	if n.Exists() && c.fixed(n, "a state's name") {
		hint := c.suggest(text(n), s.names)
		if hint == "" && (s.parent != nil || len(s.inner) > 0) {
			hint = "; a transition cannot enter or leave a branch or a processor"
		}
		c.fail(n, codeTarget, `there is no state %q in this "States" object%s`, text(n), hint)
	}
	return nil
}

func (s *scope) reachedFrom(start *model.MachineState) map[*model.MachineState]bool {
	reached := map[*model.MachineState]bool{start: true}
	for queue := []*model.MachineState{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range s.leadsTo[queue[0]] {
			if !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	return reached
}

// foresee notes the variables that a state sets on any way out.
func (s *scope) foresee(state doc.Node) {
	for _, way := range slices.Concat([]doc.Node{state}, state.Member("Choices").Items(), state.Member("Catch").Items()) {
		for name := range way.Member("Assign").Members() {
			s.sets[strings.TrimSuffix(name, ".$")] = true
		}
	}
}

// reaches reports whether this scope or one around it sets a variable.
func (s *scope) reaches(name string) bool { return s != nil && (s.sets[name] || s.outer.reaches(name)) }

// noteVariables checks the names that an Assign sets. In a template they may end in ".$".
func (c *checker) noteVariables(s *scope, assign doc.Node, template bool) {
	for name, member := range assign.Members() {
		if template {
			name = strings.TrimSuffix(name, ".$")
		}
		if aslexpr.IsVariableName(name) {
			s.assigned = append(s.assigned, variable{name, member})
		} else if c.fixedName(name, member) {
			c.failName(member, codeVariableName, `%q cannot be a variable: a name is an identifier of up to %d characters, and not "states"`, name, maxNameLength)
		}
	}
}

// checkVariables refuses to set a variable that an enclosing scope sets.
func (c *checker) checkVariables(s *scope, outer map[string]doc.Node) {
	own := map[string]doc.Node{}
	for _, v := range s.assigned {
		if other, ok := outer[v.name]; ok {
			c.failName(v.at, codeOuterVariable, "a branch or processor cannot set $%s, which is set outside it at %s", v.name, other.Pointer)
		} else {
			own[v.name] = v.at
		}
	}
	maps.Copy(outer, own)
	for _, inner := range s.inner {
		c.checkVariables(inner, outer)
	}
	for name := range own {
		delete(outer, name)
	}
}
