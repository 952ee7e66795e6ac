package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/lint"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// checked reads a document in YAML, which needs few quotes.
func checked(tb testing.TB, text string) *model.Document {
	source, faults := doc.Read("test.yaml", []byte(text))
	require.Empty(tb, faults)
	var report doc.Report
	document := check.Document(source.Root, "", &report, check.AllowCalls(true))
	require.Empty(tb, report.Diagnostics)
	return document
}

// cases holds, by name, a document and then the code and pointer of each of its warnings.
type cases map[string][]string

func (all cases) run(t *testing.T) {
	for name, c := range all {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, warning := range lint.Document(checked(t, c[0])) {
				got = append(got, warning.Code+" "+warning.Pointer)
			}
			assert.ElementsMatch(t, c[1:], got)
		})
	}
}

// chart starts in a. A transition is written as "from to members".
func chart(states string, transitions ...string) string {
	for i, t := range transitions {
		words := strings.SplitN(t+" ", " ", 3)
		transitions[i] = fmt.Sprintf("{from: %s, to: %s, %s}", words[0], words[1], words[2])
	}
	return fmt.Sprintf(`{$fsm: "0.2", initial: a, states: [%s], transitions: [%s]}`, states, strings.Join(transitions, ", "))
}

const (
	nested  = "{id: a, initial: x}, {id: x, parent: a}, {id: y, parent: a}"
	regions = "a, {id: p, type: parallel}, {id: l, parent: p, initial: l1}, {id: l1, parent: l}, {id: l2, parent: l}," +
		"{id: r, parent: p, initial: r1}, {id: r1, parent: r}, {id: r2, parent: r}"
	remembering = "a, {id: p, initial: x}, {id: x, parent: p}, {id: q, parent: p, initial: q1}, {id: q1, parent: q}, {id: q2, parent: q}, {id: h, parent: p, history: %s}"
)

func TestChartShadows(t *testing.T) {
	pair := func(first, second string) string { return chart("a", "a a "+first, "a a "+second) }
	const second = "JG4002 /transitions/1"
	cases{
		"a wildcard first":       {pair("", "event: e"), second},
		"a wildcard last":        {pair("event: e", "")},
		"a wildcard and a timer": {pair("", "after: 5")},
		"a guard first":          {pair("event: e, guard: $.payload", "event: e")},
		"the same guard":         {pair("guard: $.payload", "event: e, guard: $.payload"), second},
		"the same call":          {pair("guard: {$call: [Flip]}", "guard: {$call: [Flip]}")},
		"a wider limit":          {pair("guard: {$le: [$.payload, 5]}", "guard: {$eq: [$.payload, 5]}"), second},
		"a limit left out":       {pair("guard: {$lt: [$.payload, 5]}", "guard: {$le: [$.payload, 5]}")},
		"an equality first":      {pair("guard: {$eq: [$.payload, 5]}", "guard: {$ge: [$.payload, 5]}")},
		"another path":           {pair("guard: {$gt: [$.payload, 5]}", "guard: {$gt: [$.context, 9]}")},
		"a later timer":          {pair("after: 9", "after: 5"), "JG4002 /transitions/0"},
		"an internal timer":      {pair("after: 5, type: internal", "after: 9")},
		"all children":           {chart(nested, "x y event: e", "y x", "a a event: e"), "JG4002 /transitions/2"},
		"some children":          {chart(nested, "x y event: e", "a a event: e")},
	}.run(t)
}

func TestChartStates(t *testing.T) {
	cases{
		"a target in one region":  {chart(regions, "a l2"), "JG4001 /states/3", "JG4001 /states/7"},
		"a target in each region": {chart(regions, "a l2 event: e", "a r2 event: f")},
		"only the outermost":      {chart(regions, "a a"), "JG4001 /states/1"},
		"shallow history":         {chart(fmt.Sprintf(remembering, "shallow"), "a q2 event: e", "p a", "a h event: f")},
		"deep history":            {chart(fmt.Sprintf(remembering, "deep"), "a q2 event: e", "p a", "a h event: f"), "JG4001 /states/4"},
		"no initial state":        {`{initial: null, states: [a, {id: b, final: true}], transitions: [{from: a, to: a}]}`},
		"a way on above":          {chart(nested, "x y event: e", "a a event: f")},
		"done is no way on":       {chart(nested, "x y", "a a done: true"), "JG4003 /states/2", "JG4004 /transitions/1/done"},
		"a final state too deep":  {chart("{id: a, initial: b}, {id: b, parent: a, initial: c}, {id: c, parent: b, final: true}"), "JG4003 /states/2"},
		"a final region":          {chart("{id: a, type: parallel}, {id: b, parent: a, final: true}, {id: z, final: true}", "a z done: true")},
	}.run(t)
}

func TestChartLoops(t *testing.T) {
	const always = " always: true"
	cases{
		"guarded":              {chart("a, b", "a b"+always, "b a guard: $.context,"+always)},
		"through a parent":     {chart(nested, "x y"+always, "a a"+always), "JG4005 /transitions/0"},
		"through done":         {chart("{id: a, initial: f}, {id: f, parent: a, final: true}", "a a done: true"), "JG4005 /transitions/0"},
		"in a region":          {chart(regions, "a p", "l1 l2"+always, "l2 l1"+always, "r1 r2"), "JG4005 /transitions/1"},
		"another region exits": {chart(regions, "a p", "r1 r2"+always, "r2 r1"+always, "l1 l2"+always, "l2 a"+always)},
	}.run(t)
}

func TestGuards(t *testing.T) {
	guard := func(text string) string { return chart("a", "a a guard: "+text) }
	cases{
		"true":       {guard("true")},
		"a number":   {guard("1"), "JG4006 /transitions/0/guard"},
		"an array":   {guard("[$.payload]"), "JG4006 /transitions/0/guard"},
		"an operand": {guard("{$and: [$.payload, {$not: paid}]}"), "JG4006 /transitions/0/guard/$and/1/$not"},
		"a string":   {guard("{$eq: [$.payload, paid]}")},
	}.run(t)
}

func workflow(states string) string {
	return `{$workflow: "0.2", revision: "1", initial: a, states: {` + states + "}}"
}

func reading(id, then string) string {
	return fmt.Sprintf(`{work: {task: t, version: "1"}, limit: 9, input: "$.context.results['%s']", then: %s}`, id, then)
}

func TestWorkflows(t *testing.T) {
	cases{
		"its own result":          {workflow("z: {final: true}, a: " + reading("/states/a", "z")), "JG4007 /states/a/input"},
		"its own, in a loop":      {workflow("a: " + reading("/states/a", "a"))},
		"a state with no work":    {workflow("z: {final: true}, a: {on: [{event: e, to: b}]}, b: " + reading("/states/a", "z")), "JG4007 /states/b/input"},
		"a result out of a flow":  {workflow(`z: {final: true}, a: {then: b, flow: {initial: w, states: {f: {final: true}, w: {work: {task: t, version: "1"}, then: f}}}}, b: ` + reading("/states/a/flow/states/w", "z"))},
		"waits on different ones": {workflow("z: {final: true}, a: {on: [{event: e, to: z}, {event: f, to: a}, {event: e, to: a}]}"), "JG4002 /states/a/on/2"},
	}.run(t)
}

func TestResultsOfManyStates(t *testing.T) {
	const size = 200
	states, want := []string{fmt.Sprintf("a: {on: [{event: e, to: s0}]}, s%d: {final: true}", size)}, []string{}
	for i := range size {
		states = append(states, fmt.Sprintf("s%d: %s", i, reading(fmt.Sprint("/states/s", size-1-i), fmt.Sprint("s", i+1))))
		if i < size/2 {
			want = append(want, fmt.Sprintf("JG4007 /states/s%d/input", i))
		}
	}
	chain := workflow(strings.Join(states, ", "))
	cases{
		"a chain": append([]string{chain}, want...),
		"a loop":  {strings.Replace(chain, "{final: true}", "{on: [{event: e, to: a}]}", 1)},
	}.run(t)
}

func TestMachines(t *testing.T) {
	catching := func(first, second string) string {
		return fmt.Sprintf(`{StartAt: A, States: {Z: {Type: Succeed}, A: {Type: Task, Resource: "task:r", End: true,
			Catch: [{ErrorEquals: [%s], Next: Z}, {ErrorEquals: [%s], Next: Z}]}}}`, first, second)
	}
	choosing := func(test string) string {
		return fmt.Sprintf(`{StartAt: A, States: {Y: {Type: Succeed}, Z: {Type: Fail}, A: {Type: Choice,
			Choices: [{Variable: $.x, %s, Next: Y}, {Next: Z, IsNull: true, Variable: $.x}]}}}`, test)
	}
	cases{
		"all its errors":     {catching("E, F", "F"), "JG4002 /States/A/Catch/1"},
		"some of its errors": {catching("E", "E, F")},
		"a timeout":          {catching("States.TaskFailed", "States.Timeout")},
		"the rest":           {catching("States.TaskFailed", "States.ALL")},
		"the same rule":      {choosing("IsNull: true"), "JG4002 /States/A/Choices/1", "JG4001 /States/Z"},
		"another rule":       {choosing("IsNull: false")},
		"scopes": {`{StartAt: A, States: {A: {Type: Pass, Assign: {outer: 1}, Next: P}, Z: {Type: Succeed, InputPath: $inner},
			P: {Type: Parallel, Next: Z, Branches: [{StartAt: B, States: {
				B: {Type: Pass, InputPath: $outer, Assign: {inner: 1}, Next: C}, C: {Type: Succeed, InputPath: $inner}}}]}}}`, "JG4007 /States/Z/InputPath"},
	}.run(t)
}

func BenchmarkDocument(b *testing.B) {
	const size = 5000
	var states, transitions, near, far []string
	for i := range size {
		name, next := fmt.Sprint("s", i), fmt.Sprint("s", i+1)
		states, transitions = append(states, name), append(transitions, fmt.Sprintf("%s s%d event: e", name, (i+1)%size))
		near = append(near, name+": "+reading(fmt.Sprint("/states/s", max(i-1, 0)), next))
		far = append(far, name+": "+reading(fmt.Sprint("/states/s", size-1-i), next))
	}
	ends := fmt.Sprintf("a: {on: [{event: e, to: s0}]}, s%d: {final: true}, ", size)
	for name, text := range map[string]string{
		"ring":          chart("a, "+strings.Join(states, ", "), append(transitions, "a s0")...),
		"near readers":  workflow(ends + strings.Join(near, ", ")),
		"far and early": workflow(ends + strings.Join(far, ", ")),
	} {
		document := checked(b, text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				lint.Document(document)
			}
		})
	}
}
