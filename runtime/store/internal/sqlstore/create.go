package sqlstore

import (
	"context"
	"errors"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var createColumns = parseColumns(`name text, workflow text, incarnation text, first bigint, edits text, history text,
		revision text, input_hash text, owner text, created bigint, generation bigint, base bigint, state text, visit bigint,
		deadline bigint, updated bigint, status text, due bigint, ended boolean, outcome text`)

const (
	insertRun = `INSERT INTO jarengen_runs (workflow, name, incarnation, revision, input_hash, owner, created, received,
			generation, base, handled, state, visit, deadline, updated, status, due, outcome) `
	newRun = `c.workflow, c.name, c.incarnation, c.revision, c.input_hash, c.owner, c.created, 0,
			c.generation, c.base, 0, c.state, c.visit, c.deadline, c.updated, c.status, CASE WHEN NOT c.ended THEN c.due END, c.outcome`
	insertFirst = `INSERT INTO jarengen_journal SELECT id, c.first, c.history, c.edits FROM `
)

var (
	createRunSQL   = createColumns.spell(column.untyped, insertRun+`VALUES (`+newRun+`) ON CONFLICT DO NOTHING`)
	createFirstSQL = createColumns.spell(column.untyped, insertFirst+`(SELECT last_insert_rowid() AS id) WHERE changes() = 1 RETURNING run`)

	// These add the entry too, and give the id of a run that is new.
	createWholeSQL = createColumns.spell(column.typed, `WITH made AS (`+insertRun+`VALUES (`+newRun+`) ON CONFLICT DO NOTHING RETURNING id),
		entry AS (`+insertFirst+`made) SELECT id FROM made`)
	createMergedSQL = `WITH made AS (` + insertRun + `SELECT ` + createColumns.spell(column.inRow, newRun) + createColumns.fromArrays() + `
			ON CONFLICT DO NOTHING RETURNING id, array_position($1::text[], name) AS place),
		entry AS (` + createColumns.spell(column.atPlace, insertFirst) + `made) SELECT id, place FROM made`
)

// Create implements [store.Store].
func (s *Store) Create(ctx context.Context, run store.Run, first store.Entry) (store.Run, error) {
	args := []any{
		run.RunID, run.Workflow, run.Incarnation, first.Generation, first.Edits, first.History,
		run.Revision, run.InputHash, run.Owner, run.Created, run.Generation, run.Base, run.State, run.Visit,
		run.Deadline, run.Updated, string(run.Status), run.Due, run.Ended, run.Outcome,
	}
	var (
		id         int64
		statements []Statement
	)
	if s.merges {
		statements = []Statement{mergeable(&id, createMergedSQL, exec(createWholeSQL, args...))}
	} else {
		statements = []Statement{exec(createRunSQL, args...), numberOr(&id, -1, exec(createFirstSQL, args[:6]...))}
	}
	if run.Owner == "" {
		statements = s.notifying(run.Key, statements...)
	}
	for {
		if err := s.db.Write(ctx, statements); err != nil {
			return store.Run{}, err
		}
		if id > 0 {
			run.ID, run.Received, run.Handled = id, 0, 0
			if run.Ended {
				run.Due = store.Never
			}
			return run, nil
		}
		// The key is taken, unless its run has been pruned meanwhile.
		if older, err := s.Get(ctx, run.Key); !errors.Is(err, workflow.ErrUnknownRun) {
			return older, err
		}
	}
}
