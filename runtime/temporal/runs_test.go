package temporal_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestStartIsIdempotent(t *testing.T) {
	var calls journal
	loop := flows.NewLoop(flows.Step(func(_ context.Context, input value.Value) (value.Value, error) {
		calls.note("")
		return input, nil
	}))
	r := working(t, loop)
	const input = `{"a":"<&>","id":9223372036854775807}`
	for _, same := range []string{input, `{"id":9223372036854775807,"a":"<&>"}`} {
		run, err := loop.Start(r.ctx, r, r.id, value.MustParse(same))
		require.NoError(t, err)
		result, err := run.Wait(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, input, result.String())
	}
	run, err := loop.Start(r.ctx, r, r.id, value.MustParse(`{"a":"<&>","id":9223372036854775806}`))
	require.ErrorIs(t, err, fault.IdentityChanged)
	assert.Len(t, calls.read(), 1)

	info, err := run.Get(r.ctx)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), info.Created, 3*time.Minute)
	assert.Equal(t, workflow.Info{
		Key: run.Key(), Revision: loop.Revision(), Status: workflow.Done, State: "/states/done", Visit: 1, Ended: true,
		Created: info.Created, Updated: info.Updated,
	}, info)
	require.ErrorIs(t, run.Cancel(r.ctx), workflow.ErrFinished)
	require.ErrorIs(t, r.Retry(r.ctx, run.Key()), workflow.ErrFinished)
}

func TestCallsOnNoRun(t *testing.T) {
	desk := flows.NewDesk(echo)
	r := working(t, desk)
	run := desk.Handle(r, r.id)
	_, waited := run.Wait(r.ctx)
	_, got := run.Get(r.ctx)
	_, settled := run.Settled(r.ctx)
	for i, err := range []error{waited, got, settled, run.Cancel(r.ctx), run.SendClose(r.ctx, value.Null()), r.Retry(r.ctx, run.Key())} {
		require.ErrorIs(t, err, workflow.ErrUnknownRun, i)
	}
	_, err := desk.Start(r.ctx, r, " ", value.Null())
	require.ErrorContains(t, err, "must not be blank")

	run, err = desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	brief, cancel := context.WithTimeout(r.ctx, 50*time.Millisecond)
	defer cancel()
	_, err = run.Wait(brief)
	require.ErrorIs(t, err, fault.Canceled)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAFailedRunIsRetriedWithItsEvents(t *testing.T) {
	var keys journal
	sent := make(chan struct{})
	desk := flows.NewDesk(flows.Step(func(ctx context.Context, input value.Value) (value.Value, error) {
		if <-sent; keys.note(workflow.IdempotencyKey(ctx)) == 1 {
			return value.Value{}, errors.New("out of ink")
		}
		return input, nil
	}))
	r := working(t, desk)
	run, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	require.ErrorIs(t, r.Retry(r.ctx, run.Key()), fault.Conflict)
	require.NoError(t, run.SendNote(r.ctx, value.Int(7)))
	require.NoError(t, run.SendClose(r.ctx, value.Null(), workflow.EventID("close")))
	close(sent)

	_, err = run.Wait(r.ctx)
	require.ErrorIs(t, err, workflow.ErrFailed)
	require.ErrorIs(t, err, fault.NodeFailed)
	require.ErrorContains(t, err, "out of ink")
	assert.Len(t, keys.read(), 1, "Temporal does not retry by itself")
	info, err := run.Settled(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, workflow.Failed, info.Status)
	assert.False(t, info.Ended)
	require.ErrorIs(t, run.SendClose(r.ctx, value.Null(), workflow.EventID("close"), workflow.Confirm()), workflow.ErrFailed)
	require.ErrorIs(t, run.SendClose(r.ctx, value.Null()), workflow.ErrFinished)

	require.NoError(t, r.Retry(r.ctx, run.Key()))
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "7", result.String())
	assert.Len(t, keys.read(), 2)
	assert.Equal(t, 1, distinct(keys.read()))
	_, err = desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
}

func TestCancelEndsTheTasksContext(t *testing.T) {
	began, ended := make(chan struct{}), make(chan struct{})
	loop := flows.NewLoop(flows.Step(func(ctx context.Context, _ value.Value) (value.Value, error) {
		close(began)
		<-ctx.Done()
		close(ended)
		return value.Value{}, ctx.Err()
	}))
	r := working(t, loop)
	run, err := loop.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	receive(r, began)
	require.NoError(t, run.Cancel(r.ctx))
	require.ErrorIs(t, run.Send(r.ctx, workflow.Event{Type: "any"}), workflow.ErrFinished)
	info, err := run.Get(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, workflow.Canceled, info.Status)
	assert.True(t, info.Ended)
	_, err = run.Wait(r.ctx)
	require.ErrorIs(t, err, workflow.ErrCanceled)
	require.NoError(t, run.Cancel(r.ctx))
	receive(r, ended)
	r.replay(run.Key())
}

func TestATerminatedRunHasFailedForGood(t *testing.T) {
	desk := flows.NewDesk(echo)
	r := working(t, desk)
	run, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	require.NoError(t, r.client.TerminateWorkflow(r.ctx, temporal.WorkflowID(run.Key()), "", "by hand"))
	_, err = run.Wait(r.ctx)
	require.ErrorIs(t, err, workflow.ErrFailed)
	require.ErrorIs(t, r.Retry(r.ctx, run.Key()), workflow.ErrFinished)
}

func TestRevisionsRunSideBySide(t *testing.T) {
	first, second := flows.NewDesk(echo), flows.NewDeskV2()
	r := working(t, second, workflow.Previous(first))
	before, err := temporal.NewHost(r.client, r.id, first)
	require.NoError(t, err)
	_, err = first.Start(r.ctx, before, r.id+"-old", value.Null())
	require.NoError(t, err)
	_, err = second.Start(r.ctx, r, r.id+"-new", value.Null())
	require.NoError(t, err)
	require.ErrorIs(t, first.Handle(before, r.id+"-new").SendClose(r.ctx, value.Null()), workflow.ErrUnknownRevision)

	for id, want := range map[string][2]string{"-old": {first.Revision(), "/states/closed"}, "-new": {second.Revision(), "/states/shut"}} {
		run := second.Handle(r, r.id+id)
		require.NoError(t, run.SendClose(r.ctx))
		info, err := run.Settled(r.ctx)
		require.NoError(t, err)
		assert.Equal(t, want, [2]string{info.Revision, info.State})
	}
}

func TestPayloadsPastTheLimit(t *testing.T) {
	large := value.String(strings.Repeat("<", 1<<20))
	loop := flows.NewLoop(flows.Step(func(_ context.Context, input value.Value) (value.Value, error) {
		if input.IsNull() {
			return large, nil
		}
		return input, nil
	}))
	r := working(t, loop)
	_, err := loop.Start(r.ctx, r, r.id, large)
	require.ErrorIs(t, err, fault.TooLarge)

	run, err := loop.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	require.ErrorIs(t, run.Send(r.ctx, workflow.Event{Type: "any", Payload: large}), fault.TooLarge)
	_, err = run.Wait(r.ctx)
	require.ErrorIs(t, err, fault.TooLarge, "no catch takes it")
	require.ErrorContains(t, err, "the task's result has more than 1048576 bytes")

	largest := value.String(strings.Repeat("<", 1<<20-2))
	run, err = loop.Start(r.ctx, r, r.id+"-fits", largest)
	require.NoError(t, err)
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.True(t, value.Equal(largest, result))
}

func TestAPayloadCodecSeesTheRunsData(t *testing.T) {
	t.Parallel()
	desk := flows.NewDesk(echo)
	r := newRig(t, temporal.Config{}, desk)
	plain := r.client
	codec := converter.NewCodecDataConverter(converter.GetDefaultDataConverter(), converter.NewZlibCodec(converter.ZlibCodecOptions{AlwaysEncode: true}))
	var err error
	r.client, err = client.NewClientFromExisting(plain, client.Options{DataConverter: codec, Logger: devserver.Quiet})
	require.NoError(t, err)
	host, err := temporal.NewHost(r.client, r.id, desk)
	require.NoError(t, err)
	r.work()

	var run flows.DeskRun
	for range 2 {
		run, err = desk.Start(r.ctx, host, r.id, value.Null())
		require.NoError(t, err)
	}
	require.NoError(t, run.SendNote(r.ctx, value.Int(7)))
	require.NoError(t, run.SendClose(r.ctx, value.Null(), workflow.Confirm()))
	result, err := run.Wait(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, "7", result.String())
	var stored converter.RawValue
	require.NoError(t, plain.GetWorkflow(r.ctx, temporal.WorkflowID(run.Key()), "").Get(r.ctx, &stored))
	assert.Equal(t, "binary/zlib", string(stored.Payload().GetMetadata()[converter.MetadataEncoding]))
}

func TestBadSettings(t *testing.T) {
	var connected struct{ client.Client }
	for want, config := range map[string]temporal.Config{"concurrency": {Concurrency: 1001}, "lease": {Lease: time.Millisecond}} {
		_, err := config.NewHost(connected, "queue")
		require.ErrorContains(t, err, want)
	}
	_, err := temporal.NewHost(connected, "")
	require.ErrorContains(t, err, "the task queue must not be blank")
	_, err = temporal.NewHost(nil, "queue")
	require.ErrorContains(t, err, "needs a Temporal client")
	require.ErrorContains(t, temporal.Register(nil, flows.NewDesk(echo), flows.NewDeskV2()), "two current revisions")
}

func TestWorkflowIDsDoNotCollide(t *testing.T) {
	assert.Equal(t, "a/b/c", temporal.WorkflowID(workflow.Key{Workflow: "a", RunID: "b/c"}))
	assert.Equal(t, "a%2Fb/c", temporal.WorkflowID(workflow.Key{Workflow: "a/b", RunID: "c"}))
}
