package engine

import (
	"context"
	"log/slog"

	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func originOf(run *store.Run) stepper.Origin {
	return stepper.Origin{Workflow: run.Workflow, RunID: run.RunID, Incarnation: run.Incarnation}
}

// log writes a record about a run. No attribute may hold its data, or the text of a task's error.
func (e *Engine) log(ctx context.Context, level slog.Level, message string, run stepper.Origin, state string, more ...slog.Attr) {
	if logger := e.config.Logger; logger.Enabled(ctx, level) {
		attrs := []slog.Attr{slog.String("workflow", run.Workflow), slog.String("run", run.RunID), slog.String("state", state)}
		logger.LogAttrs(ctx, level, message, append(attrs, more...)...)
	}
}

// notify tells the log, and the observer of a program that may be nil, of something that is stored.
func (e *Engine) notify(ctx context.Context, program *stepper.Deployment, notice stepper.Notice) {
	if program != nil && program.Observer != nil {
		drive.Notify(ctx, program.Observer, notice)
	}
	debug := func(message string, more ...slog.Attr) {
		e.log(ctx, slog.LevelDebug, message, notice.Origin, notice.State, more...)
	}
	switch notice.Type {
	case stepper.RunStarted:
		debug("a run started")
	case stepper.EventHandled:
		debug("an event was handled", slog.String("outcome", notice.Outcome))
	case stepper.TimerFired:
		debug("a timer fired", slog.Duration("late", notice.Duration))
	case stepper.RunEnded:
		if notice.Outcome != string(workflow.Failed) { // that has its warning
			debug("a run ended", slog.String("status", notice.Outcome))
		}
	}
}

// notifyStanding tells of a run that a write has left waiting or ended.
func (e *Engine) notifyStanding(ctx context.Context, program *stepper.Deployment, run *store.Run) {
	switch run.Status {
	case workflow.Running:
	case workflow.Waiting:
		e.log(ctx, slog.LevelDebug, "a run waits", originOf(run), run.State)
	default:
		e.notify(ctx, program, stepper.Notice{Type: stepper.RunEnded, Origin: originOf(run), State: run.State, Outcome: string(run.Status)})
	}
}

// note keeps a notice until the next write.
func (w *worker) note(ctx context.Context, notice stepper.Notice) {
	if w.program.Observer != nil || w.engine.config.Logger.Enabled(ctx, slog.LevelDebug) {
		notice.Origin = w.origin
		w.notices = append(w.notices, notice)
	}
}

// notifyWrite tells of all that a write has stored.
func (w *worker) notifyWrite(ctx context.Context) {
	for _, notice := range w.notices {
		w.engine.notify(ctx, w.program, notice)
	}
	w.notices = w.notices[:0]
	w.engine.notifyStanding(ctx, w.program, &w.record)
}
