package typecheck

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// dagRun is the types in one run of a DAG.
type dagRun struct {
	nodes  []*shape.Type // by Node.Index
	calls  []call
	output *shape.Type
}

// call is one use of a task.
type call struct {
	node *model.Node
	Arguments
}

func (c *checker) checkDAG(dag *model.DAG, types *Types) {
	run := c.runDAG(dag, jsonOf(c.bindings.Input))
	for _, fault := range c.misfits(run.calls) {
		c.refuse(codeMisfit, fault.pointer, fault.message)
	}
	types.record(dag, run)
	types.Result = run.output
}

func (c *checker) runDAG(dag *model.DAG, input *shape.Type) dagRun {
	run := dagRun{nodes: make([]*shape.Type, len(dag.Nodes))}
	for i, node := range dag.Nodes {
		scope := c.delivered(node, run.nodes)
		switch node.Kind {
		case model.InputNode:
			run.nodes[i] = input
		case model.ConstNode:
			run.nodes[i] = shape.Of(node.Const)
		case model.QueryNode:
			run.nodes[i] = c.valueOf(node.Query, scope, nil)
		case model.TaskNode:
			with := shape.NullType
			if node.Query != nil {
				with = c.valueOf(node.Query, scope, nil)
			}
			run.calls = append(run.calls, call{node, Arguments{scope, with}})
			run.nodes[i] = c.resultOf(node.Task)
		case model.OutputNode:
			run.nodes[i] = scope
		}
	}
	run.output = run.nodes[dag.Output.Index]
	return run
}

// delivered returns the type of a node's `$`.
func (c *checker) delivered(node *model.Node, nodes []*shape.Type) *shape.Type {
	var ports []shape.Member
	for _, edge := range node.Inbound {
		t := nodes[edge.From.Index]
		if edge.Select != nil {
			t = c.valueOf(edge.Select, t, nil)
		}
		if edge.Port == "" {
			return t
		}
		ports = append(ports, shape.Member{Name: edge.Port, Type: t})
	}
	return shape.Widen(shape.ObjectOf(ports...))
}

// valueOf returns the type of a query's result as one value.
func (c *checker) valueOf(q *expr.Query, root *shape.Type, history *view) *shape.Type {
	return shape.Widen(c.infer(q, root, history).value())
}

func (c *checker) resultOf(task *model.Task) *shape.Type {
	signature := c.bindings.Tasks[task.Name]
	switch {
	case signature == nil:
		return shape.AnyType
	case signature.Result == nil:
		return shape.NullType
	}
	return signature.Result.JSON
}
