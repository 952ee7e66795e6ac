package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

func checkText(text string) (*model.Document, []doc.Diagnostic) {
	var report doc.Report
	return Document(doc.Node{Value: value.MustParse(text)}, "", &report), report.Diagnostics
}

func accept(t *testing.T, text string) *model.Document {
	t.Helper()
	checked, faults := checkText(text)
	require.Empty(t, faults)
	return checked
}

func workflowOf(states string) string {
	return `{"$workflow": "0.2", "revision": "r", "initial": "a", "states": {` + states + `}}`
}

func TestTreeOrderAndDomains(t *testing.T) {
	chart := accept(t, `{"$fsm": "0.2", "initial": "top", "states": [
		{"id": "x", "parent": "left"}, {"id": "top", "initial": "both"}, {"id": "past", "parent": "top", "history": "deep"},
		{"id": "both", "parent": "top", "type": "parallel"}, {"id": "left", "parent": "both", "initial": "x"},
		{"id": "right", "parent": "both"}, "away"
	], "transitions": [
		{"from": "x", "to": "x"}, {"from": "x", "to": "right"}, {"from": "x", "to": "left"}, {"from": "x", "to": "past"},
		{"from": "x", "to": "away"}, {"from": "top", "to": "x"}, {"from": "both", "to": "x", "type": "internal"}
	]}`).Chart
	var order, domains []string
	for _, state := range chart.States {
		order = append(order, fmt.Sprint(state.ID, state.Last))
	}
	for _, transition := range chart.Transitions {
		domain := "-"
		if transition.Domain != nil {
			domain = transition.Domain.ID
		}
		domains = append(domains, domain)
	}
	assert.Equal(t, "top5 past1 both5 left4 x4 right5 away6", strings.Join(order, " "))
	assert.Equal(t, "left top top top - - both", strings.Join(domains, " "))
}

func TestFlatSelfTransitionIsInternal(t *testing.T) {
	chart := accept(t, `{"initial": null, "states": ["a", "b"], "transitions": [{"from": "a", "to": "a"}, {"from": "a", "event": "", "to": "b"}]}`).Chart
	assert.Nil(t, chart.Initial)
	assert.True(t, chart.Transitions[0].Internal)
	assert.False(t, chart.Transitions[1].Internal)
	assert.Equal(t, []string{""}, chart.Events)
}

func TestNodesAreSortedInWaves(t *testing.T) {
	dag := accept(t, `{"$dag": "0.1", "nodes": {
		"out": {"kind": "output"}, "b": {"kind": "query", "query": 1}, "a": {"kind": "query", "query": 1}, "in": {"kind": "input"}
	}, "edges": [{"from": "in", "to": "a"}, {"from": "in", "to": "b"}, {"from": "a", "to": "out"}]}`).DAG
	var order []string
	for i, node := range dag.Nodes {
		assert.Equal(t, i, node.Index)
		order = append(order, node.ID)
	}
	assert.Equal(t, []string{"in", "b", "a", "out"}, order)
}

func TestLowering(t *testing.T) {
	flow := accept(t, workflowOf(`
		"a": {"flow": {"initial": "x/y", "states": {"x/y": {"final": true}}}, "then": "10"},
		"10": {"work": {"task": "t", "version": "1"}, "then": "9", "catch": "9"},
		"9": {"on": [{"event": "go", "guard": true, "to": "a"}]}`)).Workflow
	assert.JSONEq(t, `{"$fsm": "0.2", "initial": "/states/a", "states": [
		{"id": "/states/9"}, {"id": "/states/10"},
		{"id": "/states/a/flow/states/x~1y", "parent": "/states/a", "final": true},
		{"id": "/states/a", "initial": "/states/a/flow/states/x~1y"}
	], "transitions": [
		{"from": "/states/9", "to": "/states/a", "event": "event:go", "guard": true},
		{"from": "/states/10", "to": "/states/9", "event": "@workflow/done"},
		{"from": "/states/10", "to": "/states/9", "event": "@workflow/error"},
		{"from": "/states/a", "to": "/states/10", "done": true}
	]}`, flow.Control.String())
	assert.JSONEq(t, `{"input": {"kind": "input"}, "output": {"checkpoint": true, "kind": "output"},
		"task": {"checkpoint": true, "kind": "task", "run": "t", "version": "1"}}`, flow.Steps[1].Work.Document.Member("nodes").String())
}

func TestSortingKeepsBindingsInOrder(t *testing.T) {
	const query = `{"$return":{"z":1,"a":{"$const":{"$let":{"y":1,"x":2}}}},"$let":{"y":{"d":1,"c":2},"x":"$y"}}`
	const sorted = `{"$let":{"y":{"c":2,"d":1},"x":"$y"},"$return":{"a":{"$const":{"$let":{"x":2,"y":1}}},"z":1}}`
	if got := sortQuery(value.MustParse(query)).String(); got != sorted {
		t.Errorf("got %s, want %s", got, sorted)
	}
}

func TestBoundedCycles(t *testing.T) {
	const end = `{"final": true}`
	loop := func(inner, limit string) string {
		return `"a": {"flow": {"initial": "in", "states": {"in": ` + inner + `, "end": ` + end + `}}, "then": "a"` + limit + `}`
	}
	for states, bounded := range map[string]bool{
		loop(end, ""):                                                      false,
		loop(end, `, "limit": 2`):                                          true,
		loop(`{"final": true, "limit": 2}`, ""):                            true,
		loop(`{"on": [{"event": "go", "to": "end"}]}`, ""):                 true,
		loop(`{"on": [], "after": {"ms": 1, "to": "end"}}`, ""):            false,
		loop(`{"on": [], "after": {"ms": 1, "to": "in"}}`, `, "limit": 2`): false,
	} {
		checked, faults := checkText(workflowOf(states))
		assert.Equal(t, bounded, checked != nil, states)
		if !bounded && assert.Len(t, faults, 1) {
			assert.Equal(t, codeUnbounded, faults[0].Code)
		}
	}
}

func TestFlowDepth(t *testing.T) {
	states := `"a": {"final": true}`
	for range maxFlowDepth {
		states = `"a": {"flow": {"initial": "a", "states": {` + states + `}}, "then": "z"}, "z": {"final": true}`
	}
	accept(t, workflowOf(states))
	_, faults := checkText(workflowOf(`"a": {"flow": {"initial": "a", "states": {` + states + `}}, "then": "z"}, "z": {"final": true}`))
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].Message, "more than 64 deep")
}

func TestLongCycleIsOneShortFault(t *testing.T) {
	const size = 5000
	states := `"a": {"on": [], "after": {"ms": 1, "to": "s0"}}`
	for i := range size {
		states += fmt.Sprintf(`, "s%d": {"work": {"task": "t", "version": "1"}, "then": "s%d", "catch": "s0"}`, i, (i+1)%size)
	}
	_, faults := checkText(workflowOf(states))
	require.Len(t, faults, 1)
	assert.Less(t, len(faults[0].Message), 300)
}

// Whatever value stands in whatever place, checking gives a model or faults, and never panics.
func TestEveryMutationIsAnswered(t *testing.T) {
	replacements := append(value.MustParse(`[null, true, -1, "", "a", "b", [], [1], {}]`).AppendChildren(nil), value.Value{})
	for _, text := range []string{
		`{"initial": "a", "states": ["a", {"id": "b", "entry": [{"run": "r", "with": 1}]}], "transitions": [{"from": "a", "to": "b", "guard": 1}]}`,
		`{"$fsm": "0.2", "initial": "a", "states": [{"id": "a", "initial": "b"}, {"id": "b", "parent": "a", "final": true},
			{"id": "h", "parent": "a", "history": "deep"}], "transitions": [{"from": "a", "to": "h", "done": true, "type": "internal"}]}`,
		workflowOf(`"a": {"work": {"task": "t", "version": "1"}, "then": "b", "limit": 1}, "c": {"choose": [{"guard": 1, "to": "a"}], "otherwise": "b"},
			"w": {"on": [{"event": "e", "to": "a"}], "after": {"ms": 1, "to": "b"}},
			"b": {"then": "c", "limit": 1, "flow": {"initial": "a", "states": {"b": {"final": true}, "a": {"then": "b", "work": {"dag":
			{"$dag": "0.1", "nodes": {"a": {"kind": "input"}, "b": {"kind": "output"}}, "edges": [{"from": "a", "to": "b"}]}}}}}}`),
	} {
		accept(t, text)
		for _, mutant := range mutants(value.MustParse(text), replacements) {
			checked, faults := checkText(mutant.String())
			require.Equal(t, checked == nil, len(faults) > 0, mutant)
			for _, fault := range faults {
				require.Regexp(t, `^JF00\d\d$`, fault.Code, mutant)
			}
		}
	}
}

// mutants returns v with each of its parts replaced in turn by each replacement.
func mutants(v value.Value, replacements []value.Value) []value.Value {
	all := append([]value.Value(nil), replacements...)
	for i := range v.Len() {
		for _, child := range mutants(v.Child(i), replacements) {
			if v.Kind() == value.KindObject {
				all = append(all, v.With(v.Name(i), child))
			} else {
				items := v.AppendChildren(nil)
				items[i] = child
				all = append(all, value.Array(items...))
			}
		}
	}
	return all
}
