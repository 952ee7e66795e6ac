//go:build unix

package bench

import "fmt"

type object = map[string]any

func numbered(prefix string, i int) string { return fmt.Sprint(prefix, i) }

// guardedMove has a guard and an effect that no other transition has.
func guardedMove(from, event, to string, i int) object {
	return object{
		"from": from, "event": event, "to": to,
		"guard":   object{"$gt": []any{"$.context.total", -i}},
		"effects": []any{object{"run": "note", "with": object{"id": "$.context.id", "step": i}}},
	}
}

func statechart(initial string, states, transitions []any) object {
	return object{"$fsm": "0.2", "initial": initial, "states": states, "transitions": transitions}
}

// flatChart is a ring.
func flatChart(size int) object {
	var states, transitions []any
	for i := range size {
		states = append(states, numbered("s", i))
		transitions = append(transitions, guardedMove(numbered("s", i), "e0", numbered("s", (i+1)%size), i))
	}
	return statechart("s0", states, transitions)
}

// ringsChart has a compound state for each ten states. It holds a ring of nine, which has an event of its own.
func ringsChart(size int, states, transitions []any, place func(ring int, state object)) object {
	for ring := range size / 10 {
		leaf := func(i int) string { return fmt.Sprintf("r%ds%d", ring, i%9) }
		parent := object{"id": numbered("r", ring), "initial": leaf(0)}
		place(ring, parent)
		states = append(states, parent)
		for i := range 9 {
			states = append(states, object{"id": leaf(i), "parent": parent["id"]})
			transitions = append(transitions, guardedMove(leaf(i), numbered("e", ring), leaf(i+1), ring*9+i))
		}
	}
	return statechart("top", states, transitions)
}

// deepChart nests its rings, with the first innermost. Each can be left for the next or the innermost.
func deepChart(size int) object {
	var resets []any
	for ring := range size / 10 {
		resets = append(resets, object{"from": fmt.Sprintf("r%ds0", ring), "event": "reset", "to": "r0s0"},
			object{"from": fmt.Sprintf("r%ds0", ring), "event": "out", "to": fmt.Sprintf("r%ds0", (ring+1)%(size/10))})
	}
	outermost := size/10 - 1
	return ringsChart(size, []any{object{"id": "top", "initial": numbered("r", outermost)}}, resets, func(ring int, state object) {
		if state["parent"] = numbered("r", ring+1); ring == outermost {
			state["parent"] = "top"
		}
		if ring > 0 {
			state["initial"] = numbered("r", ring-1)
		}
	})
}

// regionsChart has its rings side by side. One event resets them all.
func regionsChart(size int) object {
	var resets []any
	for ring := range size / 10 {
		resets = append(resets, object{"from": fmt.Sprintf("r%ds0", ring), "event": "reset", "to": fmt.Sprintf("r%ds0", ring)})
	}
	return ringsChart(size, []any{object{"id": "top", "type": "parallel"}}, resets, func(_ int, state object) { state["parent"] = "top" })
}

// timersChart is regionsChart with a running timer in each region.
func timersChart(size int) object {
	chart := regionsChart(size)
	transitions, _ := chart["transitions"].([]any)
	for ring := range size / 10 {
		transitions = append(transitions, object{"from": fmt.Sprintf("r%ds0", ring), "after": 1000 + ring, "to": fmt.Sprintf("r%ds1", ring)})
	}
	chart["transitions"] = transitions
	return chart
}

// ladderDAG is a chain in which tasks alternate with queries of the two nodes before them.
func ladderDAG(size int) object {
	nodes := object{"n0": object{"kind": "input"}, "out": object{"kind": "output"}}
	edges := []any{object{"from": numbered("n", size-1), "to": "out"}}
	for i := 1; i < size; i++ {
		id, previous := numbered("n", i), numbered("n", i-1)
		if i%2 == 1 {
			nodes[id] = object{"kind": "task", "run": "echo", "version": "1"}
			edges = append(edges, object{"from": previous, "to": id})
			continue
		}
		nodes[id] = object{"kind": "query", "query": object{"id": "$.a.id", "total": object{"$add": []any{"$.b.total", i}}}}
		edges = append(edges, object{"from": previous, "to": id, "port": "a"}, object{"from": numbered("n", i-2), "to": id, "port": "b"})
	}
	return object{"$dag": "0.1", "nodes": nodes, "edges": edges}
}

// resultsWorkflow is a chain in which each state reads the result of another.
func resultsWorkflow(size int) object {
	states := object{numbered("s", size): object{"final": true}}
	for i := range size {
		state := object{"work": object{"task": "echo", "version": "1"}, "then": numbered("s", i+1)}
		if i > 0 {
			state["input"] = object{"id": fmt.Sprintf("$.context.results['/states/s%d'].id", i/2), "total": fmt.Sprintf("$.context.results['/states/s%d'].total", i-1)}
		}
		states[numbered("s", i)] = state
	}
	return object{"$workflow": "0.2", "revision": "1", "initial": "s0", "states": states}
}

// variablesMachine is a loop of tasks that assign and read a variable for each five states. Each may start it over.
func variablesMachine(size int) object {
	states := object{
		numbered("s", size): object{"Type": "Choice", "Default": "done", "Choices": []any{object{"Variable": "$.total", "NumericLessThan": 0, "Next": "s0"}}},
		"done":              object{"Type": "Succeed"},
	}
	for i := range size {
		variable := func(i int) string { return numbered("v", i%(size/5)) }
		state := object{"Type": "Pass", "Next": numbered("s", i+1), "Assign": object{variable(i) + ".$": "$"}}
		if i > 0 {
			state["Type"], state["Resource"] = "Task", "task:echo"
			state["Catch"] = []any{object{"ErrorEquals": []string{"States.ALL"}, "ResultPath": nil, "Next": "s0"}}
			state["Parameters"] = object{"id.$": "$.id", "total.$": "$" + variable(i-1) + ".total"}
		}
		states[numbered("s", i)] = state
	}
	return object{"StartAt": "s0", "States": states}
}
