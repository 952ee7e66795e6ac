package diagram

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Mermaid returns the diagram as a flowchart. Mermaid's state diagrams cannot draw an arrow
// between the insides of two states.
func (d *Diagram) Mermaid() []byte {
	out := bytes.NewBufferString("---\nconfig: { flowchart: { wrappingWidth: 320 } }\n---\nflowchart TB\n")
	writeMermaidNodes(out, d.root.children, "  ")
	var catches []string
	for i, e := range d.edges {
		arrow := "-->"
		if e.stroke != plain {
			arrow = "-.->"
		}
		if len(e.label) > 0 {
			arrow += `|"` + mermaidLines(e.label) + `"|`
		}
		if e.stroke == caught {
			catches = append(catches, strconv.Itoa(i))
		}
		fmt.Fprintf(out, "  %s %s %s\n", e.from.id, arrow, e.to.id)
	}
	if len(catches) > 0 {
		fmt.Fprintf(out, "  linkStyle %s stroke:%s\n", strings.Join(catches, ","), red)
	}
	d.writeMermaidClasses(out)
	return out.Bytes()
}

var mermaidShapes = map[kind]string{
	task: `["%s"]`, choice: `{{"%s"}}`, data: `[/"%s"/]`, final: `(["%s"])`, failure: `(["%s"])`, history: `(["%s"])`,
	state: `("%s")`, wait: `("%s")`, proxy: `("%s")`, start: "@{ shape: sm-circ }", stop: "@{ shape: fr-circ }",
}

func writeMermaidNodes(out *bytes.Buffer, nodes []*node, margin string) {
	for _, n := range nodes {
		if n.isGroup() {
			fmt.Fprintf(out, "%ssubgraph %s[\"%s\"]\n%[1]s  direction TB\n", margin, n.id, mermaidText(title(n.label)))
			writeMermaidNodes(out, n.children, margin+"  ")
			out.WriteString(margin + "end\n")
			continue
		}
		out.WriteString(margin + n.id + strings.Replace(mermaidShapes[n.kind], "%s", mermaidLines(n.label), 1) + "\n")
	}
}

func (d *Diagram) writeMermaidClasses(out *bytes.Buffer) {
	members := map[kind][]string{}
	for _, n := range d.nodes {
		members[n.kind] = append(members[n.kind], n.id)
	}
	for _, k := range slices.Sorted(maps.Keys(members)) {
		p := paints[k]
		fmt.Fprintf(out, "  classDef %s fill:%s,stroke:%s,color:%s", k, p.fill, p.stroke, ink)
		if p.thick {
			out.WriteString(",stroke-width:3px")
		}
		if p.dashed {
			out.WriteString(",stroke-dasharray:4 3")
		}
		fmt.Fprintf(out, "\n  class %s %s\n", strings.Join(members[k], ","), k)
	}
}

func mermaidLines(label []string) string {
	escaped := wrap(label)
	for i, line := range escaped {
		escaped[i] = mermaidText(line)
	}
	return strings.Join(escaped, "<br>")
}

// mermaidSyntax matches what Mermaid might act on even between quotes: any sign that is not known to be
// harmless, the start of a Markdown list or link, and a direction statement, which it finds anywhere in a line.
var mermaidSyntax = regexp.MustCompile(`[^\pL\pN ,.$/()\[\]=+?'·×≠≤≥…-]|^[-+]|^\d+[.)]|\]\(|www\.|direction `)

// mermaidLateSyntax matches what Mermaid acts on after it has read entities: $$math$$, and its own marks for entities.
var mermaidLateSyntax = regexp.MustCompile(`\$\$+|\x{fb02}°|¶ß`)

// mermaidText ends each piece of syntax with an entity instead, or parts it with an invisible word joiner.
func mermaidText(text string) string {
	text = mermaidLateSyntax.ReplaceAllStringFunc(text, func(syntax string) string {
		return strings.Join(strings.Split(syntax, ""), "\u2060")
	})
	return mermaidSyntax.ReplaceAllStringFunc(text, func(syntax string) string {
		runes := []rune(syntax)
		return fmt.Sprintf("%s#%d;", string(runes[:len(runes)-1]), runes[len(runes)-1])
	})
}
