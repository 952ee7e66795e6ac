// This file joins the player's program, whose test binary then plays workflows on a Temporal server,
// and state machines, which wait for hours, in the SDK's test environment.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"github.com/jarengen/jarengen/gen/scenario/internal/player"
	"github.com/jarengen/jarengen/gen/scenario/internal/program/devserver"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestServe(t *testing.T) {
	server, err := devserver.Start(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Stop() })
	player.NewRunner = func(flow player.GeneratedWorkflow) player.Runner { return newOnServer(t, server.Client(), flow).run }
	player.NewExecution = func() player.Execution { return &inEnvironment{t: t} }
	answers := os.Stdout
	os.Stdout = os.Stderr // for the verdict of the test
	require.NoError(t, player.Serve(os.Stdin, answers))
}

// slowdown is the real milliseconds for one of a scenario. A power of two loses no digit.
const slowdown = 128

type onServer struct {
	host    *temporal.Host
	program *stepper.Deployment
	step    atomic.Pointer[context.Context] // holds the log of the step's calls
	epoch   time.Time
	failed  bool
}

func newOnServer(t *testing.T, c client.Client, flow player.GeneratedWorkflow) *onServer {
	program, err := flow.Program()
	require.NoError(t, err)
	s, scripted, queue := &onServer{program: program}, program.Program, rand.Text()
	program.Info().Name = queue // scenarios share the names of workflows and runs
	program.Program = slowed{simulate.Intercept(scripted, func(_ context.Context, task int, input, with value.Value) (value.Value, error) {
		return scripted.Perform(*s.step.Load(), task, input, with)
	})}
	w := worker.New(c, queue, worker.Options{})
	require.NoError(t, temporal.Register(w, flow))
	require.NoError(t, w.Start())
	s.host, err = temporal.NewHost(c, queue, flow)
	require.NoError(t, err)
	return s
}

// run does on a host all that one call of Run does.
func (s *onServer) run(ctx context.Context, id string, argument value.Value) (value.Value, error) {
	s.step.Store(&ctx)
	key := workflow.Key{Workflow: s.program.Info().Name, RunID: id}
	ms, _ := argument.Member("now").Float()
	now := time.Duration(ms*slowdown) * time.Millisecond
	if s.epoch.IsZero() {
		s.epoch = time.Now().Add(-now)
	}
	if err := s.host.Start(ctx, key, argument.Member("input").OrNull()); err != nil {
		return value.Value{}, err
	}
	until, cancel := context.WithDeadline(ctx, s.epoch.Add(now))
	defer cancel()
	_, _ = s.host.Wait(until, key) // only to let the time pass
	if s.failed {
		if err := s.host.Retry(ctx, key); err != nil {
			return value.Value{}, err
		}
	}
	if event := argument.Member("event"); event.Exists() {
		name, _ := event.Member("type").Text()
		err := s.host.Send(ctx, key, workflow.Message{Event: workflow.Event{Type: name, Payload: event.Member("payload")}})
		if err != nil && !errors.Is(err, workflow.ErrFinished) {
			return value.Value{}, err
		}
	}
	var result value.Value
	info, err := s.host.Settled(ctx, key)
	if s.failed = info.Status == workflow.Failed; err == nil && info.Status != workflow.Waiting {
		result, err = s.host.Wait(ctx, key)
	}
	return value.Object().With("status", value.String(string(info.Status))).With("result", result.OrNull()), err
}

// slowed shows its runs a slow clock.
type slowed struct{ stepper.Program }

func (p slowed) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	run, err := p.Program.Start(runID, input, now/slowdown)
	return slowedRun{run}, err
}

func (p slowed) Resume(runID string, state value.Value) (stepper.Run, error) {
	run, err := p.Program.Resume(runID, state)
	return slowedRun{run}, err
}

type slowedRun struct{ stepper.Run }

func (r slowedRun) SetTime(now float64) error { return r.Run.SetTime(now / slowdown) }

func (r slowedRun) Position() stepper.Position {
	at := r.Run.Position()
	at.Time, at.Deadline, at.Armed = at.Time*slowdown, at.Deadline*slowdown, at.Armed*slowdown
	return at
}

// inEnvironment is as much of a client as a host needs to start, signal and await one run there.
type inEnvironment struct {
	client.Client
	t            *testing.T
	env          *testsuite.TestWorkflowEnvironment
	host         *temporal.Host
	key          workflow.Key
	workflowType string
}

func (e *inEnvironment) Send(ctx context.Context, callback workflow.Event) error {
	return e.host.Send(ctx, e.key, workflow.Message{Event: callback})
}

func (e *inEnvironment) Play(ctx context.Context, flow player.GeneratedWorkflow, id string, input value.Value) (_ value.Value, elapsed float64, err error) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(devserver.Quiet)
	e.env, e.key = suite.NewTestWorkflowEnvironment(), workflow.Key{Workflow: flow.Name(), RunID: id}
	e.env.SetStartTime(time.UnixMilli(0))
	e.env.SetTestTimeout(time.Minute)
	require.NoError(e.t, temporal.Register(e.env, flow))
	e.host, err = temporal.NewHost(e, "scenarios", flow)
	require.NoError(e.t, err)
	require.NoError(e.t, e.host.Start(ctx, e.key, input))
	result, err := e.host.Wait(ctx, e.key)
	return result, float64(e.env.Now().UnixMilli()), err
}

func (e *inEnvironment) ExecuteWorkflow(_ context.Context, _ client.StartWorkflowOptions, workflowType any, arguments ...any) (client.WorkflowRun, error) {
	e.workflowType = workflowType.(string)
	e.env.ExecuteWorkflow(workflowType, arguments...)
	return nil, nil
}

func (e *inEnvironment) DescribeWorkflow(context.Context, string, string) (*client.WorkflowExecutionDescription, error) {
	response := &workflowservice.DescribeWorkflowExecutionResponse{WorkflowExecutionInfo: &workflowpb.WorkflowExecutionInfo{
		Type: &commonpb.WorkflowType{Name: e.workflowType}, Status: enums.WORKFLOW_EXECUTION_STATUS_RUNNING,
	}}
	return &client.WorkflowExecutionDescription{RawResponse: response}, nil
}

func (e *inEnvironment) SignalWorkflow(_ context.Context, _, _, name string, argument any) error {
	e.env.SignalWorkflow(name, argument)
	return nil
}

func (e *inEnvironment) GetWorkflow(context.Context, string, string) client.WorkflowRun {
	return ended{env: e.env}
}

type ended struct {
	client.WorkflowRun
	env *testsuite.TestWorkflowEnvironment
}

func (e ended) Get(_ context.Context, result any) error { return e.env.GetWorkflowResult(result) }
