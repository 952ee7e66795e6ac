package temporal_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/temporal/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

type listener struct{ journal }

func (l *listener) Attempt(ctx context.Context, task graph.Task, _ stepper.Attempt) (context.Context, func(error)) {
	l.note(task.Name)
	return ctx, nil
}

func (l *listener) Notice(_ context.Context, notice stepper.Notice) {
	l.note(strings.TrimSpace(string(notice.Type) + " " + notice.Outcome))
}

func TestAnObserverHearsNothingOfAReplay(t *testing.T) {
	var heard listener
	desk := flows.NewDesk(echo, workflow.WithObserver(&heard))
	r := working(t, desk)
	run, err := desk.Start(r.ctx, r, r.id, value.Null())
	require.NoError(t, err)
	require.NoError(t, run.SendNote(r.ctx, value.Null()))
	_, err = run.Settled(r.ctx)
	require.NoError(t, err)
	require.NoError(t, run.SendHurry(r.ctx, value.Null()))
	_, err = run.Wait(r.ctx)
	require.NoError(t, err)
	r.replay(run.Key())
	assert.Equal(t, []string{"started", "event accepted", "step", "event accepted", "timer", "ended done"}, heard.read())
}
