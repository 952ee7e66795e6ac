package storetest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var snapshotChecks = []check[snapshotProbe]{
	{"Generations", snapshotProbe.generations},
	{"Keys", snapshotProbe.keys},
	{"Data", snapshotProbe.data},
	{"SaveRace", snapshotProbe.saveRace},
}

// snapshotProbe makes calls that must succeed.
type snapshotProbe struct {
	*require.Assertions
	ctx   context.Context
	store workflow.Store
}

var (
	snapshotKey   = workflow.Key{Workflow: "order", RunID: "a"}
	snapshotShape = value.NewShape("generation", "data")
)

func snapshot(generation int64, data string) value.Value {
	return snapshotShape.Of(value.Int(generation), value.String(data))
}

func (p snapshotProbe) save(key workflow.Key, snapshot value.Value, expected int64) bool {
	saved, err := p.store.Save(p.ctx, key, snapshot, expected)
	p.NoError(err)
	return saved
}

func (p snapshotProbe) load(key workflow.Key) value.Value {
	loaded, err := p.store.Load(p.ctx, key)
	p.NoError(err)
	return loaded
}

func (p snapshotProbe) holds(key workflow.Key, want value.Value) {
	p.Equal(want.String(), p.load(key).String())
}

func (p snapshotProbe) generations() {
	p.False(p.save(snapshotKey, snapshot(2, "early"), 1))
	p.False(p.load(snapshotKey).Exists())

	// A snapshot from elsewhere may begin at any generation.
	const imported = 1 << 40
	p.True(p.save(snapshotKey, snapshot(imported, "first"), 0))
	for _, expected := range []int64{0, 1, imported - 1, imported + 1} {
		p.False(p.save(snapshotKey, snapshot(expected+1, "first"), expected), "expecting %d", expected)
		p.holds(snapshotKey, snapshot(imported, "first"))
	}
	p.True(p.save(snapshotKey, snapshot(imported+1, "second"), imported))
	p.holds(snapshotKey, snapshot(imported+1, "second"))
}

func (p snapshotProbe) keys() {
	keys := []workflow.Key{{Workflow: "a/b", RunID: "c"}, {Workflow: "a", RunID: "b/c"}, {Workflow: "b", RunID: "a"}}
	for _, id := range []string{"a", "A", "a ", "á", "1", "01", "%", `it's "$1" \ ? --`, strings.Repeat("é", 256)} {
		keys = append(keys, workflow.Key{Workflow: "a", RunID: id})
	}
	for i, key := range keys {
		p.True(p.save(key, snapshot(1, fmt.Sprint(i)), 0), "%q", key)
	}
	for i, key := range keys {
		p.holds(key, snapshot(1, fmt.Sprint(i)))
	}
}

// data checks what a database's own JSON type would reorder, round or refuse.
func (p snapshotProbe) data() {
	odd, err := value.Parse(`{"z":[0.1,1e300,9007199254740991,null,{}],"generation":1,"a":"\u0000😀\\'"}`)
	p.NoError(err)
	p.True(p.save(snapshotKey, odd, 0))
	p.holds(snapshotKey, odd)

	long := snapshot(2, strings.Repeat("é", 1<<20))
	p.True(p.save(snapshotKey, long, 1))
	p.True(value.Equal(long, p.load(snapshotKey)), "a long snapshot has changed")
}

func (p snapshotProbe) saveRace() {
	for expected := range int64(10) {
		saved := atOnce(p.Assertions, 8, func(i int) (bool, error) {
			return p.store.Save(p.ctx, snapshotKey, snapshot(expected+1, fmt.Sprint(i)), expected)
		})
		winner := slices.Index(saved, true)
		p.True(winner >= 0 && !slices.Contains(saved[winner+1:], true), "one save must win: %v", saved)
		p.holds(snapshotKey, snapshot(expected+1, fmt.Sprint(winner)))
	}
}
