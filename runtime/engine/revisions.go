package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
)

func revisionOf(program stepper.Program) store.Revision {
	info := program.Info()
	return store.Revision{Workflow: info.Name, Digest: info.Revision, Label: info.Label}
}

func (e *Engine) register(ctx context.Context) error {
	for _, program := range e.registry.All {
		revision := revisionOf(program)
		if err := storable.CheckName("a workflow's name", revision.Workflow); err != nil {
			return err
		}
		revision.Label, revision.Identity = storable.Text(revision.Label), program.Info().Identity.String()
		if err := e.store.Register(ctx, revision); err != nil {
			return fault.Wrap(err, fault.StoreFailed, "", "registering workflow %q failed", revision.Workflow)
		}
	}
	stranded, err := e.Stranded(ctx)
	for _, revision := range stranded {
		e.reportStranded(ctx, revision)
	}
	return err
}

func (e *Engine) reportStranded(ctx context.Context, revision store.Revision) {
	details := []any{"workflow", revision.Workflow, "label", revision.Label, "revision", revision.Digest}
	for _, program := range e.registry.All {
		if info := program.Info(); info.Revision == revision.Digest {
			details = append(details, "hint", fmt.Sprintf("it is registered as workflow %q, whose directive probably lacks -id=%s",
				info.Name, revision.Workflow))
			break
		}
	}
	e.config.Logger.WarnContext(ctx, "runs are left waiting for a revision that is not registered", details...)
}

// Stranded returns the revisions that have unfinished runs and are not registered with this engine.
// The identity of each holds its document.
func (e *Engine) Stranded(ctx context.Context) ([]store.Revision, error) {
	live, err := e.store.LiveRevisions(ctx)
	if err != nil {
		return nil, fault.Wrap(err, fault.StoreFailed, "", "listing revisions failed")
	}
	return slices.DeleteFunc(live, func(r store.Revision) bool { return e.registry.Find(r.Workflow, r.Digest) != nil }), nil
}

func (e *Engine) programOf(run *store.Run) (*stepper.Deployment, error) {
	if program := e.registry.Find(run.Workflow, run.Revision); program != nil {
		return program, nil
	}
	return nil, hosted.UnknownRevision(run.Key, run.Revision)
}
