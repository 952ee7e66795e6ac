package typecheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// workflow checks states that begin at "a" and may end at "end".
func workflow(t *testing.T, states ...string) outcome {
	t.Helper()
	all := strings.Join(states, ", ")
	flags := bind.Flags{Input: "Cart", Events: map[string]string{}}
	if strings.Contains(all, `"task"`) {
		flags.Tasks = "Services"
	}
	for event, payload := range map[string]string{"paid": "Payment", "redeem": "Coupon"} {
		if strings.Contains(all, `"event": "`+event) {
			flags.Events[event] = payload
		}
	}
	return run(t, `{"$workflow": "0.2", "revision": "1", "initial": "a", "states": {`+all+`, "end": {"final": true}}}`, flags)
}

func task(id, name, rest string) string {
	return fmt.Sprintf(`%q: {"work": {"task": %q, "version": "1"}, %s}`, id, name, rest)
}

// compute is a state whose result is its input.
func compute(id, input, rest string) string {
	return fmt.Sprintf(`%q: {"input": %s, %s, "work": {"dag": {"$dag": "0.1",
		"nodes": {"in": {"kind": "input"}, "out": {"kind": "output"}}, "edges": [{"from": "in", "to": "out"}]}}}`, id, input, rest)
}

func choice(id, guard, to, otherwise string) string {
	return fmt.Sprintf(`%q: {"choose": [{"guard": %s, "to": %q}], "otherwise": %q}`, id, guard, to, otherwise)
}

func TestAcceptedWorkflows(t *testing.T) {
	for name, c := range map[string]struct {
		result string
		states []string
	}{
		"chain":                     {"Receipt", []string{task("a", "charge", `"then": "b"`), task("b", "ship", `"then": "end"`)}},
		"a catch that ends the run": {"Receipt or the object {error}", []string{task("a", "charge", `"then": "end", "catch": "end"`)}},
		"a choice parts success from failure": {"Receipt or null", []string{
			task("a", "charge", `"then": "b", "catch": "b"`),
			choice("b", `{"$and": ["$.context.data.id", {"$empty": "$.context.data.error"}]}`, "c", "d"),
			task("c", "ship", `"then": "end"`), task("d", "alert", `"then": "end"`),
		}},
		"a retry from the input": {"Receipt", []string{task("a", "charge", `"input": "$.context.input", "then": "end", "catch": "a", "limit": 3`)}},
		"the last event": {"Receipt", []string{
			`"a": {"on": [{"event": "paid", "guard": "$.payload.amount", "to": "b"}]}`,
			task("b", "pay", `"input": "$.context.event.payload", "then": "end"`),
		}},
		"a result that is always there": {"Receipt", []string{
			task("a", "charge", `"then": "b"`), compute("b", `1`, `"then": "c"`),
			compute("c", `"$.context.results['/states/a']"`, `"then": "end"`),
		}},
		"a result that may be missing": {"Receipt or null", []string{
			choice("a", `"$.context.data.open"`, "b", "c"), task("b", "charge", `"then": "c"`),
			compute("c", `"$.context.results['/states/b']"`, `"then": "end"`),
		}},
		"a result of an earlier round": {"string or null", []string{
			compute("a", `"$.context.results['/states/c'].id"`, `"then": "b", "limit": 3`),
			choice("b", `{"$lt": ["$.context.visits['/states/a']", 3]}`, "c", "end"),
			task("c", "charge", `"input": "$.context.input", "then": "a"`),
		}},
		"a nested flow": {"Receipt", []string{
			`"a": {"then": "b", "flow": {"initial": "x", "states": {` + task("x", "charge", `"then": "y"`) + `, "y": {"final": true}}}}`,
			task("b", "ship", `"then": "end"`),
		}},
		"activation": {"a number", []string{compute("a", `"$.context.activation.visit"`, `"then": "end"`)}},
		"a loop that wraps its data": {"any value", []string{
			compute("a", `{"left": "$.context.data", "right": ["$.context"]}`, `"then": "b", "limit": 9`),
			choice("b", `"$.context.data.left.left.left.total"`, "end", "a"),
		}},
		"a state that nothing reaches": {"Receipt", []string{
			task("a", "charge", `"then": "end"`), task("z", "ship", `"input": "$.context.results['/states/a'].x", "then": "end"`),
		}},
	} {
		o := workflow(t, c.states...)
		assert.Empty(t, o.faults, name)
		assert.Equal(t, c.result, o.Result.Describe(), name)
	}
}

func TestRefusedWorkflows(t *testing.T) {
	charge := task("a", "charge", `"then": "b"`)
	guard := func(text string) []string { return []string{charge, choice("b", text, "end", "end")} }
	const inGuard = "JG1101 /states/b/choose/0/guard: "
	for want, states := range map[string][]string{
		inGuard + `Receipt has no JSON member "total"`:                                               guard(`"$.context.data.total"`),
		inGuard + `Receipt has no JSON member "ID"; did you mean "id"? (ID is the Go field's name)`:  guard(`"$.context.results['/states/a'].ID"`),
		inGuard + `no state has the id "a"; did you mean "/states/a"?`:                               guard(`"$.context.results.a"`),
		inGuard + `no state has the id "/state/a"; did you mean "/states/a"?`:                        guard(`"$.context.visits['/state/a']"`),
		inGuard + `state "/states/b" has no work, and so no result`:                                  guard(`"$.context.results['/states/b']"`),
		inGuard + `the object {data, event, input, results, visits} has no JSON member "activation"`: guard(`"$.context.activation"`),

		`JG1101 /states/a/input: state "/states/b" never finishes before this query runs, and so has no result yet`: {
			task("a", "charge", `"input": "$.context.results['/states/b']", "then": "b"`), task("b", "ship", `"then": "end"`),
		},
		`JG1101 /states/a/on/1/guard: Coupon has no JSON member "amount"`: {
			`"a": {"on": [{"event": "paid", "to": "end"}, {"event": "redeem", "guard": "$.payload.amount", "to": "end"}]}`,
		},
		`JG1105 /states/a/work: at the start of the run, ShipV1 takes Receipt as its input but is given Cart: member "id" is missing (an "input" query on the state selects other data)`: {
			task("a", "ship", `"then": "end"`),
		},
		`JG1105 /states/b/work: after the catch of state "a", ShipV1 takes Receipt as its input but is given the object {error}: member "id" is missing (an "input" query on the state selects other data)`: {
			task("a", "charge", `"then": "b", "catch": "b"`), task("b", "ship", `"then": "end"`),
		},
		`JG1105 /states/b/flow/states/x/input: after the catch of state "a", ShipV1 takes Receipt as its input but is given the object {}: member "id" is missing`: {
			task("a", "charge", `"then": "b", "catch": "b"`),
			`"b": {"then": "end", "flow": {"initial": "x", "states": {"y": {"final": true}, ` +
				task("x", "ship", `"input": {"id": "$.context.data.id"}, "then": "y"`) + `}}}`,
		},
		`JG1105 /states/b/input: after state "a", PayV1 takes Payment as its input but is given Coupon: member "amount" is missing`: {
			`"a": {"on": [{"event": "paid", "to": "b"}, {"event": "redeem", "to": "b"}]}`,
			task("b", "pay", `"input": "$.context.event.payload", "then": "end"`),
		},
		"JG1105 /states/a/work/with: RetryV1 takes Retry as its `with` but is given the object {attempts}: attempts is a string, which int cannot hold": {
			`"a": {"work": {"task": "retry", "version": "1", "with": {"attempts": "3"}}, "then": "end"}`,
		},
	} {
		assert.Equal(t, want, workflow(t, states...).faults)
	}
}

func TestLongLoopKeepsItsTypes(t *testing.T) {
	const n = 1000
	states := []string{task("a", "charge", `"input": "$.context.input", "then": "s1", "limit": 2`), compute("s0", `1`, `"then": "end"`)}
	for i, previous := 1, "a"; i < n; i, previous = i+1, fmt.Sprint("s", i) {
		states = append(states, compute(fmt.Sprint("s", i), `"$.context.results['/states/`+previous+`']"`, fmt.Sprintf(`"then": "s%d"`, i+1)))
	}
	o := workflow(t, append(states, choice(fmt.Sprint("s", n), `"$.context.data.id"`, "end", "a"))...)
	assert.Empty(t, o.faults)
	assert.Equal(t, "Receipt", o.Result.Describe())
}

func TestStepTypes(t *testing.T) {
	o := workflow(t, task("a", "charge", `"then": "b", "catch": "end"`), task("b", "ship", `"input": "$.context.results['/states/a']", "then": "end"`))
	steps := o.document.Workflow.Steps
	assert.Equal(t, "Cart", o.Inputs[steps[0]].Describe())
	assert.Equal(t, "Receipt or the object {error}", o.Results[steps[0]].Describe())
}

func TestWithoutBindingsEverythingIsDynamic(t *testing.T) {
	o := run(t, `{"$workflow": "0.2", "revision": "1", "initial": "a", "states": {`+
		compute("a", `{"$add": ["$.nowhere", "x"]}`, `"then": "end"`)+`, "end": {"final": true}}}`, bind.Flags{})
	step := o.document.Workflow.Steps[0]
	assert.Empty(t, o.faults)
	for _, got := range []*shape.Type{o.Result, o.Inputs[step], o.Results[step], o.Nodes[step.Work.Output]} {
		assert.Same(t, shape.AnyType, got)
	}
}
