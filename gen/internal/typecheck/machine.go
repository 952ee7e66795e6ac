package typecheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// entry is what is known as a state of a machine is entered.
type entry struct {
	input     *shape.Type
	variables *shape.Type // an object of those that may be set
}

var unknownEntry = entry{shape.AnyType, shape.AnyType}

// passage is one way from a state to another, or to the end of its branch.
type passage struct {
	from   *model.MachineState // nil at the start of the run
	to     *model.MachineState
	caught bool
	entry
}

// machine follows types through a state machine.
type machine struct {
	*checker
	*model.Machine
	entries map[*model.MachineState]entry               // only of the states that can be reached
	first   map[*model.MachineState]*model.MachineState // the state that begins each one's branch, or the machine
	ends    map[*model.MachineState]*shape.Type         // the output of each branch, by its first state

	mapsMayBeEmpty bool
}

func (c *checker) checkMachine(source *model.Machine, types *Types) {
	c.definite = true
	m := &machine{
		checker: c, Machine: source, entries: map[*model.MachineState]entry{},
		first: map[*model.MachineState]*model.MachineState{}, ends: map[*model.MachineState]*shape.Type{},
	}
	m.quietly(m.settle)

	arrivals := map[*model.MachineState][]passage{m.Start: {m.start()}}
	visits, sound := make([]*visit, len(m.States)), make([]bool, len(m.States))
	for i, state := range m.States {
		known, reachable := m.entries[state]
		if !reachable { // a fault blocks every way to it
			known = unknownEntry
		}
		faults := m.faults
		visits[i] = m.visit(state, known)
		sound[i] = m.faults == faults
		for _, p := range visits[i].passages {
			if reachable {
				arrivals[p.to] = append(arrivals[p.to], p)
			}
		}
	}
	for i, state := range m.States {
		for _, use := range visits[i].uses {
			all := shape.Join(use.given, orNever(types.Arguments[use.task].Input))
			types.Arguments[use.task] = Arguments{all, shape.NullType}
		}
		if sound[i] && len(visits[i].uses) > 0 { // or else a misfit would only repeat the query's fault
			m.checkUses(state, arrivals[state])
		}
	}
	types.Result = orNever(m.ends[m.Start])
}

func orNever(t *shape.Type) *shape.Type {
	if t == nil {
		return shape.NeverType
	}
	return t
}

func (m *machine) start() passage {
	return passage{to: m.Start, entry: entry{jsonOf(m.bindings.Input), shape.ObjectOf()}}
}

// settle finds each state's entry. Entries only grow, and a union is bounded,
// so a state is visited a bounded number of times.
func (m *machine) settle() {
	var queue worklist[*model.MachineState]
	m.entries[m.Start], m.first[m.Start] = m.start().entry, m.Start
	queue.add(m.Start)
	m.spread(&queue)

	// Until now a Map waited for its processor's output. One that has none can still give an empty array.
	m.mapsMayBeEmpty = true
	for _, state := range m.States {
		if _, reachable := m.entries[state]; reachable && state.Type == model.MapState {
			queue.add(state)
		}
	}
	m.spread(&queue)
}

func (m *machine) spread(queue *worklist[*model.MachineState]) {
	for state := range queue.all {
		for _, p := range m.visit(state, m.entries[state]).passages {
			first := m.first[state]
			if p.to == nil {
				old := orNever(m.ends[first])
				if m.ends[first] = shape.Join(old, p.input); m.ends[first] != old && state.Parent != nil {
					queue.add(state.Parent)
				}
				continue
			}
			old, seen := m.entries[p.to]
			if seen {
				p.entry = entry{shape.Join(old.input, p.input), withVariables(old.variables, p.variables, shape.Join)}
			}
			if p.to.Parent == state {
				first = p.to
			}
			if p.entry != old {
				m.entries[p.to], m.first[p.to] = p.entry, first
				queue.add(p.to)
			}
		}
	}
}

// withVariables adds more to have, and returns have itself if that changes nothing.
// Merge gives the type of a variable that is in both.
func withVariables(have, more *shape.Type, merge func(...*shape.Type) *shape.Type) *shape.Type {
	if have.Form != shape.Object || more.Form != shape.Object || more.Elem != nil {
		return shape.AnyType
	}
	members, shared := have.Members, true // sorted by name
	next := 0
	for _, variable := range more.Members {
		at, found := next, next < len(members) && members[next].Name == variable.Name
		if !found {
			at, found = slices.BinarySearchFunc(members, variable.Name, func(m shape.Member, name string) int { return cmp.Compare(m.Name, name) })
		}
		next = at + 1
		old := shape.NeverType
		if found {
			old = members[at].Type
		}
		if found && old == variable.Type {
			continue
		}
		merged := shape.Widen(merge(old, variable.Type))
		if found && merged == old {
			continue
		}
		if shared {
			members, shared = slices.Clone(members), false
		}
		if !found {
			members = slices.Insert(members, at, shape.Member{Name: variable.Name, Optional: true})
		}
		members[at].Type = merged
	}
	if shared {
		return have
	}
	return shape.ObjectOf(members...)
}

// checkUses tries each way into the state by itself: it is enough that one always fails.
func (m *machine) checkUses(state *model.MachineState, arrivals []passage) {
	refused := map[string]bool{}
	try := func(known entry, when string) {
		var uses []use
		m.quietly(func() { uses = m.visit(state, known).uses })
		for _, use := range uses {
			signature := m.bindings.Tasks[use.task.Name]
			if signature == nil || refused[use.pointer] {
				continue
			}
			if message := whyMisfit(use.task, inputParameter, use.given, signature.Input); message != "" {
				refused[use.pointer] = true
				m.refuse(codeMisfit, use.pointer, when+message)
			}
		}
	}
	try(unknownEntry, "")
	for _, p := range arrivals {
		try(p.entry, p.describe()+", ")
	}
}

func (p passage) describe() string {
	switch {
	case p.from == nil:
		return "at the start of the run"
	case p.caught:
		return fmt.Sprintf("after a catcher of state %q", p.from.Name)
	case p.to.Parent == p.from:
		return fmt.Sprintf("inside state %q", p.from.Name)
	}
	return fmt.Sprintf("after state %q", p.from.Name)
}
