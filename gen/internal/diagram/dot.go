package diagram

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// DOT returns the diagram in the language of Graphviz.
func (d *Diagram) DOT() []byte {
	out := bytes.NewBufferString(`digraph {
  graph [compound=true, newrank=true, fontname=Helvetica, fontsize=12, labeljust=l, nodesep=0.5, pad=0.2]
  node [fontname=Helvetica, fontsize=12, height=0.4, margin="0.15,0.07"]
  edge [fontname=Helvetica, fontsize=10, color="#57606a", arrowsize=0.8]
`)
	writeDOTNodes(out, d.root.children, "  ")
	for _, e := range d.edges {
		writeDOTEdge(out, e)
	}
	out.WriteString("}\n")
	return out.Bytes()
}

func writeDOTEdge(out *bytes.Buffer, e edge) {
	var attributes []string
	if len(e.label) > 0 {
		attributes = append(attributes, "label=< "+strings.ReplaceAll(dotLines(e.label), "<br/>", " <br/> ")+" >")
	}
	if e.stroke != plain {
		attributes = append(attributes, "style=dashed")
	}
	if e.stroke == caught {
		attributes = append(attributes, fmt.Sprintf("color=%q, fontcolor=%[1]q", red))
	}
	if e.from.isGroup() && e.to.index < e.from.index { // or else Graphviz puts the earlier state below the group
		e.from, e.to, attributes = e.to, e.from, append(attributes, "dir=back")
	}
	// An arrow joins two nodes, and can be cut off at the border of a cluster around either.
	if e.from.isGroup() {
		attributes = append(attributes, "ltail=cluster_"+e.from.id)
	}
	if e.to.isGroup() {
		attributes = append(attributes, "lhead=cluster_"+e.to.id)
	}
	if e.from.isGroup() || e.to.isGroup() {
		attributes = append(attributes, "minlen=2")
	}
	fmt.Fprintf(out, "  %s -> %s", e.from.last().id, e.to.first().id)
	if len(attributes) > 0 {
		fmt.Fprintf(out, " [%s]", strings.Join(attributes, ", "))
	}
	out.WriteString("\n")
}

func (n *node) first() *node {
	if n.isGroup() {
		return n.children[0].first()
	}
	return n
}

// last returns the node that is likely to be lowest in a group.
func (n *node) last() *node {
	for _, child := range slices.Backward(n.children) {
		if child.kind != proxy && child.kind != history {
			return child.last()
		}
	}
	return n
}

var dotShapes = map[kind]string{
	choice: "hexagon, margin=0.02", data: "polygon, skew=0.15, margin=0.02", history: "ellipse",
	start: "circle, width=0.15, fixedsize=true, height=0.15", stop: "doublecircle, width=0.12, fixedsize=true, height=0.12",
}

func writeDOTNodes(out *bytes.Buffer, nodes []*node, margin string) {
	for _, n := range nodes {
		if n.isGroup() {
			fmt.Fprintf(out, "%ssubgraph cluster_%s {\n%[1]s  graph [label=<%[3]s>, margin=14, %s]\n", margin, n.id, dotLabel(n.label), dotPaint(n.kind))
			writeDOTNodes(out, n.children, margin+"  ")
			out.WriteString(margin + "}\n")
			continue
		}
		shape, label := "box", `""`
		if special, ok := dotShapes[n.kind]; ok {
			shape = special
		}
		if len(n.label) > 0 {
			label = "<" + dotLabel(n.label) + ">"
		}
		fmt.Fprintf(out, "%s%s [label=%s, shape=%s, %s]\n", margin, n.id, label, shape, dotPaint(n.kind))
	}
}

func dotPaint(k kind) string {
	p, style, width := paints[k], "filled", 1
	if k != task && dotShapes[k] == "" {
		style += ",rounded"
	}
	if p.dashed {
		style += ",dashed"
	}
	if p.thick && k != stop {
		width = 2
	}
	return fmt.Sprintf("style=%q, fillcolor=%q, color=%q, penwidth=%d", style, p.fill, p.stroke, width)
}

func dotLabel(label []string) string {
	if len(label) == 1 {
		return dotLines(label)
	}
	return dotLines(label[:1]) + `<br/><font point-size="9">` + dotLines(label[1:]) + "</font>"
}

// dotText escapes for an HTML-like label, in which Graphviz still expands \N and its like.
var dotText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "]", "&#93;", `\`, `\\`)

func dotLines(label []string) string {
	escaped := wrap(label)
	for i, line := range escaped {
		escaped[i] = dotText.Replace(line)
	}
	return strings.Join(escaped, "<br/>")
}
