package check

import (
	"cmp"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/digraph"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// wiring gives each node its inbound edges, and checks that they make one input.
func (c *dagChecker) wiring() {
	inbound := map[*model.Node][]edge{}
	for _, e := range c.edges {
		inbound[e.to] = append(inbound[e.to], e)
	}
	for _, node := range c.nodes {
		edges := inbound[node]
		if len(edges) == 0 && consumes(node) && !c.looseEnd {
			c.report.Errorf(codeWiring, node.Pointer, "no edge leads into the node %q", node.ID)
		}
		ports := map[string]bool{}
		for _, e := range edges {
			node.Inbound = append(node.Inbound, e.Edge)
			if port := e.source.Member("port"); !port.Exists() && len(edges) > 1 {
				c.fail(e.source, codeWiring, `%d edges lead into %q, so each needs a "port"`, len(edges), node.ID)
			} else if e.Port != "" && ports[e.Port] {
				c.fail(port, codeWiring, "another edge already fills the port %q of %q", e.Port, node.ID)
			}
			ports[e.Port] = true
		}
	}
}

// sort returns the nodes in waves: each follows all that feed it, and a wave keeps the document's order.
func (c *dagChecker) sort() []*model.Node {
	waiting, feeds := make([]int, len(c.nodes)), make([][]*model.Node, len(c.nodes))
	for _, e := range c.edges {
		if e.From != nil && e.to != nil {
			waiting[e.to.Index]++
			feeds[e.From.Index] = append(feeds[e.From.Index], e.to)
		}
	}
	sorted := slices.DeleteFunc(slices.Clone(c.nodes), func(node *model.Node) bool { return waiting[node.Index] > 0 })
	for start := 0; start < len(sorted); {
		wave := sorted[start:]
		start = len(sorted)
		for _, node := range wave {
			for _, next := range feeds[node.Index] {
				if waiting[next.Index]--; waiting[next.Index] == 0 {
					sorted = append(sorted, next)
				}
			}
		}
		slices.SortFunc(sorted[start:], func(a, b *model.Node) int { return cmp.Compare(a.Index, b.Index) })
	}
	if len(sorted) < len(c.nodes) {
		c.reportCycles(digraph.Cycles(c.nodes, func(node *model.Node) []*model.Node { return feeds[node.Index] }))
	}
	for i, node := range sorted {
		node.Index = i
	}
	return sorted
}

// reportCycles reports each cycle at its first edge.
func (c *dagChecker) reportCycles(found [][]*model.Node) {
	type link struct{ from, to *model.Node }
	cycleOf := map[link]*[]*model.Node{}
	for _, cycle := range found {
		for i, node := range cycle {
			cycleOf[link{node, cycle[(i+1)%len(cycle)]}] = &cycle
		}
	}
	for _, e := range c.edges {
		if cycle := cycleOf[link{e.From, e.to}]; cycle != nil && *cycle != nil {
			c.fail(doc.Node{Pointer: e.Pointer}, codeCycle, "the nodes feed each other in a cycle: %s", digraph.Trail(*cycle, func(node *model.Node) string { return node.ID }))
			*cycle = nil
		}
	}
}
