// Package diagram draws a checked document as boxes and arrows, for Mermaid or Graphviz.
package diagram

import (
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// Diagram is a tree of nodes, and arrows between them. A document's text is only ever in labels.
type Diagram struct {
	root  node
	nodes []*node
	edges []edge
}

// New draws a document.
func New(document *model.Document) *Diagram {
	d := &Diagram{}
	switch {
	case document.Chart != nil:
		d.chart(document.Chart)
	case document.DAG != nil:
		d.dag(&d.root, document.DAG)
	case document.Workflow != nil:
		d.workflow(document.Workflow)
	default:
		d.machine(document.Machine)
	}
	return d
}

// kind is what a node stands for. It names the node's class in Mermaid, so it is no keyword there.
type kind string

const (
	state   kind = "state"
	task    kind = "task"
	choice  kind = "choice"
	wait    kind = "wait"
	data    kind = "data"
	final   kind = "final"
	failure kind = "failure"
	history kind = "history"
	start   kind = "start"
	stop    kind = "stop"
	proxy   kind = "proxy" // a group, seen from inside
	group   kind = "group"
	region  kind = "region" // a group that is active beside its siblings
)

const (
	ink = "#1f2328"
	red = "#cf222e"
)

// paint is the look of a kind in both notations.
type paint struct {
	fill, stroke  string
	thick, dashed bool
}

var paints = map[kind]paint{
	state:   {fill: "#ffffff", stroke: "#57606a"},
	task:    {fill: "#ddf4ff", stroke: "#0969da"},
	choice:  {fill: "#fff8c5", stroke: "#9a6700"},
	wait:    {fill: "#fbefff", stroke: "#8250df"},
	data:    {fill: "#ffffff", stroke: "#8c959f"},
	final:   {fill: "#dafbe1", stroke: "#1a7f37", thick: true},
	failure: {fill: "#ffebe9", stroke: red, thick: true},
	history: {fill: "#ffffff", stroke: "#57606a"},
	start:   {fill: "#57606a", stroke: "#57606a"},
	stop:    {fill: "#dafbe1", stroke: "#1a7f37", thick: true},
	proxy:   {fill: "#f6f8fa", stroke: "#8c959f", dashed: true},
	group:   {fill: "#f6f8fa", stroke: "#8c959f"},
	region:  {fill: "none", stroke: "#8c959f", dashed: true},
}

type node struct {
	index    int // in Diagram.nodes
	id       string
	kind     kind
	label    []string // its name, and then its details
	parent   *node
	children []*node
	proxy    *node
}

// stroke is what makes control take an edge.
type stroke uint8

const (
	plain stroke = iota
	timed
	caught
)

type edge struct {
	from, to *node
	stroke   stroke
	label    []string
}

func (d *Diagram) add(parent *node, k kind, label ...string) *node {
	n := &node{index: len(d.nodes), id: "n" + strconv.Itoa(len(d.nodes)), kind: k, label: lines(label), parent: parent}
	d.nodes, parent.children = append(d.nodes, n), append(parent.children, n)
	return n
}

// begin marks the node that its parent starts in.
func (d *Diagram) begin(first *node) {
	parent := first.parent
	dot := d.add(parent, start)
	parent.children = slices.Insert(parent.children[:len(parent.children)-1], 0, dot)
	d.connect(dot, first, plain)
}

// connect draws an arrow. Neither tool can draw one between a group and its own inside,
// so there a proxy stands for the group.
func (d *Diagram) connect(from, to *node, s stroke, label ...string) {
	d.edges = append(d.edges, edge{d.seenFrom(to, from), d.seenFrom(from, to), s, lines(label)})
}

func (d *Diagram) seenFrom(viewer, n *node) *node {
	for viewer != nil && viewer != n {
		viewer = viewer.parent
	}
	if viewer == nil || !n.isGroup() {
		return n
	}
	if n.proxy == nil {
		n.proxy = d.add(n, proxy, n.label[0])
	}
	return n.proxy
}

func (n *node) isGroup() bool { return len(n.children) > 0 }

// lines leaves out the parts of a label that have nothing to say.
func lines(label []string) []string {
	return slices.DeleteFunc(slices.Clone(label), func(line string) bool { return line == "" })
}
