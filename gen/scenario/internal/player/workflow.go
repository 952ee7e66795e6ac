package player

import (
	"context"
	"math"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// GeneratedWorkflow is a workflow with dynamic values.
type GeneratedWorkflow interface {
	Run(context.Context, string, value.Value, ...workflow.RunOption) (workflow.Result[value.Value], error)
	Program() (*stepper.Deployment, error)
	Name() string
}

// Runner gives the outcome of a workflow's "run" step.
type Runner func(ctx context.Context, runID string, argument value.Value) (value.Value, error)

// NewRunner is replaced by the test that plays scenarios on Temporal.
var NewRunner = throughRun

// Workflow plays a generated workflow, with a store of its own for each scenario.
// lowered is the JSON of what the generator lowered it to.
func Workflow(create func(store workflow.Option) GeneratedWorkflow, lowered string) Document {
	return func(tasks *script) actions {
		p := &workflowPlayer{tasks: tasks, lowered: lowered}
		p.flow = create(workflow.WithStore(&p.store))
		deployment, _ := p.flow.Program() // each step reports the same error
		deployment.Watch(tasks.took)
		p.runner = NewRunner(p.flow)
		return actions{"run": p.run, "restore": p.restore, "export": p.export, "lower": p.lower}
	}
}

type workflowPlayer struct {
	flow    GeneratedWorkflow
	runner  Runner
	store   workflow.MemoryStore
	tasks   *script
	lowered string
}

func (p *workflowPlayer) run(argument value.Value) value.Value {
	return p.tasks.record(func(ctx context.Context) (value.Value, error) { return p.runner(ctx, runID(argument), argument) })
}

func throughRun(flow GeneratedWorkflow) Runner {
	return func(ctx context.Context, id string, argument value.Value) (value.Value, error) {
		var options []workflow.RunOption
		if now := argument.Member("now"); now.Exists() {
			options = append(options, workflow.At(milliseconds(now)))
		}
		if event := argument.Member("event"); event.Exists() {
			name, _ := event.Member("type").Text()
			options = append(options, workflow.WithEvent(workflow.Event{Type: name, Payload: event.Member("payload")}))
		}
		result, err := flow.Run(ctx, id, argument.Member("input").OrNull(), options...)
		if err != nil {
			return value.Value{}, err
		}
		snapshot := result.Snapshot()
		return value.Object(
			member("status", value.String(string(result.Status))),
			member("result", result.Value.OrNull()),
			member("control", snapshot.Member("control")),
			member("context", snapshot.Member("context")),
		), nil
	}
}

func (p *workflowPlayer) restore(snapshot value.Value) value.Value {
	p.store.Delete(p.key(snapshot))
	_, err := p.store.Save(context.Background(), p.key(snapshot), snapshot, 0)
	return outcome(value.Object(), err)
}

func (p *workflowPlayer) export(argument value.Value) value.Value {
	snapshot, err := p.store.Load(context.Background(), p.key(argument))
	return outcome(value.Object(member("snapshot", snapshot.OrNull())), err)
}

func (p *workflowPlayer) lower(value.Value) value.Value {
	program, err := p.flow.Program()
	if err != nil {
		return failure(err)
	}
	return value.Object(
		member("lowered", value.MustParse(p.lowered)),
		member("revisions", program.Info().Fingerprints),
		member("taskVersions", sortedObject(program.Info().TaskVersions, value.String)),
	)
}

func (p *workflowPlayer) key(argument value.Value) workflow.Key {
	return workflow.Key{Workflow: p.flow.Name(), RunID: runID(argument)}
}

func runID(argument value.Value) string {
	if id, ok := argument.Member("runId").Text(); ok {
		return id
	}
	return "run"
}

// milliseconds is NaN, which is no legal time, for anything but a number.
func milliseconds(now value.Value) float64 {
	if ms, ok := now.Float(); ok {
		return ms
	}
	return math.NaN()
}
