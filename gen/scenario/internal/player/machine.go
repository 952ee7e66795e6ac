package player

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Task is the body of every method of a state machine's tasks.
type Task func(ctx context.Context, task string, input value.Value) (value.Value, error)

// Execution takes one run of a state machine to its end.
type Execution interface {
	// Play returns the run's result, and how many milliseconds it took.
	Play(ctx context.Context, flow GeneratedWorkflow, id string, input value.Value) (result value.Value, elapsed float64, err error)
	// Send is called by a task that has been given a token.
	Send(ctx context.Context, callback workflow.Event) error
}

// NewExecution is replaced by the test that plays scenarios on the engine.
var NewExecution = func() Execution { return &virtualTime{} }

// Machine plays a generated state machine. Each run is a new execution.
func Machine(create func(Task) GeneratedWorkflow) Document {
	return func(tasks *script) actions {
		var seed machine.Seed
		return actions{"run": func(argument value.Value) value.Value {
			return tasks.record(func(ctx context.Context) (value.Value, error) {
				execution := NewExecution()
				flow := create(scriptedTask(logOf(ctx), execution))
				deployment, err := flow.Program()
				if err != nil {
					return value.Value{}, err
				}
				seed[0]++
				deployment.Watch(tasks.took)
				deployment.Program = simulate.Lockstep(deployment.Program, seed)
				return ending(execution.Play(ctx, flow, runID(argument), argument.Member("input")))
			})
		}}
	}
}

func scriptedTask(log *callLog, execution Execution) Task {
	return func(ctx context.Context, task string, input value.Value) (value.Value, error) {
		// States may share a task. Only a reader or a writer goes by the task's own name.
		if attempt := stepper.AttemptOf(ctx); strings.HasPrefix(attempt.Node, "task") {
			task = attempt.State
		}
		result, err := log.call(ctx, task, input, func(name, cause string) error {
			return &asl.Error{Name: cmp.Or(name, "States.TaskFailed"), Cause: cause}
		})
		token := asl.TokenOf(ctx)
		if token == "" {
			return result, err
		}
		callback := token.Success(result)
		if thrown, ok := errors.AsType[*asl.Error](err); ok {
			callback = token.Failure(thrown.Name, thrown.Cause)
		}
		return value.Null(), execution.Send(ctx, callback)
	}
}

func ending(result value.Value, elapsed float64, err error) (value.Value, error) {
	took := member("elapsed", value.Float(elapsed))
	if err == nil {
		return value.Object(member("status", value.String(string(workflow.Done))), member("result", result), took), nil
	}
	named, ok := errors.AsType[*asl.Error](err)
	if !ok || !errors.Is(err, fault.StatesError) {
		return value.Value{}, err
	}
	described := value.Object(member("error", value.String(named.Name)), member("cause", value.String(named.Cause)))
	return value.Object(member("status", value.String(string(workflow.Failed))), member("failure", described), took), nil
}

// virtualTime plays on a clock that jumps from timer to timer. Callbacks take no time.
type virtualTime struct {
	host *simulate.Host
	key  workflow.Key
}

func (v *virtualTime) Send(ctx context.Context, callback workflow.Event) error {
	return v.host.Send(ctx, v.key, workflow.Message{Event: callback})
}

func (v *virtualTime) Play(ctx context.Context, flow GeneratedWorkflow, id string, input value.Value) (_ value.Value, elapsed float64, _ error) {
	v.host, v.key = simulate.NewHost(0, simulate.Crash{}), workflow.Key{Workflow: flow.Name(), RunID: id}
	deployment, _ := flow.Program() // Register reports the same error
	input, err := deployment.Input(input)
	if err = cmp.Or(err, v.host.Register(flow)); err == nil {
		err = v.host.Start(ctx, v.key, input)
	}
	if err != nil {
		return value.Value{}, 0, err
	}
	result, err := v.host.Wait(ctx, v.key)
	return result, v.host.Now(), cmp.Or(v.host.Runs()[0].Err, err)
}
