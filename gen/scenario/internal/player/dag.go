package player

import (
	"context"

	"github.com/jarengen/jarengen/runtime/dag"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

type generatedDAG interface {
	Run(context.Context, value.Value, ...dag.RunOption) (value.Value, error)
}

// DAG plays a generated graph.
func DAG(graph generatedDAG) Document {
	return func(tasks *script) actions {
		return actions{"run": func(argument value.Value) value.Value {
			return tasks.record(func(ctx context.Context) (value.Value, error) {
				result, err := graph.Run(ctx, argument.Member("input").OrNull(), dag.OnNode(func(node dag.Record) {
					tasks.took(stepper.Transition{State: node.Node})
				}))
				return value.Object(member("result", result.OrNull())), err
			})
		}}
	}
}
