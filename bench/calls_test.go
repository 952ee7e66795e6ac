//go:build unix

package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The sizes of the inputs of [BenchmarkCalls].
var (
	smallInputs = sizes{runs: 200, events: 50, items: 100, states: 50}
	largeInputs = sizes{runs: 100_000, events: 5000, items: 10_000, states: 5000}
)

type sizes struct {
	runs   int // in a store
	events int // that a long run has handled
	items  int // of a Map, or in a wide input at 100 bytes each
	states int // of a chart
}

// BenchmarkCalls reports the time of each call on a large input, and that on a small one, taken by turns.
func BenchmarkCalls(b *testing.B) {
	for _, family := range callFamilies {
		b.Run(family.name, func(b *testing.B) {
			small, large := family.calls(b, smallInputs), family.calls(b, largeInputs)
			for i, c := range large {
				b.Run(c.name+"/jarengen", func(b *testing.B) {
					small[i].time(b)
					c.time(b)
					var onSmall, onLarge time.Duration
					for b.Loop() {
						onSmall, onLarge = onSmall+small[i].time(b), onLarge+c.time(b)
					}
					b.ReportMetric(float64(onLarge)/float64(b.N), "ns/op")
					b.ReportMetric(float64(onSmall)/float64(b.N)/1000, "µs-when-small")
				})
			}
		})
	}
}

func TestCalls(t *testing.T) {
	for _, family := range callFamilies {
		t.Run(family.name, func(t *testing.T) {
			for _, c := range family.calls(t, smallInputs) {
				t.Run(c.name, func(t *testing.T) { c.time(t) })
			}
		})
	}
}

var callFamilies = []struct {
	name  string
	calls func(testing.TB, sizes) []call
}{
	{"sqlite", func(tb testing.TB, n sizes) []call { return newSite(tb, newSQLite(tb), n).calls() }},
	{"postgres", func(tb testing.TB, n sizes) []call { return newSite(tb, newPostgres(tb), n).calls() }},
	{"run", runCalls},
	{"command", commandCalls},
}

// call is something that users call. Only what prepare returns is timed, and that checks its own result.
type call struct {
	name    string
	prepare func(tb testing.TB) (once func())
}

// ready is a call that needs nothing prepared.
func ready(name string, once func(tb testing.TB)) call {
	return call{name, func(tb testing.TB) func() { return func() { once(tb) } }}
}

func (c call) time(tb testing.TB) time.Duration {
	once := c.prepare(tb)
	began := time.Now()
	once()
	return time.Since(began)
}

// succeeded takes the results of a call, and then the test that its error fails.
func succeeded[T any](result T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		require.NoError(tb, err)
		return result
	}
}
