package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTableShowsMediansAndRatios(t *testing.T) {
	const output = `goos: linux
BenchmarkWorkflow/chain/jarengen
BenchmarkWorkflow/chain/jarengen-2         	  100	  2000 ns/op	  64 B/op	  3 allocs/op
BenchmarkWorkflow/chain/jarengen-store-2   	  100	  5000 ns/op	  11.00 saves/op	  64 B/op	  9 allocs/op
BenchmarkWorkflow/chain/limit-2            	  100	  800 ns/op	  0 B/op	  0 allocs/op
BenchmarkWorkflow/chain/jaren              	    1	  27123456 ns/op
BenchmarkWorkflow/chain/jarengen-2         	  100	  90000 ns/op	  64 B/op	  3 allocs/op
BenchmarkWorkflow/chain/jarengen-2         	  100	  1000 ns/op	  64 B/op	  3 allocs/op
BenchmarkChart/ring/xstate-2               	    1	  4300 ns/op
PASS
`
	assert.Equal(t, `| Workload | Contender | Time | Allocations | Time ÷ jarengen | Time ÷ limit | Also |
|---|---|--:|--:|--:|--:|---|
| Workflow/chain | jarengen | 2 µs | 3 | 1 | 2.5 |  |
| Workflow/chain | jarengen-store | 5 µs | 9 | 2.5 | 6.25 | 11 saves/op |
| Workflow/chain | limit | 800 ns | 0 | 0.4 | 1 |  |
| Workflow/chain | jaren | 27.1 ms |  | 13600 | 33900 |  |
| Chart/ring | xstate | 4.3 µs |  |  |  |  |
`, markdown(parse(output)))
}

func TestPatternSelectsWholeNames(t *testing.T) {
	assert.Equal(t, ".", pattern(nil))
	assert.Equal(t, "^BenchmarkChart$|^BenchmarkDAG$/^fanout$", pattern([]string{"Chart", "DAG/fanout"}))
}
