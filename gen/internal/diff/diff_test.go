package diff_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
)

// edited compares an example with a copy in which each text of a pair replaces the one before it.
func edited(t *testing.T, example string, pairs ...string) gen.Difference {
	t.Helper()
	path := "../../../" + example
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for i := 0; i < len(pairs); i += 2 {
		require.Contains(t, string(text), pairs[i])
	}
	difference, faults := gen.Diff(gen.Document{Path: path}, gen.Document{Path: path, Text: []byte(strings.NewReplacer(pairs...).Replace(string(text)))})
	require.Empty(t, faults)
	return difference
}

const (
	checkout = "examples/checkout/checkout.json"
	player   = "examples/player/player.json"
	payroll  = "examples/payroll/payroll.asl.yaml"
	quote    = "testdata/golden/dag/quote.json"
)

func TestChanges(t *testing.T) {
	const accept, decline = `{ "event": "approve", "guard": "$.payload.accept", "to": "charge" }`, `{ "event": "approve", "to": "decline" }`
	for name, c := range map[string]struct {
		example     string
		pairs, want []string
	}{
		"a task's version": {checkout, []string{`"version": "3"`, `"version": "4"`}, []string{
			"~ state \"charge\"\n    work/version: \"3\" → \"4\"", "~ task \"charge\"\n    version: \"3\" → \"4\"",
		}},
		"a catch":                            {checkout, []string{",\n      \"catch\": \"decline\"", ""}, []string{`- transition "charge" catch {"to":"decline"}`}},
		"precedence":                         {checkout, []string{accept, decline, decline, accept}, []string{`~ transition order of "review"`}},
		"an inner DAG":                       {checkout, []string{`"$.items"`, `"$.lines"`}, []string{"~ edge \"order\" to \"price\" in \"prepare\"\n    select: \"$.items\" → \"$.lines\""}},
		"a node":                             {quote, []string{"2.5", "3"}, []string{"~ node \"fee\"\n    value: 2.5 → 3"}},
		"a retrier":                          {payroll, []string{"BankBusy", "Busy"}, []string{"~ state \"Transfer\"\n    Retry/0/ErrorEquals/0: \"BankBusy\" → \"Busy\""}},
		"a catcher":                          {payroll, []string{"AccountClosed", "Gone"}, []string{"~ transition \"Transfer\" Catch\n    ErrorEquals/0: \"AccountClosed\" → \"Gone\""}},
		"a guard":                            {player, []string{"subscribed", "paid"}, []string{"~ transition \"playback\" on \"select\"\n    guard/$or/1: \"$.context.subscribed\" → \"$.context.paid\""}},
		"a name that would steer a terminal": {player, []string{`"off",` + "\n    {", `"off", "\u001b[2J\n", {`}, []string{`+ state "\x1b[2J\n"`}},
		"another spelling of a state":        {player, []string{`"off",` + "\n    {", `{"type": "atomic", "id": "off"}, {`}, nil},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, edited(t, c.example, c.pairs...).Changes) })
	}
}

func TestNotesOnSnapshotsThatResume(t *testing.T) {
	const timer = `"after": 5000, "to": "dim"`
	for note, pairs := range map[string][]string{
		`a running timer from "bright" to "dim" after 5000 ms keeps its old deadline`:                 {"5000", "9000"},
		`a running timer from "bright" to "dim" after 5000 ms then leads to "off"`:                    {timer, `"after": 5000, "to": "off"`},
		`a snapshot that is in "dim" has no timer for its new delay until it enters that state again`: {`"event": "play", "to": "bright"`, `"after": 1, "to": "bright"`},
		`a snapshot that is in "paused" is then in "resting" without having entered it`: {
			`"paused", "parent": "playback" }`, `"paused", "parent": "resting" }, { "id": "resting", "parent": "playback", "initial": "paused" }`,
		},
	} {
		difference := edited(t, player, pairs...)
		assert.Empty(t, difference.Breaks)
		assert.Equal(t, []string{note}, difference.Notes)
	}
}

func TestATimerThatIsReplacedIsMisread(t *testing.T) {
	breaks := edited(t, player, `"after": 5000, "to": "dim"`, `"after": 60000, "to": "off"`).Breaks
	require.Len(t, breaks, 1)
	assert.Contains(t, breaks[0], `would silently become the timer from "bright" to "off"`)
}

func TestManyRegionsAllocateInProportion(t *testing.T) {
	allocations := func(regions int) float64 {
		var states, timers []string
		for i := range regions {
			states = append(states, fmt.Sprintf(`{"id": "r%d", "parent": "top", "initial": "a%[1]d"},
				{"id": "a%[1]d", "parent": "r%[1]d"}, {"id": "b%[1]d", "parent": "r%[1]d"}`, i))
			timers = append(timers, fmt.Sprintf(`{"from": "a%d", "after": 5, "to": "b%[1]d"}`, i))
		}
		text := fmt.Sprintf(`{"$fsm": "0.2", "initial": "top", "states": [{"id": "top", "type": "parallel"}, %s], "transitions": [%s]}`,
			strings.Join(states, ","), strings.Join(timers, ","))
		slower := strings.Replace(text, `"after": 5`, `"after": 6`, 1)
		return testing.AllocsPerRun(1, func() {
			difference, faults := gen.Diff(gen.Document{Path: "a.json", Text: []byte(text)}, gen.Document{Path: "a.json", Text: []byte(slower)})
			require.Empty(t, faults)
			require.Len(t, difference.Notes, 1)
		})
	}
	assert.Less(t, allocations(300), 11*allocations(30))
}

func TestAMachineWithoutStatesStoresNothing(t *testing.T) {
	empty := gen.Document{Path: "empty.json", Text: []byte(`{"initial": null, "states": [], "transitions": []}`)}
	difference, faults := gen.Diff(empty, empty)
	require.Empty(t, faults)
	assert.Empty(t, difference.Breaks)
}
