// Package temporal runs generated workflows and state machines on Temporal.
//
// [Register] puts them on a worker. A [Host] starts and signals their runs with the same calls as the engine.
package temporal

import (
	"fmt"
	"strings"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/worker"
	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Register adds each revision to a worker as a workflow type, and its tasks as activities.
func Register(w worker.Registry, workflows ...workflow.Revision) error {
	registry, err := workflow.NewRegistry(workflows)
	if err != nil {
		return err
	}
	for _, program := range registry.All {
		w.RegisterWorkflowWithOptions(definition(program))
		for _, task := range program.Info().Tasks {
			w.RegisterActivityWithOptions(performer{program, &task}.perform, activity.RegisterOptions{Name: activityType(program.Info(), &task)})
		}
	}
	return nil
}

// RegisterForReplay lets a replayer check recorded histories against these revisions. It calls no task.
func RegisterForReplay(replayer worker.WorkflowReplayer, workflows ...workflow.Revision) error {
	registry, err := workflow.NewRegistry(workflows)
	if err != nil {
		return err
	}
	for _, program := range registry.All {
		replayer.RegisterWorkflowWithOptions(definition(program))
	}
	return nil
}

func definition(program *stepper.Deployment) (func(sdk.Context, converter.RawValue) (converter.RawValue, error), sdk.RegisterOptions) {
	return func(ctx sdk.Context, argument converter.RawValue) (converter.RawValue, error) {
		return execute(ctx, program, argument)
	}, sdk.RegisterOptions{Name: workflowType(program.Info())}
}

// workflowType holds the revision, so that a history is only ever replayed on the document that made it.
func workflowType(info *stepper.Info) string { return info.Name + "@" + info.Revision }

func revisionOf(workflowType string) string {
	return workflowType[strings.LastIndexByte(workflowType, '@')+1:]
}

func activityType(info *stepper.Info, task *graph.Task) string {
	return fmt.Sprintf("%.200s@%.12s/%d/%.100s", info.Name, info.Revision, task.Index, task.Name)
}

var nameEscaper = strings.NewReplacer("%", "%25", "/", "%2F")

// WorkflowID returns the id that a run has in Temporal: the workflow's name, a slash and the run's id.
func WorkflowID(key workflow.Key) string { return nameEscaper.Replace(key.Workflow) + "/" + key.RunID }
