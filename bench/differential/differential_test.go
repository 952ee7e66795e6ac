package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/internal/npm"
)

var (
	seed  = flag.Uint64("seed", 1, "of the expressions and their inputs")
	count = flag.Int("expressions", 2400, "how many to draw")
)

// outcome has neither field for undefined.
type outcome struct {
	Value json.RawMessage
	Error string
	Holes bool // an array in npm's value has undefined items
}

// listedError matches the errors that docs/jsonata.md lists where npm's has an answer.
var listedError = regexp.MustCompile(`refused: .* is not supported|half of a character|a regular expression takes a string`)

func (o outcome) kind() string {
	switch {
	case o.Error != "":
		return "error"
	case o.Value == nil:
		return "undefined"
	}
	return "value"
}

func (o outcome) String() string { return o.kind() + " " + o.Error + string(o.Value) }

// agrees holds for any two errors. Values must have the same numbers, and the same members in any order.
func (o outcome) agrees(other outcome) bool {
	if o.Value == nil || other.Value == nil {
		return o.kind() == other.kind()
	}
	var a, b any
	return json.Unmarshal(o.Value, &a) == nil && json.Unmarshal(other.Value, &b) == nil && assert.ObjectsAreEqual(a, b)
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

	shares, differing, listed := map[string]float64{}, map[string]bool{}, map[string]bool{}
	for i := range want {
		shares[want[i].kind()] += 100 / float64(len(want))
		switch e := expressions[i/len(inputs)]; {
		case got[i].agrees(want[i]) || differing[e]:
		case want[i].Holes || listedError.MatchString(got[i].Error):
			listed[e] = true
		default:
			differing[e] = true
			t.Errorf("with input %d: %s\nnpm:  %.300s\nhere: %.300s", i%len(inputs), e, want[i], got[i])
		}
	}
	t.Logf("%d expressions on %d inputs give %.1f%% values, %.1f%% undefined and %.1f%% errors; %d differ as documented, and %d otherwise",
		len(expressions), len(inputs), shares["value"], shares["undefined"], shares["error"], len(listed), len(differing))
	assert.Less(t, len(listed), len(expressions)/100, "the documented differences are to be rare")
	if t.Failed() {
		t.Logf("inputs: %s", marshal(t, inputs))
	}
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
