package check

import (
	"maps"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

type dagChecker struct {
	*checker
	nodes    []*model.Node // as declared; Index is the place here until they are sorted
	byID     map[string]*model.Node
	edges    []edge
	kindless map[*model.Node]bool // their kind is at fault
	looseEnd bool                 // some edge's target is at fault, so any node may be missing its input
}

// edge is a model's edge with what checking needs. An end that is at fault is nil.
type edge struct {
	*model.Edge
	to     *model.Node
	source doc.Node
}

func (c *checker) standaloneDAG(root doc.Node) model.Document {
	return model.Document{DAG: c.dag(root)}
}

func (c *checker) dag(root doc.Node) *model.DAG {
	g := &dagChecker{checker: c, byID: map[string]*model.Node{}, kindless: map[*model.Node]bool{}}
	c.shape.OK(root.Member("$dag"))
	nodes, edges := root.Member("nodes"), root.Member("edges")
	if !c.shape.OK(nodes) {
		return nil
	}
	versioned := c.canonical // a workflow checkpoints every output
	for _, n := range nodes.Members() {
		checkpoint, _ := n.Value.Member("checkpoint").Bool()
		versioned = versioned || checkpoint
	}
	for _, id := range c.ids(nodes) {
		g.node(id, nodes.Member(id), versioned)
	}
	output := g.output(nodes)
	g.looseEnd = !c.shape.OK(edges)
	for _, n := range c.items(edges) {
		g.edge(n)
	}
	g.wiring()
	return &model.DAG{Nodes: g.sort(), Output: output, Document: root.Value}
}

func (c *dagChecker) node(id string, n doc.Node, versioned bool) {
	node := &model.Node{ID: id, Pointer: n.Pointer, Index: len(c.nodes)}
	c.nodes, c.byID[id] = append(c.nodes, node), node
	if !c.shape.OK(n) {
		c.kindless[node] = true
		return
	}
	kind, _ := c.text(n.Member("kind"))
	node.Checkpoint = c.flag(n.Member("checkpoint"))
	switch kind {
	case "input":
		node.Kind = model.InputNode
	case "output":
		node.Kind = model.OutputNode
	case "const":
		c.shape.OK(n.Member("value"))
		node.Kind, node.Const = model.ConstNode, c.literal(n.Member("value").Value)
	case "query":
		node.Kind, node.Query = model.QueryNode, c.query(n.Member("query"), codeQuery)
	case "jslt":
		node.Kind, node.Query = model.QueryNode, c.parse((*expr.Parser).ParseStylesheet, n.Member("stylesheet"), codeQuery)
	case "task":
		if run, ok := c.text(n.Member("run")); ok && versioned && !n.Member("version").Exists() {
			c.fail(n.Member("version"), codeNode, `the task %q needs a "version": saved results are reused only while every task is the same`, run)
		}
		c.taskNode(node, n, "run")
	default:
		c.kindless[node] = true
	}
}

// taskNode makes node call the task that n declares, whose name is in the given member.
func (c *checker) taskNode(node *model.Node, n doc.Node, nameMember string) {
	name, named := c.text(n.Member(nameMember))
	version, versioned := c.text(n.Member("version"))
	task := c.tasks[name]
	if task == nil || !named {
		task = &model.Task{Name: name, Pointer: n.Pointer}
		c.tasks[name] = task
	}
	if task.Version == "" {
		task.Version = version
	} else if versioned && version != task.Version {
		c.fail(n.Member("version"), codeTaskVersion, "the task %q has version %q here and %q elsewhere; a document uses one version of a task", name, version, task.Version)
	}
	node.Kind, node.Task, node.Versioned = model.TaskNode, task, versioned
	node.Query = c.optionalQuery(n.Member("with"), codeQuery)
	task.HasWith = task.HasWith || node.Query != nil
}

func (c *dagChecker) output(nodes doc.Node) *model.Node {
	var output *model.Node
	for _, node := range c.nodes {
		if node.Kind != model.OutputNode {
			continue
		}
		if output == nil {
			output = node
		} else {
			c.failAt(nodes.Member(node.ID), codeOutputs, nodes.Pointer, "a DAG has one output node, and both %q and %q are", output.ID, node.ID)
		}
	}
	if output == nil && len(c.kindless) == 0 {
		c.fail(nodes, codeOutputs, `a DAG needs a node of kind "output"`)
	}
	return output
}

func (c *dagChecker) edge(n doc.Node) {
	if !c.shape.OK(n) {
		c.looseEnd = true
		return
	}
	c.expect(n, "from", "to", "port")
	from, to := c.end(n.Member("from")), c.end(n.Member("to"))
	port, _ := c.text(n.Member("port"))
	e := edge{&model.Edge{Pointer: n.Pointer, From: from, Port: port}, to, n}
	if to == nil {
		c.looseEnd = true
	} else if !c.kindless[to] && !consumes(to) {
		c.fail(n.Member("to"), codeWiring, "no edge can lead into %q: an input or const node takes nothing", to.ID)
		e.to, c.looseEnd = nil, true
	}
	if from != nil && from.Kind == model.OutputNode {
		c.fail(n.Member("from"), codeWiring, "no edge can leave the output node %q", from.ID)
		e.From = nil
	}
	e.Select = c.query(n.Member("select"), codeQuery)
	c.edges = append(c.edges, e)
}

func consumes(node *model.Node) bool {
	return node.Kind != model.InputNode && node.Kind != model.ConstNode
}

func (c *dagChecker) end(n doc.Node) *model.Node {
	id, ok := c.text(n)
	if !ok {
		return nil
	}
	if c.byID[id] == nil {
		c.fail(n, codeEdgeEnd, "there is no node %q%s", id, c.suggest(id, maps.Keys(c.byID)))
	}
	return c.byID[id]
}
