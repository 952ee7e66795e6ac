package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

var stateTypes = map[model.StateType]kind{
	model.PassState: state, model.TaskState: task, model.ChoiceState: choice, model.WaitState: wait,
	model.SucceedState: final, model.FailState: failure, model.ParallelState: group, model.MapState: group,
}

// machineScope draws the states of a machine, a branch or a processor.
type machineScope struct {
	*Diagram
	machine *model.Machine
	parent  *node
	nodes   map[*model.MachineState]*node
}

// machine needs only follow the arrows, since the language allows no unreachable state.
func (d *Diagram) machine(m *model.Machine) { d.scope(m, &d.root, m.Start) }

func (d *Diagram) scope(m *model.Machine, parent *node, first *model.MachineState) {
	d.begin(machineScope{d, m, parent, map[*model.MachineState]*node{}}.visit(first))
}

// visit draws a state and all that follows it. Nil is the scope's end.
func (m machineScope) visit(s *model.MachineState) *node {
	if m.nodes[s] != nil {
		return m.nodes[s]
	}
	if s == nil {
		m.nodes[s] = m.add(m.parent, stop)
		return m.nodes[s]
	}
	n := m.add(m.parent, stateTypes[s.Type], slices.Concat([]string{name(s.Name)}, details(s), m.retries(s))...)
	m.nodes[s] = n
	for i, first := range s.Branches {
		inside := n
		if s.Type == model.ParallelState {
			inside = m.add(n, region, fmt.Sprintf("branch %d", i+1))
		}
		m.scope(m.machine, inside, first)
	}
	for i, r := range s.Rules {
		m.connect(n, m.visit(r.Next), plain, ranked(i, len(s.Rules), "["+brief(rule(r.Test.Source.Value))+"]"))
	}
	switch {
	case s.Exit == nil || s.Type == model.SucceedState:
	case s.Type == model.ChoiceState:
		m.connect(n, m.visit(s.Exit.Next), plain, "otherwise")
	default:
		m.connect(n, m.visit(s.Exit.Next), plain)
	}
	for _, catcher := range s.Catch {
		m.connect(n, m.visit(catcher.Next), caught, "catch "+errorNames(catcher.ErrorEquals))
	}
	return n
}

func details(s *model.MachineState) []string {
	all := []string{seconds("wait", s.Seconds), field("until", s.Timestamp), field("error", s.Error)}
	if s.Callback {
		all = append(all, "waits for its token")
	}
	if s.Type == model.ParallelState {
		all = append(all, "parallel")
	}
	if s.Map != nil {
		all = append(all, "for each item")
		if limit := s.Map.MaxConcurrency; limit != nil && limit.Source.Value.String() != "0" { // 0 is no limit
			all = append(all, field("concurrency", limit))
		}
	}
	return append(all, seconds("timeout", s.TimeoutSeconds), seconds("heartbeat", s.HeartbeatSeconds))
}

func (m machineScope) retries(s *model.MachineState) []string {
	all := make([]string, len(s.Retry))
	for i, retrier := range s.Retry {
		attempts := fmt.Sprint(retrier.MaxAttempts)
		for _, n := range m.machine.Numbers {
			if n.State == s && n.Retrier == i && n.Field == "MaxAttempts" {
				attempts = "${" + name(n.Setting) + "}"
			}
		}
		all[i] = "retry ×" + attempts + " on " + errorNames(retrier.ErrorEquals)
	}
	return all
}

func errorNames(errors []string) string {
	names := make([]string, len(errors))
	for i, text := range errors {
		names[i] = name(text)
	}
	return brief(strings.Join(names, ", "))
}

func field(label string, q *expr.Query) string {
	if q == nil {
		return ""
	}
	return label + " " + brief(bare(q.Source.Value))
}

func seconds(label string, q *expr.Query) string {
	if q != nil {
		if n, ok := q.Source.Value.Float(); ok {
			return label + " " + duration(n*1000)
		}
	}
	return field(label, q)
}
