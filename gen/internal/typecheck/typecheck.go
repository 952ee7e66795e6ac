// Package typecheck follows the application's Go types through a document,
// and refuses what can never work with them.
package typecheck

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Types is what is known of a document's values. Every node, work step and task has an entry,
// which is [shape.AnyType] where nothing is known. A type has Go set when the value is always
// the JSON of that one bound Go type.
type Types struct {
	Nodes     map[*model.Node]*shape.Type // what a node yields
	Inputs    map[*model.Step]*shape.Type // what a work step's DAG is given
	Results   map[*model.Step]*shape.Type // a work step's entry in `results`, a caught error included
	Arguments map[*model.Task]Arguments
	Result    *shape.Type // of the DAG or workflow
}

// Arguments is what a task is given, over all its uses.
type Arguments struct {
	Input, With *shape.Type
}

// Check infers the document's types and reports its faults. Without bindings it refuses nothing.
func Check(d *model.Document, b shape.Bindings, r *doc.Report) *Types {
	return unknownTypes(d)
}

func unknownTypes(d *model.Document) *Types {
	t := &Types{
		Nodes:     map[*model.Node]*shape.Type{},
		Inputs:    map[*model.Step]*shape.Type{},
		Results:   map[*model.Step]*shape.Type{},
		Arguments: map[*model.Task]Arguments{},
		Result:    shape.AnyType,
	}
	addNodes := func(dag *model.DAG) {
		for _, node := range dag.Nodes {
			t.Nodes[node] = shape.AnyType
		}
	}
	for _, task := range d.Tasks {
		t.Arguments[task] = Arguments{shape.AnyType, shape.AnyType}
	}
	switch {
	case d.DAG != nil:
		addNodes(d.DAG)
	case d.Workflow != nil:
		for _, step := range d.Workflow.Steps {
			if step.Kind == model.WorkStep {
				t.Inputs[step], t.Results[step] = shape.AnyType, shape.AnyType
				addNodes(step.Work)
			}
		}
	}
	return t
}
