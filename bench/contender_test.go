package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/value"
)

// A group is a list of entries in a file of its own, with a benchmark that calls [measure]
// and a test that calls [check].
type entry struct {
	workload, contender string
	prepare             preparer
}

// A preparer sets a contender up and checks its results. It returns the code that it checked.
type preparer func(tb testing.TB) timed

// timed measures a contender.
type timed func(b *testing.B)

// loop times a Go function that does n operations, which keeps an indirect call out of each.
func loop(run func(n int)) timed {
	return func(b *testing.B) {
		b.ReportAllocs()
		b.ResetTimer()
		run(b.N)
	}
}

// repeat times an operation that is long enough for an indirect call not to matter.
func repeat(once func() error) timed {
	return func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := once(); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func measure(b *testing.B, group []entry) {
	for _, e := range group {
		b.Run(e.workload+"/"+e.contender, func(b *testing.B) { e.prepare(b)(b) })
	}
}

func check(t *testing.T, group []entry) {
	for _, e := range group {
		t.Run(e.workload+"/"+e.contender, func(t *testing.T) { e.prepare(t) })
	}
}

func document(tb testing.TB, workload string) json.RawMessage {
	text, err := os.ReadFile(filepath.Join("workloads", workload+".json"))
	require.NoError(tb, err)
	return text
}

func marshal(tb testing.TB, v any) string {
	text, err := json.Marshal(v)
	require.NoError(tb, err)
	return string(text)
}

func dynamic(tb testing.TB, v any) value.Value { return value.MustParse(marshal(tb, v)) }
