// This file joins the player's program, whose test binary then plays state machines on the engine.
package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/scenario/internal/player"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestServe(t *testing.T) {
	player.NewExecution = func() player.Execution { return &onEngine{t: t} }
	answers := os.Stdout
	os.Stdout = os.Stderr // for the verdict of the test
	require.NoError(t, player.Serve(os.Stdin, answers))
}

type onEngine struct {
	t      *testing.T
	engine *engine.Engine
	key    workflow.Key
}

func (e *onEngine) Send(ctx context.Context, callback workflow.Event) error {
	return e.engine.Send(context.WithoutCancel(ctx), e.key, workflow.Message{Event: callback})
}

func (e *onEngine) Play(_ context.Context, flow player.GeneratedWorkflow, id string, input value.Value) (result value.Value, elapsed float64, failure error) {
	const century = 100 * 365 * 24 * time.Hour
	synctest.Test(e.t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), century)
		defer cancel()
		store, err := sqlite.Open(filepath.Join(t.TempDir(), "runs.db"))
		require.NoError(t, err)
		deployment, err := flow.Program()
		require.NoError(t, err)
		began := time.Now()
		deployment.Program = from1970{deployment.Program, float64(began.UnixMilli())}
		// It never polls, so a lost wake-up shows.
		e.engine, err = engine.Config{Poll: century, Lease: century, Logger: slog.New(slog.DiscardHandler)}.New(store, flow)
		require.NoError(t, err)
		input, err = deployment.Input(input)
		require.NoError(t, err)

		e.key = workflow.Key{Workflow: flow.Name(), RunID: id}
		require.NoError(t, e.engine.Start(ctx, e.key, input))
		result, failure = e.engine.Wait(ctx, e.key)
		elapsed = float64(time.Since(began).Milliseconds())
		require.NoError(t, e.engine.Shutdown(t.Context()))
		require.NoError(t, store.Close())
	})
	return result, elapsed, failure
}

// from1970 shows its runs a clock that begins where a scenario's does.
type from1970 struct {
	stepper.Program
	offset float64
}

func (p from1970) Start(runID string, input value.Value, now float64) (stepper.Run, error) {
	run, err := p.Program.Start(runID, input, now-p.offset)
	return shifted{run, p.offset}, err
}

func (p from1970) Resume(runID string, state value.Value) (stepper.Run, error) {
	run, err := p.Program.Resume(runID, state)
	return shifted{run, p.offset}, err
}

type shifted struct {
	stepper.Run
	offset float64
}

func (r shifted) SetTime(now float64) error { return r.Run.SetTime(now - r.offset) }

func (r shifted) Position() stepper.Position {
	at := r.Run.Position()
	at.Time, at.Deadline, at.Armed = at.Time+r.offset, at.Deadline+r.offset, at.Armed+r.offset
	return at
}
