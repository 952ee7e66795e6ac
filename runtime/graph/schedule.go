package graph

import (
	"context"
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// Frame is what an [Evaluator] works with.
type Frame struct {
	// Values holds each node's value, which is absent until the node is complete.
	Values []value.Value
	// Ports has room for the input of each task that has several ports.
	Ports value.Slab
}

// Schedule is the progress of one run of a graph. It can be reset for another.
type Schedule struct {
	Frame

	graph   *Graph
	input   value.Value
	waiting []int32 // for each node, the inbound edges still to deliver
	ready   []int32 // each node joins once, so it never outgrows the graph
	taken   int
	left    int
}

// Reset begins a run of g.
func (s *Schedule) Reset(g *Graph, input value.Value) {
	g.once.Do(g.link)
	n := len(g.Nodes)
	s.graph, s.input, s.taken, s.left = g, input, 0, n
	s.Values = slices.Grow(s.Values[:0], n)[:n]
	clear(s.Values)
	s.Ports.Reserve(g.portCells)
	s.waiting = append(slices.Grow(s.waiting[:0], 2*n), g.inbound...)
	s.ready = s.waiting[n:]
	for node, edges := range s.waiting {
		if edges == 0 {
			s.ready = append(s.ready, int32(node))
		}
	}
}

// Next returns a node whose inputs have all arrived. It passes over nodes that were restored.
func (s *Schedule) Next() (node int, ok bool) {
	for s.taken < len(s.ready) {
		node := int(s.ready[s.taken])
		s.taken++
		if !s.Values[node].Exists() {
			return node, true
		}
	}
	return 0, false
}

// Evaluate returns the value of a node from [Schedule.Next], or for a task its input and `with`.
func (s *Schedule) Evaluate(ctx context.Context, node int, evaluate Evaluator) (input, with value.Value, err error) {
	n := &s.graph.Nodes[node]
	switch {
	case n.Computed:
		if input, with, err = evaluate(ctx, node, &s.Frame); err == nil {
			return input.OrNull(), with.OrNull(), nil
		}
		if ctx.Err() != nil {
			return input, with, Canceled(ctx)
		}
		return input, with, n.Failure(err)
	case len(n.From) == 0:
		return s.input.OrNull(), value.Null(), nil
	default:
		return s.Values[n.From[0]], value.Null(), nil
	}
}

// Complete gives a node its value, computed or restored, and releases its dependants.
func (s *Schedule) Complete(node int, v value.Value) {
	s.Values[node] = v.OrNull()
	s.left--
	for _, next := range s.graph.next[node] {
		if s.waiting[next]--; s.waiting[next] == 0 {
			s.ready = append(s.ready, int32(next))
		}
	}
}

// Done reports whether every node is complete.
func (s *Schedule) Done() bool { return s.left == 0 }

// Status is how a node settled.
type Status string

// The statuses.
const (
	OK       Status = "ok"
	Failed   Status = "error"    // the first failure of the run
	Aborted  Status = "aborted"  // it had begun when the run failed or was canceled
	Restored Status = "restored" // its value came from a checkpoint
)
