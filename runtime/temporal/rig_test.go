package temporal_test

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	sdk "go.temporal.io/sdk/workflow"

	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/temporal/internal/devserver"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var (
	started *testsuite.DevServer
	// Short histories make runs continue as new within a test.
	server = sync.OnceValues(func() (_ *testsuite.DevServer, err error) {
		started, err = devserver.Start(context.Background(), "limit.historyCount.suggestContinueAsNew=60")
		return started, err
	})
)

func TestMain(m *testing.M) {
	if address := os.Getenv(workerVariable); address != "" {
		if err := serveAsWorker(address); err != nil {
			log.Fatal(err)
		}
		return
	}
	if m.Run(); started != nil {
		_ = started.Stop() // it reports the signal that ends it
	}
}

// rig is a host with a task queue of its own.
type rig struct {
	*temporal.Host
	t         *testing.T
	ctx       context.Context
	client    client.Client
	address   string
	id        string // of the task queue, and for a run
	workflows []workflow.Revision
}

func newRig(t *testing.T, config temporal.Config, workflows ...workflow.Revision) *rig {
	s, err := server()
	if errors.Is(err, devserver.ErrMissing) {
		t.Skip(err)
	}
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &rig{t: t, ctx: ctx, client: s.Client(), address: s.FrontendHostPort(), id: rand.Text(), workflows: workflows}
	r.Host, err = config.NewHost(r.client, r.id, workflows...)
	require.NoError(t, err)
	return r
}

// working is a rig with a worker, for a test that runs beside others.
func working(t *testing.T, workflows ...workflow.Revision) *rig {
	t.Parallel()
	r := newRig(t, temporal.Config{}, workflows...)
	r.work()
	return r
}

func (r *rig) work() (stop func()) {
	w := worker.New(r.client, r.id, worker.Options{MaxHeartbeatThrottleInterval: 200 * time.Millisecond})
	require.NoError(r.t, temporal.Register(w, r.workflows...))
	require.NoError(r.t, w.Start())
	stop = sync.OnceFunc(w.Stop)
	r.t.Cleanup(stop)
	return stop
}

// replay checks the history of each execution of a run, and returns them, oldest first.
func (r *rig) replay(key workflow.Key) (histories [][]*historypb.HistoryEvent) {
	replayer := worker.NewWorkflowReplayer()
	require.NoError(r.t, temporal.RegisterForReplay(replayer, r.workflows...))
	for runID := ""; ; {
		var history []*historypb.HistoryEvent
		for events := r.client.GetWorkflowHistory(r.ctx, temporal.WorkflowID(key), runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(r.t, err)
			history = append(history, event)
		}
		require.NoError(r.t, replayer.ReplayWorkflowHistoryWithOptions(devserver.Quiet, &historypb.History{Events: history},
			worker.ReplayWorkflowHistoryOptions{OriginalExecution: sdk.Execution{ID: temporal.WorkflowID(key), RunID: runID}}))
		histories = slices.Insert(histories, 0, history)
		if runID = history[0].GetWorkflowExecutionStartedEventAttributes().GetContinuedExecutionRunId(); runID == "" {
			return histories
		}
	}
}

func count(history []*historypb.HistoryEvent, kind enums.EventType) (n int) {
	for _, event := range history {
		if event.GetEventType() == kind {
			n++
		}
	}
	return n
}

var echo flows.Step = func(_ context.Context, input value.Value) (value.Value, error) { return input, nil }

// journal is what tasks have noted.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) note(line string) (count int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
	return len(j.lines)
}

func (j *journal) read() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}

func distinct(lines []string) int { return len(slices.Compact(slices.Sorted(slices.Values(lines)))) }

func receive[T any](r *rig, from <-chan T) (received T) {
	select {
	case received = <-from:
	case <-r.ctx.Done():
		require.FailNow(r.t, "nothing came")
	}
	return received
}

// noise is text that does not compress.
func noise(length int) value.Value {
	var text []byte
	for len(text) < length {
		text = append(text, rand.Text()...)
	}
	return value.String(string(text[:length]))
}
