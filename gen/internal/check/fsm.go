package check

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// fsm lowers a flat machine to a chart whose states are all roots.
func (c *checker) fsm(root doc.Node) model.Document {
	flat := c.newChart()
	chart := flat.chart
	c.shape.OK(root.Member("$fsm"))
	flat.nameless = !c.shape.OK(root.Member("states"))
	for _, n := range c.items(root.Member("states")) {
		if c.shape.OK(n) {
			flat.flatState(n)
		}
	}
	chart.Flat, chart.Roots = true, chart.States
	initial := root.Member("initial")
	chart.Initial = flat.resolve(initial, codeInitial, initial.Pointer)
	for _, n := range c.items(root.Member("transitions")) {
		if c.shape.OK(n) {
			flat.flatTransition(n)
		}
	}
	return flat.document()
}

func (c *chartChecker) flatState(n doc.Node) {
	final := c.shape.OK(n.Member("id")) && c.flag(n.Member("final"))
	entry, exit := c.effects(n.Member("entry")), c.effects(n.Member("exit"))
	state := c.declare(n, codeDuplicateState)
	state.Index, state.Last, state.Entry, state.Exit = len(c.chart.States), len(c.chart.States), entry, exit
	if final {
		state.Kind = model.Final
	}
	c.chart.States = append(c.chart.States, state)
}

func (c *chartChecker) flatTransition(n doc.Node) {
	c.expect(n, "from", "to", "event")
	from, to := n.Member("from"), n.Member("to")
	source, target := c.resolve(from, codeEndpoint, from.Pointer), c.resolve(to, codeEndpoint, to.Pointer)
	t := c.onEvent(n.Member("event"))
	if t.From, t.To = source, target; source == target {
		t.Internal, t.Domain = true, source
	}
	c.addTransition(t, n)
}
