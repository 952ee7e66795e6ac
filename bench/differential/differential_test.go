package differential

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os/exec"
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
}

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

	shares, differing := map[string]float64{}, map[string]bool{}
	for i := range want {
		shares[want[i].kind()] += 100 / float64(len(want))
		if e := expressions[i/len(inputs)]; !got[i].agrees(want[i]) && !differing[e] {
			differing[e] = true
			t.Errorf("with input %d: %s\nnpm:  %.300s\nhere: %.300s", i%len(inputs), e, want[i], got[i])
		}
	}
	t.Logf("%d expressions on %d inputs, %d of them differing; %.1f%% values, %.1f%% undefined, %.1f%% errors",
		len(expressions), len(inputs), len(differing), shares["value"], shares["undefined"], shares["error"])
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
