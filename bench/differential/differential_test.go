package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/internal/npm"
)

var (
	seed  = flag.Uint64("seed", 1, "of the expressions and their inputs")
	count = flag.Int("expressions", 2400, "how many to draw")
)

// outcome has no field for undefined.
type outcome struct {
	Value   json.RawMessage
	Error   string
	Code    string // of npm's error, unless that is JavaScript's own
	Endless bool   // npm's had to be stopped
}

func (o outcome) kind() string {
	switch {
	case o.Endless:
		return "endless"
	case o.Error != "":
		return "error"
	case o.Value == nil:
		return "undefined"
	}
	return "value"
}

func (o outcome) String() string { return o.kind() + " " + o.Code + " " + o.Error + string(o.Value) }

// verdict is how an outcome compares with npm's. An expression has the worst of those of its inputs.
type verdict int

const (
	agrees verdict = iota
	unanswered
	refused
	differs
)

// judge wants the same error code, or the same numbers and the same members in any order.
func judge(got, want outcome, documented []string) verdict {
	var a, b any
	switch {
	case want.Endless:
		return unanswered
	case got.kind() != want.kind():
	case got.Value == nil && strings.Contains(got.Error, want.Code):
		return agrees
	case json.Unmarshal(got.Value, &a) == nil && json.Unmarshal(want.Value, &b) == nil && assert.ObjectsAreEqual(a, b):
		return agrees
	}
	names := func(words string) bool { return strings.Contains(got.Error, words) }
	if names("is not supported") && slices.ContainsFunc(documented, names) {
		return refused
	}
	return differs
}

// documentedRefusals returns the words that the manual's table quotes from errors.
func documentedRefusals(t *testing.T) (all []string) {
	manual, err := os.ReadFile("../../docs/jsonata.md")
	require.NoError(t, err)
	for _, quoted := range regexp.MustCompile(`“(.+?)”`).FindAllSubmatch(manual, -1) {
		all = append(all, string(quoted[1]))
	}
	return all
}

func TestJSONataAgreesWithNPM(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a large program")
	}
	npm.Need(t, "../node")
	random := rand.New(rand.NewPCG(*seed, 0))
	inputs := []object{newInput(random, 4), newInput(random, 1), newInput(random, 7)}
	expressions := newGrammar(random).expressions(*count)

	want := outcomes(t, run(t, "../node", marshal(t, object{"expressions": expressions, "inputs": inputs}), "node", "jsonata-outcomes.js"))
	got := compiledOutcomes(t, expressions, inputs)
	require.Len(t, want, len(expressions)*len(inputs))
	require.Len(t, got, len(want))

	documented, tally := documentedRefusals(t), map[verdict]int{}
	for i, e := range expressions {
		worst, report := agrees, ""
		for input := range inputs {
			got, want := got[i*len(inputs)+input], want[i*len(inputs)+input]
			if v := judge(got, want, documented); v > worst {
				worst, report = v, fmt.Sprintf("with input %d: %s\nnpm:  %.300s\nhere: %.300s", input, e, want, got)
			}
		}
		if tally[worst]++; worst == differs {
			t.Error("a different answer,", report)
		} else if worst == refused {
			t.Log("refused", report)
		}
	}
	shares := map[string]float64{}
	for _, o := range want {
		shares[o.kind()] += 100 / float64(len(want))
	}
	t.Logf("%d expressions on %d inputs give %.1f%% values, %.1f%% undefined and %.1f%% errors",
		len(expressions), len(inputs), shares["value"], shares["undefined"], shares["error"])
	t.Logf("%d agree, %d are refused by name, %d differ, and for %d npm's never returns", tally[agrees], tally[refused], tally[differs], tally[unanswered])
	if t.Failed() {
		t.Logf("inputs: %s", marshal(t, inputs))
	}
	assert.GreaterOrEqual(t, tally[agrees], len(expressions)*99/100, "refusals are to be rare")
	assert.Greater(t, shares["value"], 75.0, "errors and undefined agree too easily")
}

func run(t *testing.T, dir string, stdin []byte, program string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(stdin), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%.5000s", &stderr)
	return output
}

func outcomes(t *testing.T, lines []byte) []outcome {
	var all []outcome
	for line := range bytes.Lines(lines) {
		var o outcome
		require.NoError(t, json.Unmarshal(line, &o), "%s", line)
		all = append(all, o)
	}
	return all
}
