package typecheck

import (
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// visit is the types in one pass through a state.
type visit struct {
	*machine
	entry
	state    *model.MachineState
	item     *shape.Type // in an ItemSelector
	passages []passage
	uses     []use
}

// use is a call of a task.
type use struct {
	task    *model.Task
	pointer string
	given   *shape.Type
}

var errorOutput = shape.ObjectOf(shape.Member{Name: "Error", Type: stringOrNull}, shape.Member{Name: "Cause", Type: stringOrNull})

// taskErrorOutput has no null: only a Fail state can leave out a name or a cause.
var taskErrorOutput = shape.ObjectOf(shape.Member{Name: "Error", Type: shape.StringType}, shape.Member{Name: "Cause", Type: shape.StringType})

func (m *machine) visit(state *model.MachineState, known entry) *visit {
	v := &visit{machine: m, entry: known, state: state, item: shape.AnyType}
	v.expectNumbers(state.Seconds, state.TimeoutSeconds, state.HeartbeatSeconds)
	for _, text := range []*expr.Query{state.Timestamp, state.Error, state.Cause} {
		v.expect(text, shape.StringType)
	}
	result, caught := v.query(state.Arguments, v.input), errorOutput
	switch state.Type {
	case model.TaskState:
		if result, caught = v.call(state.Task, state.Arguments, result), taskErrorOutput; state.Callback || state.EarlyCallback {
			result = shape.AnyType
		}
	case model.ParallelState:
		result = v.parallel(result)
	case model.MapState:
		result = v.iterate(result)
	default:
	}
	for i, rule := range state.Rules {
		v.query(rule.Test, v.input)
		v.leave(&state.Rules[i].Exit, v.input, false)
	}
	if state.Exit != nil {
		v.leave(state.Exit, result, false)
	}
	for i := range state.Catch {
		v.leave(&state.Catch[i].Exit, caught, true)
	}
	return v
}

// query returns the type of a field, which is Never if it always fails. A missing field gives the result.
func (v *visit) query(q *expr.Query, result *shape.Type) *shape.Type {
	if q == nil {
		return result
	}
	return shape.Widen(v.infer(q, v.root(result), nil).item)
}

func (v *visit) root(result *shape.Type) *shape.Type {
	// AWS's context object has members that ours lacks, and a document may test for them.
	open := func(members ...shape.Member) *shape.Type {
		return &shape.Type{Form: shape.Object, Members: members, Elem: shape.AnyType}
	}
	text := func(name string) shape.Member { return shape.Member{Name: name, Type: shape.StringType} }
	number := func(name string) shape.Member { return shape.Member{Name: name, Type: shape.NumberType} }
	context := open(
		shape.Member{Name: "Execution", Type: open(text("Id"), text("Name"), text("StartTime"), shape.Member{Name: "Input", Type: jsonOf(v.bindings.Input)})},
		shape.Member{Name: "StateMachine", Type: open(text("Id"), text("Name"))},
		shape.Member{Name: "State", Type: open(text("Name"), text("EnteredTime"), shape.Member{Name: "RetryCount", Type: shape.NumberType, Optional: true})},
		shape.Member{Name: "Task", Type: open(text("Token")), Optional: true},
		shape.Member{Name: "Map", Type: open(shape.Member{Name: "Item", Type: open(number("Index"), shape.Member{Name: "Value", Type: orAny(v.item)})}), Optional: true},
	)
	v.variablesInScope = v.variables
	return shape.ObjectOf(
		shape.Member{Name: model.RootInput, Type: v.input},
		shape.Member{Name: model.RootResult, Type: orAny(result)},
		shape.Member{Name: model.RootContext, Type: context},
		shape.Member{Name: model.RootVariables, Type: v.variables},
		shape.Member{Name: model.RootSettings, Type: &shape.Type{Form: shape.Object, Elem: shape.StringType}},
	)
}

// expect checks a field that has to have one of some forms. The message names the first.
func (v *visit) expect(q *expr.Query, wanted ...*shape.Type) {
	if q != nil {
		v.expectForm(q.Source.Pointer, "this", v.query(q, v.input), wanted...)
	}
}

func (v *visit) expectForm(pointer, what string, got *shape.Type, wanted ...*shape.Type) {
	if got.Form != shape.Never && !slices.ContainsFunc(wanted, func(t *shape.Type) bool { return got.May(t.Form) }) {
		v.refuse(codeBadOperand, pointer, fmt.Sprintf("%s must be %s, but is always %s", what, wanted[0].Describe(), got.Describe()))
	}
}

func (v *visit) expectNumbers(fields ...*expr.Query) {
	for _, field := range fields {
		v.expect(field, shape.NumberType, shape.StringType) // digits will do
	}
}

func (v *visit) pointerOf(q *expr.Query) string {
	if q == nil {
		return v.state.Pointer
	}
	return q.Expr.About().Pointer
}

func (v *visit) call(task *model.Task, arguments *expr.Query, given *shape.Type) *shape.Type {
	v.uses = append(v.uses, use{task, v.pointerOf(arguments), given})
	return v.resultOf(task)
}

func (v *visit) leave(exit *model.Exit, result *shape.Type, caught bool) {
	next := entry{v.query(exit.Output, result), v.variables}
	if exit.Assign != nil {
		assigned := v.infer(exit.Assign, v.root(result), nil).item
		if assigned.Form == shape.Never {
			return
		}
		next.variables = withVariables(v.variables, assigned, func(types ...*shape.Type) *shape.Type { return types[len(types)-1] })
	}
	if result.Form != shape.Never && next.input.Form != shape.Never {
		v.passages = append(v.passages, passage{v.state, exit.Next, caught, next})
	}
}

// branch enters a branch or processor, and returns its output.
func (v *visit) branch(first *model.MachineState, input *shape.Type) *shape.Type {
	if input.Form != shape.Never {
		v.passages = append(v.passages, passage{from: v.state, to: first, entry: entry{input, v.variables}})
	}
	return orNever(v.ends[first])
}

func (v *visit) parallel(input *shape.Type) *shape.Type {
	outputs := make([]*shape.Type, len(v.state.Branches))
	for i, first := range v.state.Branches {
		outputs[i] = v.branch(first, input)
	}
	if slices.Contains(outputs, shape.NeverType) {
		return shape.NeverType
	}
	return shape.Widen(shape.TupleOf(outputs...))
}

func (v *visit) iterate(items *shape.Type) *shape.Type {
	settings := v.state.Map
	v.expectNumbers(settings.MaxItems, settings.MaxConcurrency, settings.MaxItemsPerBatch, settings.MaxInputBytesPerBatch,
		settings.ToleratedFailureCount, settings.ToleratedFailurePercentage)
	source := v.state.Arguments
	if reader := settings.Reader; reader != nil {
		items, source = v.call(reader.Task, reader.Arguments, v.query(reader.Arguments, v.input)), reader.Arguments
	}
	v.expectForm(v.pointerOf(source), "what a Map iterates over", items, shape.ArrayOf(shape.AnyType))

	v.item = items.Item()
	input := v.query(settings.ItemSelector, v.item)
	if settings.MaxItemsPerBatch != nil || settings.MaxInputBytesPerBatch != nil {
		batch := []shape.Member{{Name: "Items", Type: shape.ArrayOf(input)}}
		if settings.BatchInput != nil {
			batch = slices.Insert(batch, 0, shape.Member{Name: "BatchInput", Type: v.query(settings.BatchInput, v.input)})
		}
		input = shape.Widen(shape.ObjectOf(batch...))
	}
	if v.item.Form == shape.Never { // there is no iteration
		input = v.item
	}
	v.item = shape.AnyType

	output := v.branch(v.state.Branches[0], input)
	if output.Form == shape.Never && !v.mapsMayBeEmpty {
		return output
	}
	if settings.ToleratedFailureCount != nil || settings.ToleratedFailurePercentage != nil {
		output = shape.Join(output, errorOutput)
	}
	outputs := shape.Widen(shape.ArrayOf(output))
	if writer := settings.Writer; writer != nil {
		return v.call(writer.Task, writer.Arguments, v.query(writer.Arguments, outputs))
	}
	return outputs
}
