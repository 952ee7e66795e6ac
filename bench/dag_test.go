package bench

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	heimdalr "github.com/heimdalr/dag"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads"
	"github.com/jarengen/jarengen/runtime/value"
)

func BenchmarkDAG(b *testing.B) { measure(b, dags) }

func TestDAG(t *testing.T) { check(t, dags) }

var dags = []entry{
	{"fanout", "jarengen", fanout.inGo(generatedFanout)},
	{"fanout", "limit", fanout.inGo(fasterByHand)},
	{"fanout", "heimdalr", fanout.inGo(heimdalrFlow)},
	{"fanout", "jaren", fanout.inNode},

	{"layered", "jarengen", layered.inGo(generatedLayered)},
	{"layered", "limit", layered.inGo(fasterByHand)},
	{"layered", "heimdalr", layered.inGo(heimdalrFlow)},
	{"layered", "jaren", layered.inNode},
}

// outcome is what a run of a DAG or workflow gave, and how many tasks it called.
type outcome struct {
	Result json.RawMessage `json:"result"`
	Calls  int64           `json:"calls"`
}

// dagWorkload is a graph of tasks that return 1. One operation is one run.
type dagWorkload struct {
	name string
	want outcome
}

var (
	fanout  = dagWorkload{"fanout", outcome{[]byte(`1`), 10}}
	layered = dagWorkload{"layered", outcome{[]byte(`{"r0":1,"r1":1,"r2":1,"r3":1,"r4":1,"r5":1,"r6":1,"r7":1,"r8":1,"r9":1}`), 100}}
)

// counter counts the calls of a task. While timing it is nil, so that goroutines share nothing.
type counter struct{ calls *atomic.Int64 }

func (c counter) count() {
	if c.calls != nil {
		c.calls.Add(1)
	}
}

// runner is a DAG or workflow in Go.
type runner struct {
	run    func() error
	result func() any // of the last run
}

// checked times the runner that build gives, after seeing that one run has the wanted outcome.
func checked(tb testing.TB, want outcome, build func(counter) runner) timed {
	var calls atomic.Int64
	counted := build(counter{&calls})
	require.NoError(tb, counted.run())
	require.JSONEq(tb, string(want.Result), marshal(tb, counted.result()))
	require.Equal(tb, want.Calls, calls.Load())
	return repeat(build(counter{}).run)
}

func (w dagWorkload) inGo(build func(testing.TB, topology, counter) runner) preparer {
	return func(tb testing.TB) timed {
		var graph topology
		require.NoError(tb, json.Unmarshal(document(tb, w.name), &graph))
		return checked(tb, w.want, func(c counter) runner { return build(tb, graph, c) })
	}
}

func (w dagWorkload) inNode(tb testing.TB) timed {
	return nodePeer(tb, "flow", "dag", map[string]any{"document": document(tb, w.name)}, w.want)
}

type noop struct{ counter }

func (n noop) Noop(context.Context, value.Value) (value.Value, error) {
	n.count()
	return value.Int(1), nil
}

func generatedFanout(_ testing.TB, _ topology, c counter) runner {
	graph := workloads.NewFanout(noop{c})
	return running(func() (value.Value, error) { return graph.Run(context.Background(), value.Int(1)) })
}

func generatedLayered(_ testing.TB, _ topology, c counter) runner {
	graph := workloads.NewLayered(noop{c})
	return running(func() (value.Value, error) { return graph.Run(context.Background(), value.Int(1)) })
}

func running[R any](run func() (R, error)) runner {
	var last R
	return runner{
		run:    func() (err error) { last, err = run(); return err },
		result: func() any { return last },
	}
}

// topology is the edges of a document, which lists them in the order of flow.
type topology struct {
	Edges []struct{ From, To, Port string }
}

// output builds the result of a graph from the values of the nodes that feed "out".
func (t topology) output(valueOf func(node string) int) any {
	ports := map[string]int{}
	for _, edge := range t.Edges {
		if edge.To == "out" {
			if edge.Port == "" {
				return valueOf(edge.From)
			}
			ports[edge.Port] = valueOf(edge.From)
		}
	}
	return ports
}

// fasterByHand tries both hand-written schedulers, which must agree, and returns the faster.
func fasterByHand(tb testing.TB, t topology, c counter) runner {
	schedulers := []scheduler{(*limit.Graph).RunLayers, (*limit.Graph).RunCounters}
	trials := each(schedulers, func(s scheduler) runner { return byHand(t, counter{}, s) })
	spent := make([]time.Duration, len(trials))
	for range 10 {
		for i, trial := range trials {
			start := time.Now()
			for range 100 {
				require.NoError(tb, trial.run())
			}
			spent[i] += time.Since(start)
		}
	}
	require.Equal(tb, trials[0].result(), trials[1].result())
	return byHand(t, c, schedulers[slices.Index(spent, slices.Min(spent))])
}

type scheduler func(*limit.Graph, context.Context, int) ([]int, error)

func byHand(t topology, c counter, run scheduler) runner {
	ids, from := []string{"in"}, [][]int{nil}
	for _, edge := range t.Edges {
		if edge.To == "out" {
			continue
		}
		if !slices.Contains(ids, edge.To) {
			ids, from = append(ids, edge.To), append(from, nil)
		}
		to := slices.Index(ids, edge.To)
		from[to] = append(from[to], slices.Index(ids, edge.From))
	}
	graph := limit.NewGraph(func(context.Context, []int, []int) (int, error) { c.count(); return 1, nil }, from)
	var results []int
	return runner{
		run:    func() (err error) { results, err = run(graph, context.Background(), 1); return err },
		result: func() any { return t.output(func(node string) int { return results[slices.Index(ids, node)] }) },
	}
}

func heimdalrFlow(tb testing.TB, t topology, c counter) runner {
	graph := heimdalr.NewDAG()
	require.NoError(tb, graph.AddVertexByID("in", "in"))
	for _, edge := range t.Edges {
		if _, err := graph.GetVertex(edge.To); err != nil {
			require.NoError(tb, graph.AddVertexByID(edge.To, edge.To))
		}
		require.NoError(tb, graph.AddEdge(edge.From, edge.To))
	}
	var visit heimdalr.FlowCallback = func(_ *heimdalr.DAG, id string, inputs []heimdalr.FlowResult) (any, error) {
		if id == "out" {
			return inputs, nil
		}
		if id != "in" {
			c.count()
		}
		return 1, nil
	}
	var leaves []heimdalr.FlowResult
	return runner{
		run: func() (err error) { leaves, err = graph.DescendantsFlow("in", nil, visit); return err },
		result: func() any {
			inputs := leaves[0].Result.([]heimdalr.FlowResult)
			return t.output(func(node string) int {
				return inputs[slices.IndexFunc(inputs, func(r heimdalr.FlowResult) bool { return r.ID == node })].Result.(int)
			})
		},
	}
}

// rendezvous makes the eight tasks between the first and the last wait for each other.
type rendezvous struct {
	calls atomic.Int32
	met   chan struct{}
}

func (r *rendezvous) Noop(ctx context.Context, _ value.Value) (value.Value, error) {
	const split, lastSibling = 1, 9
	switch r.calls.Add(1) {
	case split:
		return value.Int(1), nil
	case lastSibling:
		close(r.met)
	}
	select {
	case <-r.met:
		return value.Int(1), nil
	case <-ctx.Done():
		return value.Value{}, ctx.Err()
	}
}

func TestFanoutRunsItsSiblingsAtOnce(t *testing.T) {
	// Without a deadline too, since the benchmark's context has none and may take another path.
	limited, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	for _, ctx := range []context.Context{limited, context.Background()} {
		tasks := &rendezvous{met: make(chan struct{})}
		result, err := workloads.NewFanout(tasks).Run(ctx, value.Int(1))
		require.NoError(t, err)
		require.Equal(t, "1", result.String())
		require.EqualValues(t, 10, tasks.calls.Load())
	}
}
