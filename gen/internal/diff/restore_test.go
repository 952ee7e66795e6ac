package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
)

// sketch is a statechart whose states are letters. H is its history state, and r its only root.
type sketch struct {
	parents  [len(letters)]byte // 0 for a state that is left out
	parallel [len(letters)]bool
	history  byte // its parent
	deep     bool
	timers   []timer
}

// timer is a transition whose effect and delay tell it from any other. The tag 0 is no timer but an event.
type timer struct {
	from byte
	tag  int
}

const letters = "abcdefgh"

func (s sketch) String() string {
	var states []string
	declare := func(id byte, members string, parallel bool) {
		if first := slices.Index(s.parents[:], id); first >= 0 && parallel {
			members += `,"type":"parallel"`
		} else if first >= 0 {
			members += fmt.Sprintf(`,"initial":"%c"`, letters[first])
		}
		states = append(states, fmt.Sprintf(`{"id":"%c"%s}`, id, members))
	}
	declare('r', "", false)
	for i, parent := range s.parents {
		if parent != 0 {
			declare(letters[i], fmt.Sprintf(`,"parent":"%c"`, parent), s.parallel[i])
		}
	}
	if s.history != 0 {
		states = append(states, fmt.Sprintf(`{"id":"H","parent":"%c","history":%q}`, s.history, map[bool]string{true: "deep", false: "shallow"}[s.deep]))
	}
	var transitions []string
	for _, t := range s.timers {
		trigger := fmt.Sprintf(`"after":%d00,"effects":[{"run":"t%[1]d"}]`, t.tag)
		if t.tag == 0 {
			trigger = `"event":"e"`
		}
		transitions = append(transitions, fmt.Sprintf(`{"from":"%c","to":"%c",%s}`, t.from, "rabcd"[t.tag], trigger))
	}
	return fmt.Sprintf(`{"$fsm":"0.2","initial":"r","states":[%s],"transitions":[%s]}`, strings.Join(states, ","), strings.Join(transitions, ","))
}

func (s sketch) mutate(random *rand.Rand) sketch {
	s.timers = slices.Clone(s.timers)
	state, other := random.IntN(len(letters)), ("r" + letters)[random.IntN(len(letters)+1)]
	i, j := random.IntN(len(s.timers)), random.IntN(len(s.timers))
	switch random.IntN(8) {
	case 0, 1:
		s.parents[state] = other
	case 2:
		s.parents[state] = 0
	case 3:
		s.parallel[state] = !s.parallel[state]
	case 4:
		s.history, s.deep = []byte{0, other, s.history}[random.IntN(3)], !s.deep
	case 5:
		s.timers[i], s.timers[j] = s.timers[j], s.timers[i]
	case 6:
		s.timers = slices.Insert(s.timers, random.IntN(len(s.timers)+1), timer{other, 0})
	default:
		s.timers = slices.Delete(s.timers, i, i+1)
	}
	return s
}

func sketches(t *testing.T, count int) []string {
	base := sketch{
		parents: [...]byte{'r', 'r', 'a', 'a', 'c', 'c', 'd', 0}, parallel: [len(letters)]bool{true}, history: 'a', deep: true,
		timers: []timer{{'c', 1}, {'c', 2}, {'g', 3}, {'b', 4}},
	}
	random, texts := rand.New(rand.NewPCG(1, 2)), []string{base.String()}
	for len(texts) < count {
		s := base
		for range 1 + random.IntN(2) {
			s = s.mutate(random)
		}
		faults, err := gen.Check(t.Context(), gen.Document{Path: "chart.json", Text: []byte(s.String())})
		require.NoError(t, err)
		if !slices.ContainsFunc(faults, isFault) && !slices.Contains(texts, s.String()) {
			texts = append(texts, s.String())
		}
	}
	return texts
}

func isFault(d gen.Diagnostic) bool { return !d.Warning }

func edits(text string, pairs ...string) []string {
	texts := []string{text}
	for pair := range slices.Chunk(pairs, 2) {
		texts = append(texts, strings.Replace(text, pair[0], pair[1], 1))
	}
	return texts
}

// The verdict on every pair of versions is held against what their generated code does.
func TestVerdictAgreesWithRestoring(t *testing.T) {
	families := []struct {
		name, glue string
		texts      []string
	}{
		{"Chart", "timed(Restore@, @Snapshot.Advance, func(r *@Result) []@Call { return r.Effects })", sketches(t, 40)},
		{"Flat", "flat(Restore@)", edits(`{"initial":"a","states":["a","b"],"transitions":[]}`,
			`"b"`, `"c"`, `"b"`, `"c","b"`, `"a","b"`, `"b","a"`, `{`, `{"$fsm":"0.2",`)},
		{"Flow", "workflowVersion{New@().Workflow}", edits(
			`{"$workflow":"0.2","revision":"1","initial":"a","states":{"a":{"on":[{"event":"e","to":"b"}],"after":{"ms":10,"to":"b"}},"b":{"final":true}}}`,
			`"ms":10,"to":"b"`, `"to":"b", "ms":1e1`, `10`, `11`, `"1"`, `"2"`)},
		{"Machine", "workflowVersion{New@().Workflow}", edits(`{"StartAt":"a","States":{"a":{"Type":"Wait","Seconds":10,"End":true}}}`,
			`10`, ` 10.0`, `10`, `11`, `"Seconds":10,"End":true`, `"End":true,"Seconds":10`, `{`, `{"Comment":"",`)},
		{"Graph", "runner(New@)", edits(
			`{"$dag":"0.1","nodes":{"a":{"kind":"input"},"b":{"kind":"output","checkpoint":true}},"edges":[{"from":"a","to":"b"}]}`,
			`"from":"a","to":"b"`, `"to":"b", "from":"a"`, `"to"`, `"port":"p","to"`, `"input"`, `"input","checkpoint":false`)},
	}
	program, err := os.ReadFile("testdata/restore.go")
	require.NoError(t, err)
	module := testmodule.New(t, map[string]string{"main.go": string(program)})
	glue := fmt.Sprintf("package main\n\nconst ids = %q\n\nvar families = []map[string]version{\n", letters+"r")
	documents := map[string]gen.Document{}
	var all []gen.Document
	for _, family := range families {
		glue += "{\n"
		for i, text := range family.texts {
			name := fmt.Sprintf("%s%dV", family.name, i)
			documents[name] = gen.Document{Path: module.File(name + ".json"), Text: []byte(text), Name: name}
			all = append(all, documents[name])
			glue += fmt.Sprintf("%q: %s,\n", name, strings.ReplaceAll(family.glue, "@", name))
		}
		glue += "},\n"
	}
	result, err := gen.Generate(t.Context(), all...)
	require.NoError(t, err)
	require.NotEmpty(t, result.Files, result.Diagnostics)
	for _, file := range result.Files {
		require.NoError(t, os.WriteFile(file.Path, file.Content, 0o600))
	}
	module.Write(t, "glue.go", glue+"}\n")
	var outcomes map[string]string
	require.NoError(t, json.Unmarshal([]byte(module.MustGo(t, "run", ".")), &outcomes))

	seen := map[string]int{}
	for pair, want := range outcomes {
		before, after, _ := strings.Cut(pair, " ")
		difference, faults := gen.Diff(documents[before], documents[after])
		require.Empty(t, faults)
		var refused, misread string
		for _, reason := range difference.Breaks {
			if strings.HasPrefix(reason, "misread") {
				misread = "misread"
			} else {
				refused = "refused"
			}
		}
		got := strings.TrimSpace(refused + " " + misread)
		if misread != "" && want == "refused" && strings.HasPrefix(difference.Breaks[0], "refused: a snapshot in") {
			want = "refused misread" // the snapshots that would be misread are all refused first, for their states
		}
		require.Equal(t, want, got, "%s\n%s\n%s", documents[before].Text, documents[after].Text, difference)
		assert.True(t, got == "" || len(difference.Changes) > 0, "%s breaks without a change", pair)
		seen[got]++
	}
	t.Log(seen)
	assert.Len(t, seen, 4, "each verdict occurs")
}
