package workflowtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Tasks are the scripted tasks of a workflow. They are safe for concurrent use.
type Tasks struct {
	tb      testing.TB
	program stepper.Program // with the real tasks
	byName  map[string]*Task
	byIndex map[int]*Task

	mu    sync.Mutex
	calls []Call
}

// Task is the script of one task. Each call takes the next reply, and the last one repeats.
type Task struct {
	tasks   *Tasks
	name    string
	replies simulate.Replies[reply]
}

type reply struct {
	result value.Value
	err    error
}

// Call is one attempt at a task.
type Call struct {
	workflow.Call
	Task           string
	Input, With    value.Value
	IdempotencyKey string
	Token          asl.Token // of a .waitForTaskToken state
}

// Script takes over the tasks of a workflow that has no runs yet, wherever it then runs, and records their calls.
// A task without replies goes to the workflow's own method. If all have replies, its constructor can be given nil.
func Script(tb testing.TB, flow workflow.Revision) *Tasks {
	tb.Helper()
	deployment, err := flow.Program()
	if err != nil {
		tb.Fatal(err)
	}
	s := &Tasks{tb: tb, program: deployment.Program, byName: map[string]*Task{}, byIndex: map[int]*Task{}}
	for _, declared := range deployment.Info().Tasks {
		task := &Task{tasks: s, name: declared.Name}
		s.byName[declared.Name], s.byIndex[declared.Index] = task, task
	}
	deployment.Program = simulate.Intercept(s.program, s.perform)
	return s
}

// On returns the task that the document calls so.
func (s *Tasks) On(name string) *Task {
	s.tb.Helper()
	task := s.byName[name]
	if task == nil {
		s.tb.Fatalf("workflow %q has no task %q; its tasks are %q", s.program.Info().Name, name, slices.Sorted(maps.Keys(s.byName)))
	}
	return task
}

// Calls returns the calls of all tasks so far, in order.
func (s *Tasks) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Tasks) perform(ctx context.Context, index int, input, with value.Value) (value.Value, error) {
	task := s.byIndex[index]
	call := Call{Task: task.name, Input: input, With: with, IdempotencyKey: workflow.IdempotencyKey(ctx)}
	call.Call, _ = workflow.CallOf(ctx)
	if token, ok := with.Text(); ok && s.program.Info().OwnRetries { // that is how a state machine passes it
		call.Token, call.With = asl.Token(token), value.Value{}
	}
	s.mu.Lock()
	s.calls = append(s.calls, call)
	next, scripted := task.replies.Next(ctx)
	s.mu.Unlock()
	if scripted {
		return next.result, next.err
	}
	// A catch in the document would otherwise hide a reply that was forgotten.
	defer func() {
		if cause := recover(); cause != nil {
			s.tb.Errorf("task %q has no scripted reply, and its method panicked: %v", task.name, cause)
			panic(cause)
		}
	}()
	result, err := s.program.Perform(ctx, index, input, with)
	if errors.Is(err, graph.ErrNilTasks) {
		s.tb.Errorf("task %q has no scripted reply, and %v", task.name, err)
	}
	return result, err
}

// Return adds a reply: a Go value as encoding/json writes it, or a [value.Value].
func (t *Task) Return(result any) *Task {
	t.tasks.tb.Helper()
	var encoded value.Value
	if err := recode(result, &encoded); err != nil {
		t.tasks.tb.Fatalf("the reply of task %q has no JSON form: %v", t.name, err)
	}
	return t.add(reply{result: encoded.OrNull()})
}

// Fail adds a reply that is an error. An [*asl.Error] gives it a name that a state machine can match.
func (t *Task) Fail(err error) *Task {
	t.tasks.tb.Helper()
	if err == nil {
		t.tasks.tb.Fatalf("task %q cannot fail with a nil error", t.name)
	}
	return t.add(reply{err: err})
}

// TimeOut adds a reply as from a call that has outlasted its timeout. It takes no time.
func (t *Task) TimeOut() *Task { return t.add(reply{err: stepper.ErrTimeout}) }

func (t *Task) add(next reply) *Task {
	t.tasks.mu.Lock()
	defer t.tasks.mu.Unlock()
	t.replies.List = append(t.replies.List, next)
	return t
}

// Calls returns the task's calls so far, in order.
func (t *Task) Calls() []Call {
	return slices.DeleteFunc(t.tasks.Calls(), func(call Call) bool { return call.Task != t.name })
}

// Inputs returns the input of each of a task's calls, as encoding/json reads it into a T.
func Inputs[T any](task *Task) []T {
	task.tasks.tb.Helper()
	calls := task.Calls()
	inputs := make([]T, len(calls))
	for i, call := range calls {
		if err := recode(call.Input.OrNull(), &inputs[i]); err != nil {
			task.tasks.tb.Fatalf("call %d of task %q: %v", i+1, task.name, err)
		}
	}
	return inputs
}

func recode(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, to); err != nil {
		return fmt.Errorf("%s: %w", text, err)
	}
	return nil
}
