// Command write writes the workload documents that are too repetitive to keep by hand.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
)

func main() {
	for file, text := range map[string]string{
		"ring.json":      ring(50),
		"fanout.json":    fanout(8),
		"layered.json":   layered(10, 10),
		"chain.json":     chain(10),
		"chain-asl.json": stateMachine(10),
	} {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// lines are the items of an array or the members of an object, one a line.
type lines []string

func (l *lines) addf(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

func (l *lines) within(open, end string) string {
	return open + "\n    " + strings.Join(*l, ",\n    ") + "\n  " + end
}

func document(members ...string) string { return "{\n  " + strings.Join(members, ",\n  ") + "\n}\n" }

func ring(size int) string {
	var states, transitions lines
	for i := range size {
		states.addf(`"s%d"`, i)
		transitions.addf(`{ "from": "s%d", "event": "next", "to": "s%d" }`, i, (i+1)%size)
	}
	return document(`"$fsm": "0.2"`, `"initial": "s0"`,
		states.within(`"states": [`, "]"), transitions.within(`"transitions": [`, "]"))
}

func chain(length int) string {
	var states lines
	for i := range length {
		then := fmt.Sprint("step", i+1)
		if i == length-1 {
			then = "done"
		}
		states.addf(`"step%d": { "work": { "task": "echo", "version": "1" }, "then": %q }`, i, then)
	}
	states.addf(`"done": { "final": true }`)
	return document(`"$workflow": "0.2"`, `"revision": "chain/1"`, `"initial": "step0"`, states.within(`"states": {`, "}"))
}

func stateMachine(length int) string {
	var states lines
	for i := range length {
		next := fmt.Sprintf(`"Next": "step%d"`, i+1)
		if i == length-1 {
			next = `"End": true`
		}
		states.addf(`"step%d": { "Type": "Task", "Resource": "arn:aws:lambda:us-east-1:123456789012:function:echo", %s }`, i, next)
	}
	return document(`"StartAt": "step0"`, states.within(`"States": {`, "}"))
}

// graph is a DAG of no-op tasks between the nodes "in" and "out".
type graph struct{ nodes, edges lines }

func (g *graph) task(id string) { g.nodes.addf(`%q: { "kind": "task", "run": "noop" }`, id) }

func (g *graph) edge(from, to string) { g.edges.addf(`{ "from": %q, "to": %q }`, from, to) }

func (g *graph) port(from, to, port string) {
	g.edges.addf(`{ "from": %q, "to": %q, "port": %q }`, from, to, port)
}

func (g *graph) document() string {
	nodes := append(lines{`"in": { "kind": "input" }`}, g.nodes...)
	nodes.addf(`"out": { "kind": "output" }`)
	return document(`"$dag": "0.1"`, nodes.within(`"nodes": {`, "}"), g.edges.within(`"edges": [`, "]"))
}

func fanout(width int) string {
	var g graph
	g.task("split")
	g.edge("in", "split")
	for i := range width {
		worker := fmt.Sprint("w", i)
		g.task(worker)
		g.edge("split", worker)
		g.port(worker, "join", worker)
	}
	g.task("join")
	g.edge("join", "out")
	return g.document()
}

func layered(depth, width int) string {
	id := func(layer, i int) string { return fmt.Sprintf("t%d_%d", layer, i%width) }
	var g graph
	for layer := range depth {
		for i := range width {
			g.task(id(layer, i))
			if layer == 0 {
				g.edge("in", id(layer, i))
				continue
			}
			g.port(id(layer-1, i), id(layer, i), "a")
			g.port(id(layer-1, i+1), id(layer, i), "b")
		}
	}
	for i := range width {
		g.port(id(depth-1, i), "out", fmt.Sprint("r", i))
	}
	return g.document()
}
