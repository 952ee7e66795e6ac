package stepper_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

var newPath, oldPath = []string{"new"}, []string{"old"}

func TestDeriveWritesWhatDiffers(t *testing.T) {
	long := `"` + strings.Repeat("x", 500) + `"`
	was := value.MustParse(`{"gone": 1, "items": [` + long + `], "to": {"note": ` + long + `, "zip": 1}}`)
	now := value.MustParse(`{"items": [` + long + `], "paid": null, "to": {"note": ` + long + `, "zip": 2}}`)
	assert.Equal(t, []stepper.Edit{
		{Path: newPath, Copy: oldPath},
		{Path: []string{"new", "paid"}, Value: value.Null()},
		{Path: []string{"new", "to", "zip"}, Value: value.Int(2)},
		{Path: []string{"new", "gone"}},
	}, stepper.Derive(nil, newPath, now, oldPath, was))

	unlike := value.MustParse(`{"other": ` + long + `}`)
	assert.Equal(t, []stepper.Edit{{Path: newPath, Value: unlike}}, stepper.Derive(nil, newPath, unlike, oldPath, was))
}

func TestDerivedEditsGiveTheValue(t *testing.T) {
	patched := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		was, err := value.Canonical(randomValue(random, 3))
		require.NoError(t, err)
		now, err := value.Canonical(changed(random, was))
		require.NoError(t, err)
		edits := stepper.Derive(nil, newPath, now, oldPath, was)
		state := stepper.Apply(value.Object().With("old", was), edits)
		require.Equal(t, now.String(), state.Member("new").String(), "seed %d", seed)
		require.Equal(t, was.String(), state.Member("old").String(), "seed %d", seed)
		if len(edits) > 1 {
			patched++
		}
	}
	assert.Greater(t, patched, 200)
}

func randomValue(random *rand.Rand, depth int) value.Value {
	if depth == 0 || random.IntN(4) == 0 {
		return value.MustParse([]string{`null`, `1`, `1.5`, `"1"`, `{}`, `[]`, `[{"a": 1}]`, `"` + strings.Repeat("é", 200) + `"`}[random.IntN(8)])
	}
	var object value.ObjectBuilder
	for range random.IntN(6) {
		object.Set(strconv.Itoa(random.IntN(12)), randomValue(random, depth-1))
	}
	return object.Value()
}

func changed(random *rand.Rand, v value.Value) value.Value {
	if random.IntN(10) == 0 {
		return randomValue(random, 1)
	}
	for name, member := range v.Members() {
		if v = v.With(name, changed(random, member)); random.IntN(10) == 0 {
			v = v.With(name, value.Value{}).With("😀", member).With("\uffff", member)
		}
	}
	return value.MustParse(v.String())
}
