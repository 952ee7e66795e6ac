package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/converter"
	sdkerrors "go.temporal.io/sdk/temporal"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// description is what Temporal knows of a run's latest execution without a worker.
type description struct {
	workflowType, runID string
	open                bool
	canceled            bool // or about to be
}

func (h *Host) describe(ctx context.Context, key workflow.Key) (description, error) {
	if err := storable.CheckKey(key); err != nil {
		return description{}, err
	}
	latest, err := h.client.DescribeWorkflow(ctx, WorkflowID(key), "")
	if err != nil {
		return description{}, explain(ctx, "reading", key, err)
	}
	response := latest.RawResponse
	info := response.GetWorkflowExecutionInfo()
	d := description{workflowType: info.GetType().GetName(), runID: info.GetExecution().GetRunId()}
	switch info.GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_PAUSED, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		d.open, d.canceled = true, response.GetWorkflowExtendedInfo().GetCancelRequested()
	case enums.WORKFLOW_EXECUTION_STATUS_CANCELED:
		d.canceled = true
	default:
	}
	return d, nil
}

// ending waits until a run stops. It begins with this execution, or with the latest if runID is empty.
func (h *Host) ending(ctx context.Context, key workflow.Key, runID string) (standing, error) {
	var packed converter.RawValue
	err := h.client.GetWorkflow(ctx, WorkflowID(key), runID).Get(ctx, &packed)
	if err == nil {
		return unpack[standing](packed)
	}
	if !is[*sdkerrors.WorkflowExecutionError](err) {
		return standing{}, explain(ctx, "waiting for", key, err)
	}
	if last, ok := detailOf[standing](runFailure, err); ok {
		return last, nil
	}
	if canceled, ok := errors.AsType[*sdkerrors.CanceledError](err); ok && canceled.Details(&packed) == nil {
		return unpack[standing](packed)
	}
	// It was terminated, so only Temporal has anything to say.
	return standing{Status: workflow.Failed, Failure: hosted.Store(err)}, nil
}

// query asks a worker.
func query[T any](ctx context.Context, h *Host, key workflow.Key, name string, arguments ...any) (answer T, _ error) {
	var packed converter.RawValue
	encoded, err := h.client.QueryWorkflow(ctx, WorkflowID(key), "", name, arguments...)
	if err == nil {
		err = encoded.Get(&packed)
	}
	if err != nil {
		return answer, explain(ctx, "asking a worker about", key, err)
	}
	return unpack[T](packed)
}

// poll calls check at growing intervals until it has its answer. It outlasts an outage of the server or the workers.
func poll(ctx context.Context, key workflow.Key, check func() (answered bool, err error)) error {
	for delay := 5 * time.Millisecond; ; delay = min(2*delay, time.Second) {
		answered, err := check()
		if err == nil && answered || err != nil && !passing(err) {
			return err
		}
		if drive.Sleep(ctx, delay) != nil {
			return errors.Join(hosted.Interrupted(ctx, "waiting for", key), err)
		}
	}
}

func passing(err error) bool {
	return is[*serviceerror.Unavailable](err) || is[*serviceerror.DeadlineExceeded](err) || errors.Is(err, context.DeadlineExceeded) ||
		is[*serviceerror.Canceled](err) || is[*serviceerror.ResourceExhausted](err) || is[*serviceerror.WorkflowNotReady](err) ||
		is[*serviceerror.FailedPrecondition](err) // no worker has polled of late
}

// Wait implements [workflow.Host].
func (h *Host) Wait(ctx context.Context, key workflow.Key) (value.Value, error) {
	var last standing
	err := storable.CheckKey(key)
	if err == nil {
		err = poll(ctx, key, func() (_ bool, err error) {
			last, err = h.ending(ctx, key, "")
			return true, err
		})
	}
	switch {
	case err != nil:
		return value.Value{}, err
	case last.Failure != nil:
		return value.Value{}, hosted.Failed(key, last.Failure)
	case last.Status == workflow.Canceled:
		return value.Value{}, fmt.Errorf("%s: %w", hosted.Name(key), workflow.ErrCanceled)
	}
	return last.Result, nil
}

// Get implements [workflow.Host]. For a run that is under way it needs a worker.
func (h *Host) Get(ctx context.Context, key workflow.Key) (workflow.Info, error) {
	info, _, err := h.get(ctx, key)
	return info, err
}

// Settled implements [workflow.Host].
func (h *Host) Settled(ctx context.Context, key workflow.Key) (info workflow.Info, err error) {
	err = poll(ctx, key, func() (settled bool, err error) {
		info, settled, err = h.get(ctx, key)
		return settled, err
	})
	return info, err
}

func (h *Host) get(ctx context.Context, key workflow.Key) (_ workflow.Info, settled bool, _ error) {
	var s standing
	latest, err := h.describe(ctx, key)
	if err == nil && latest.open {
		s, err = query[standing](ctx, h, key, statusQuery)
	} else if err == nil {
		s, err = h.ending(ctx, key, latest.runID)
	}
	if err != nil {
		return workflow.Info{}, false, err
	}
	info := workflow.Info{
		Key: key, Revision: revisionOf(latest.workflowType), Status: s.Status, State: s.State, Visit: s.Visit,
		Ended: !s.active() && s.Retry == nil, Deadline: instant(s.Deadline), Created: instant(s.Created), Updated: instant(s.Updated),
	}
	if s.Failure != nil {
		info.Err = s.Failure
	}
	resting := s.Status == workflow.Waiting && s.Pending == 0 && (s.Deadline == 0 || time.Now().Before(info.Deadline))
	return info, resting || !s.active(), nil
}

func instant(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
