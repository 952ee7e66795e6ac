package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Config holds the settings of the runs that a [Host] starts. A run keeps them to its end.
type Config struct {
	// Concurrency is how many tasks of one run may be under way, up to 1,000. It is 40 if zero:
	// that many results of the largest size still fit a history.
	Concurrency int
	// Lease is how long the work of a dead worker stays untouched, and how long a run may compute
	// between tasks. It is from a second to two minutes, and 10 seconds if zero.
	Lease time.Duration
}

// Host is the [workflow.Host] of the runs on one task queue. It calls no task, and is safe for concurrent use.
type Host struct {
	client    client.Client
	taskQueue string
	config    Config
	registry  *workflow.Registry
}

var _ workflow.Host = (*Host)(nil)

// NewHost returns a host with the default settings.
func NewHost(c client.Client, taskQueue string, workflows ...workflow.Revision) (*Host, error) {
	return Config{}.NewHost(c, taskQueue, workflows...)
}

// NewHost returns a host whose runs go to the workers of a task queue.
func (c Config) NewHost(temporal client.Client, taskQueue string, workflows ...workflow.Revision) (*Host, error) {
	c.Concurrency, c.Lease = cmp.Or(c.Concurrency, 40), cmp.Or(c.Lease, 10*time.Second)
	switch {
	case temporal == nil:
		return nil, errors.New("a host needs a Temporal client")
	case c.Concurrency < 1 || c.Concurrency > 1000:
		return nil, fmt.Errorf("the concurrency must be from 1 to 1000, not %d", c.Concurrency)
	case c.Lease < time.Second || c.Lease > 2*time.Minute:
		return nil, fmt.Errorf("the lease must be from 1s to 2m, not %v", c.Lease)
	}
	registry, err := workflow.NewRegistry(workflows)
	if err = cmp.Or(err, storable.CheckName("the task queue", taskQueue)); err != nil {
		return nil, err
	}
	return &Host{temporal, taskQueue, c, registry}, nil
}

// Start implements [workflow.Host].
func (h *Host) Start(ctx context.Context, key workflow.Key, input value.Value) error {
	program, err := h.registry.Current(key.Workflow)
	if err = cmp.Or(err, storable.CheckKey(key)); err != nil {
		return err
	}
	if input, err = hosted.Input(program, input, maxPayload); err != nil {
		return err
	}
	if _, err := program.Start(key.RunID, input, float64(time.Now().UnixMilli())); err != nil {
		return err
	}
	first := &beginning{
		RunID: key.RunID, Incarnation: rand.Text(), InputHash: hosted.InputHash(input), Input: input,
		Concurrency: h.config.Concurrency, Lease: h.config.Lease,
	}
	_, _ = rand.Read(first.Seed[:]) // it never fails
	exists, err := h.execute(ctx, key, workflowType(program.Info()), first, enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
	if !exists {
		return err
	}
	var inputHash string
	existing, err := h.client.DescribeWorkflow(ctx, WorkflowID(key), "")
	if err == nil {
		err = existing.GetMemoValue(inputMemo, &inputHash)
	}
	if err == nil && inputHash != first.InputHash {
		return hosted.OtherInput(key)
	}
	return explain(ctx, "starting", key, err)
}

// execute starts an execution, unless the policy keeps it from following one that exists.
func (h *Host) execute(ctx context.Context, key workflow.Key, workflowType string, from *beginning, reuse enums.WorkflowIdReusePolicy) (exists bool, _ error) {
	argument, err := pack(from)
	if err != nil {
		return false, err
	}
	_, err = h.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: WorkflowID(key), TaskQueue: h.taskQueue, WorkflowTaskTimeout: from.Lease, Memo: map[string]any{inputMemo: from.InputHash},
		WorkflowIDReusePolicy: reuse, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, workflowType, argument)
	if is[*serviceerror.WorkflowExecutionAlreadyStarted](err) {
		return true, nil
	}
	return false, explain(ctx, "starting", key, err)
}

// Retry makes a failed run go on from what it had finished, as a new execution under the same id.
func (h *Host) Retry(ctx context.Context, key workflow.Key) error {
	latest, err := h.describe(ctx, key)
	switch {
	case err != nil:
		return err
	case latest.canceled:
		return hosted.Finished(key)
	case latest.open:
		return hosted.NotFailed(key, workflow.Running)
	}
	last, err := h.ending(ctx, key, latest.runID)
	switch {
	case err != nil:
		return err
	case last.Retry == nil:
		return hosted.Finished(key)
	}
	// If one exists, another caller has just retried the run.
	_, err = h.execute(ctx, key, latest.workflowType, last.Retry, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
	return err
}

// Cancel implements [workflow.Host]. Canceling a run twice is no error.
func (h *Host) Cancel(ctx context.Context, key workflow.Key) error {
	if err := storable.CheckKey(key); err != nil {
		return err
	}
	// Temporal takes the request for an execution that has closed, and does nothing.
	if err := h.client.CancelWorkflow(ctx, WorkflowID(key), ""); err != nil && !is[*serviceerror.NotFound](err) {
		return explain(ctx, "canceling", key, err)
	}
	latest, err := h.describe(ctx, key)
	if err == nil && !latest.open && !latest.canceled {
		return hosted.Finished(key)
	}
	return err
}

// explain turns the error of a call to Temporal into the one that the engine would give.
func explain(ctx context.Context, doing string, key workflow.Key, err error) error {
	deadline, limited := ctx.Deadline()
	if err != nil && limited && time.Until(deadline) <= 0 {
		<-ctx.Done() // gRPC may notice a moment before the context does
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return hosted.Interrupted(ctx, doing, key)
	case is[*serviceerror.NotFound](err):
		return fmt.Errorf("%s: %w", hosted.Name(key), workflow.ErrUnknownRun)
	}
	return fault.Wrap(err, fault.StoreFailed, "", "%s %s failed", doing, hosted.Name(key))
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
