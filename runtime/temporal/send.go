package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/serviceerror"

	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Send implements [workflow.Host]. An event is a signal, because Temporal stores one even while no worker
// runs, which it does not do for an update. A send with options then asks a worker what became of it.
func (h *Host) Send(ctx context.Context, key workflow.Key, message workflow.Message) error {
	id := cmp.Or(message.ID, rand.Text())
	if err := hosted.CheckEvent(id, message.Event, maxPayload); err != nil {
		return err
	}
	s := signal{Type: message.Type, Payload: message.Payload, Wait: message.Wait, Visit: message.Visit, Receipt: time.Now().UnixMilli()}
	if message.ID != "" || message.Wait != "" || message.Visit != 0 || message.Confirm {
		s.Ticket = shortHash(id)
	}
	refusal := h.signal(ctx, key, &s)
	// A repetition gets the answer that the first send got.
	if s.Ticket == "" || refusal != nil && (message.ID == "" || !errors.Is(refusal, workflow.ErrFinished)) {
		return refusal
	}
	return poll(ctx, key, func() (bool, error) { return h.verdict(ctx, key, &s, message) })
}

func (h *Host) signal(ctx context.Context, key workflow.Key, s *signal) error {
	latest, err := h.describe(ctx, key)
	if err != nil {
		return err
	}
	if !latest.open || latest.canceled {
		return hosted.Finished(key)
	}
	revision := revisionOf(latest.workflowType)
	program := h.registry.Find(key.Workflow, revision)
	if program == nil {
		return hosted.UnknownRevision(key, revision)
	}
	if err := program.Admit(s.message().Event); err != nil {
		return err
	}
	argument, err := pack(s)
	if err != nil {
		return err
	}
	if err = h.client.SignalWorkflow(ctx, WorkflowID(key), "", eventSignal, argument); is[*serviceerror.NotFound](err) {
		return hosted.Finished(key)
	}
	return explain(ctx, "sending to", key, err)
}

// verdict gives the answer to a send, once there is one.
func (h *Host) verdict(ctx context.Context, key workflow.Key, s *signal, message workflow.Message) (answered bool, _ error) {
	// In this order, a ticket is final if the run has stopped.
	latest, err := h.describe(ctx, key)
	if err != nil {
		return false, err
	}
	t, err := query[ticket](ctx, h, key, eventQuery, s.Ticket)
	switch same := t.Digest == s.digest(); {
	case err != nil:
		return false, err
	case t.kept() && !same:
		return true, hosted.OtherEvent(key, message.ID)
	case !t.kept() && (!latest.open || latest.canceled):
		return true, hosted.Finished(key)
	case !same:
		return false, nil
	case t.Outcome == late:
		return true, fmt.Errorf("%w: visit %d to %s", workflow.ErrLate, s.Visit, s.Wait)
	case t.Outcome == refused:
		return true, errors.New(t.Reason)
	case !message.Confirm, t.Outcome == hosted.Accepted:
		return true, nil
	case t.Outcome != hosted.Pending:
		return true, hosted.NotTaken(key, t.Reason)
	case latest.open:
		return false, nil
	}
	last, err := h.ending(ctx, key, latest.runID)
	switch {
	case err != nil:
		return false, err
	case last.Retry != nil:
		return true, hosted.KeptForRetry(hosted.Failed(key, last.Failure))
	}
	return true, hosted.NotTaken(key, hosted.EndedFirst)
}
