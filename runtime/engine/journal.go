package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
)

const maxWrite = 256 << 20 // bytes of JSON in one commit

// A run's state is kept as a journal: one entry holds it whole, and later ones hold edits.

// journal writes a run's entries, and begins afresh when they have grown longer than the state,
// so that neither a write nor a load costs more as the run goes on.
type journal struct {
	length    int64 // of the edits since the state was last written whole
	allowance int64 // the length at which to weigh the state again
	edits     []stepper.Edit
}

// next returns the run's changes, and whether they hold its whole state.
func (j *journal) next(run stepper.Run) (text string, whole bool, err error) {
	const spare = 4 << 10
	j.edits = run.Edits(j.edits[:0])
	if j.length > max(j.allowance, spare) {
		state := run.State()
		if j.allowance = 2*state.Size() + spare; j.length > j.allowance {
			j.edits = append(j.edits[:0], stepper.Edit{Value: state})
		} else {
			j.allowance = max(j.allowance, 2*j.length) // or a state that grows is weighed ever more often
		}
	}
	size, depth := int64(0), 0
	for _, edit := range j.edits {
		size, depth = size+edit.Value.Size(), max(depth, len(edit.Path)+edit.Value.Depth())
	}
	if size > maxWrite || depth > value.MaxDepth/2 {
		return "", false, fault.New(fault.TooLarge, "", "the run's data has outgrown %d bytes or %d levels", maxWrite, value.MaxDepth/2)
	}
	if whole = len(j.edits) > 0 && len(j.edits[0].Path) == 0; whole {
		j.length, j.allowance = 0, 2*size+spare
	}
	text = encodeEdits(j.edits)
	j.length += int64(len(text))
	return text, whole, nil
}

// replay returns the state that a run's entries from its base on add up to.
func replay(run *store.Run, entries []store.Entry) (value.Value, error) {
	if int64(len(entries)) != run.Generation-run.Base+1 {
		return value.Value{}, corrupt(run, errors.New("entries of its journal are missing"))
	}
	var edits []stepper.Edit
	for _, entry := range entries {
		var err error
		if edits, err = decodeEdits(edits, entry.Edits); err != nil {
			return value.Value{}, corrupt(run, fmt.Errorf("generation %d: %w", entry.Generation, err))
		}
	}
	return stepper.Apply(value.Value{}, edits), nil
}

func corrupt(run *store.Run, cause error) error {
	return fault.Wrap(cause, fault.BadRun, "", "the record of %s is corrupt", hosted.Name(run.Key))
}

func resume(program stepper.Program, run *store.Run, entries []store.Entry) (stepper.Run, error) {
	state, err := replay(run, entries)
	if err != nil {
		return nil, err
	}
	resumed, err := program.Resume(run.RunID, state)
	if err != nil {
		return nil, fmt.Errorf("resuming %s: %w", hosted.Name(run.Key), err)
	}
	return resumed, nil
}

// load returns a copy of a run, to look at.
func (c client) load(ctx context.Context, run *store.Run) (stepper.Run, error) {
	program, err := c.programOf(run)
	if err != nil {
		return nil, err
	}
	entries, err := c.entries(ctx, run)
	if err != nil {
		return nil, err
	}
	return resume(program, run, entries)
}

// entries returns those that make up a run's state.
func (c client) entries(ctx context.Context, run *store.Run) (entries []store.Entry, err error) {
	err = c.try(ctx, "reading", run.Key, func() error {
		entries, err = c.store.Journal(ctx, run.ID, run.Base, run.Generation)
		return err
	})
	return entries, err
}
