package limit

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Task computes a node from its inputs, which are those of results that from lists.
type Task func(ctx context.Context, results, from []int) (int, error)

// Graph is a DAG of tasks. Node 0 is the input.
type Graph struct {
	task     Task
	from, to [][]int
	layers   [][]int
}

// NewGraph returns the graph in which from[n] lists the earlier nodes that feed node n.
func NewGraph(task Task, from [][]int) *Graph {
	g := &Graph{task: task, from: from, to: make([][]int, len(from))}
	depth := make([]int, len(from))
	for node := 1; node < len(from); node++ {
		for _, source := range from[node] {
			g.to[source] = append(g.to[source], node)
			depth[node] = max(depth[node], depth[source]+1)
		}
		if depth[node] > len(g.layers) {
			g.layers = append(g.layers, nil)
		}
		g.layers[depth[node]-1] = append(g.layers[depth[node]-1], node)
	}
	return g
}

// RunLayers returns every node's result. It runs one layer after another.
func (g *Graph) RunLayers(ctx context.Context, input int) ([]int, error) {
	results := make([]int, len(g.from))
	results[0] = input
	for _, layer := range g.layers {
		if err := g.runLayer(ctx, layer, results); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (g *Graph) runLayer(ctx context.Context, layer, results []int) (err error) {
	if len(layer) == 1 {
		results[layer[0]], err = g.task(ctx, results, g.from[layer[0]])
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, node := range layer {
		group.Go(func() (err error) {
			results[node], err = g.task(ctx, results, g.from[node])
			return err
		})
	}
	return group.Wait()
}

// RunCounters returns every node's result. A node starts when its last input arrives,
// and each goroutine keeps one of the nodes that it made ready.
func (g *Graph) RunCounters(ctx context.Context, input int) ([]int, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	r := &run{Graph: g, cancel: cancel, results: make([]int, len(g.from)), arrived: make([]atomic.Int32, len(g.from))}
	r.results[0] = input
	r.work(ctx, r.release(ctx, 0))
	r.others.Wait()
	return r.results, context.Cause(ctx)
}

type run struct {
	*Graph
	cancel  context.CancelCauseFunc
	results []int
	arrived []atomic.Int32
	others  sync.WaitGroup
}

func (r *run) work(ctx context.Context, node int) {
	for ; node != 0; node = r.release(ctx, node) {
		var err error
		if r.results[node], err = r.task(ctx, r.results, r.from[node]); err != nil {
			r.cancel(err)
			return
		}
	}
}

// branch allocates less than a closure in WaitGroup.Go would.
func (r *run) branch(ctx context.Context, node int) {
	defer r.others.Done()
	r.work(ctx, node)
}

// release starts the nodes that waited only for done, except the one that it returns (0 for none).
func (r *run) release(ctx context.Context, done int) (kept int) {
	for _, node := range r.to[done] {
		switch {
		case int(r.arrived[node].Add(1)) < len(r.from[node]):
		case kept == 0:
			kept = node
		default:
			r.others.Add(1)
			go r.branch(ctx, node)
		}
	}
	return kept
}
