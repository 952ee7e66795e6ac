// Package hosted holds the rules that every durable host follows: how it refuses a call,
// how it keeps a failure, and in which order a run takes events and timers.
package hosted

import (
	"context"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Name is how an error refers to a run.
func Name(key workflow.Key) string { return fmt.Sprintf("run %q of %q", key.RunID, key.Workflow) }

// Finished is the error of a call that needs a run which has not ended.
func Finished(key workflow.Key) error { return fmt.Errorf("%s: %w", Name(key), workflow.ErrFinished) }

// Failed is the error of a wait for a run that has failed.
func Failed(key workflow.Key, cause error) error {
	return fmt.Errorf("%s: %w: %w", Name(key), workflow.ErrFailed, cause)
}

// NotFailed refuses to retry a run that is under way.
func NotFailed(key workflow.Key, status workflow.Status) error {
	return fault.New(fault.Conflict, "", "%s is %s, and only a failed run can be retried", Name(key), status)
}

// Interrupted is the error of a call whose context has ended. That does nothing to the run.
func Interrupted(ctx context.Context, doing string, key workflow.Key) error {
	return fault.Wrap(errors.Unwrap(graph.Canceled(ctx)), fault.Canceled, "", "%s %s was interrupted", doing, Name(key))
}

// UnknownRevision refuses a call that needs the code of a run's revision.
func UnknownRevision(key workflow.Key, revision string) error {
	return fault.Wrap(fmt.Errorf("%w (%s)", workflow.ErrUnknownRevision, revision), fault.IdentityChanged, "", "%s cannot go on here", Name(key))
}
