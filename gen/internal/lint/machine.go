package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func (l *linter) machine(m *model.Machine) {
	f, exits := newFlow(len(m.States)), make([][]*model.Exit, len(m.States))
	for i, state := range m.States {
		exits[i] = l.exits(state)
		for _, exit := range exits[i] {
			if exit.Next == nil {
				f.ends = append(f.ends, i)
			} else {
				f.link(i, exit.Next.Index)
			}
		}
		for _, first := range state.Branches {
			f.all[i] = append(f.all[i], first.Index)
		}
		if state.Type == model.FailState {
			f.ends = append(f.ends, i)
		}
	}
	reached := f.all.reached(m.Start.Index)
	variables := newData()
	for i, state := range m.States {
		if reached[i] {
			noteVariables(variables, state, exits[i])
		} else if state.Parent == nil || reached[state.Parent.Index] {
			l.warnName(codeUnreachable, state.Pointer, "the state %q can never be entered", state.Name)
		}
	}
	for _, loop := range f.traps(reached) {
		l.trap(m.States[loop[0]].Pointer, digraph.Trail(loop, func(i int) string { return m.States[i].Name }))
	}
	for r := range variables.tooEarly(f.all) {
		hint := ""
		if variables.byName[r.name].setInto == nil {
			hint = suggest(l, r.name, variables.byName)
		}
		l.warn(codeNeverThere, r.pointer, "the variable $%s is never set before this state%s", r.name, hint)
	}
}

// exits returns the ways out that can be taken, and warns of the rules and handlers that never apply.
func (l *linter) exits(state *model.MachineState) []*model.Exit {
	var exits []*model.Exit
	rules := newEarlier()
	for i, rule := range state.Rules {
		o := ruleOption(rule)
		if reason := rules.shadow(o); reason != "" {
			l.warn(codeShadowed, rule.Pointer, "this rule is never chosen: %s", reason)
			continue
		}
		rules.add(o)
		exits = append(exits, &state.Rules[i].Exit)
	}
	if state.Exit != nil {
		exits = append(exits, state.Exit)
	}
	retried, caught := handled{}, handled{}
	for i, retrier := range state.Retry {
		l.applies(retried, "retrier", fmt.Sprintf("%s/Retry/%d", state.Pointer, i), retrier.ErrorEquals)
	}
	for i, catcher := range state.Catch {
		if l.applies(caught, "catcher", catcher.Pointer, catcher.ErrorEquals) {
			exits = append(exits, &state.Catch[i].Exit)
		}
	}
	return exits
}

// ruleOption leaves out of a rule's text what plays no part in its test.
func ruleOption(rule model.ChoiceRule) option {
	o := guarded(rule.Pointer, rule.Test)
	if o.text != "" {
		var members []string
		for name, node := range rule.Test.Source.Members() {
			if !slices.Contains([]string{"Next", "Assign", "Output", "Comment"}, name) {
				members = append(members, name+":"+node.Value.String())
			}
		}
		slices.Sort(members)
		o.text = strings.Join(members, ",")
	}
	return o
}

const (
	taskFailed  = "States.TaskFailed"
	uncatchable = "States.Runtime"
)

// beyondTaskFailed are the names that match a timeout, which States.TaskFailed does not.
var beyondTaskFailed = []string{"States.ALL", "States.Timeout", "States.HeartbeatTimeout"}

// handled holds the pointer of the first retrier, or catcher, that lists each error.
type handled map[string]string

// applies reports whether any error gets as far as a handler, and warns if none does.
func (l *linter) applies(before handled, kind, pointer string, errorEquals []string) bool {
	var reason string
	applies := false
	for _, name := range errorEquals {
		switch {
		case name == uncatchable:
			reason = cmp.Or(reason, "nothing can handle "+uncatchable)
		case before[name] != "":
			reason = fmt.Sprintf("the one at %s comes first and takes %q", before[name], name)
		case before[taskFailed] != "" && !slices.Contains(beyondTaskFailed, name):
			reason = fmt.Sprintf("the one at %s comes first, and its %s takes every error but a timeout", before[taskFailed], taskFailed)
		default:
			applies = true
		}
	}
	for _, name := range errorEquals {
		before[name] = cmp.Or(before[name], pointer)
	}
	if !applies {
		l.warn(codeShadowed, pointer, "this %s never applies: %s", kind, reason)
	}
	return applies
}

// noteVariables records what a state reads and sets. All of it reads the values from before the state.
func noteVariables(variables *data, state *model.MachineState, exits []*model.Exit) {
	queries := []*expr.Query{state.Arguments, state.Seconds, state.Timestamp, state.Error, state.Cause, state.TimeoutSeconds, state.HeartbeatSeconds}
	for _, rule := range state.Rules {
		queries = append(queries, rule.Test)
	}
	if m := state.Map; m != nil {
		queries = append(queries, m.ItemSelector, m.MaxConcurrency, m.ToleratedFailureCount, m.ToleratedFailurePercentage,
			m.MaxItemsPerBatch, m.MaxInputBytesPerBatch, m.BatchInput, m.MaxItems)
		for _, host := range []*model.HostTask{m.Reader, m.Writer} {
			if host != nil {
				queries = append(queries, host.Arguments)
			}
		}
	}
	for _, exit := range exits {
		if queries = append(queries, exit.Output, exit.Assign); exit.Assign == nil || exit.Next == nil {
			continue
		}
		for name := range exit.Assign.Source.Members() {
			variable := variables.named(strings.TrimSuffix(name, ".$"))
			variable.setInto = append(variable.setInto, exit.Next.Index)
		}
	}
	for _, q := range queries {
		variables.noteReads(state.Index, readsOf(q, model.RootVariables))
	}
}
