package typecheck

import "github.com/jarengen/jarengen/gen/internal/shape"

// The values that the formats themselves put in a query's scope.
var (
	activeStates = shape.ArrayOf(shape.StringType)
	stringOrNull = shape.Join(shape.StringType, shape.NullType)
	activation   = shape.ObjectOf(
		shape.Member{Name: "key", Type: shape.StringType},
		shape.Member{Name: "runId", Type: shape.StringType},
		shape.Member{Name: "state", Type: shape.StringType},
		shape.Member{Name: "visit", Type: shape.NumberType},
	)
	caughtError = shape.ObjectOf(shape.Member{Name: "error", Type: shape.ObjectOf(
		shape.Member{Name: "code", Type: shape.StringType},
		shape.Member{Name: "message", Type: shape.StringType},
		shape.Member{Name: "nodeId", Type: shape.StringType},
	)})
)

// scopeOf returns the type of `$` in a chart or a workflow.
func scopeOf(state, event, payload, context *shape.Type) *shape.Type {
	return shape.ObjectOf(
		shape.Member{Name: "state", Type: state},
		shape.Member{Name: "event", Type: event},
		shape.Member{Name: "payload", Type: payload},
		shape.Member{Name: "context", Type: context},
	)
}

// acceptedEvent returns the type of `$.context.event` after an event with the given payload.
func acceptedEvent(payload *shape.Go) *shape.Type {
	t := jsonOf(payload)
	return shape.ObjectOf(
		shape.Member{Name: "payload", Type: t, Optional: t.May(shape.Null)},
		shape.Member{Name: "type", Type: shape.StringType},
	)
}

// jsonOf returns the type of a binding's values, which is Any when nothing is bound.
func jsonOf(bound *shape.Go) *shape.Type {
	if bound == nil {
		return shape.AnyType
	}
	return bound.JSON
}
