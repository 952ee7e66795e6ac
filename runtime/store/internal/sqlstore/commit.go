package sqlstore

import (
	"context"
	"fmt"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// What a commit does to a run r, given a change c. Most commits set no indexed column, and so touch no index.
const (
	commitGuard = ` WHERE r.id = c.run AND r.owner = c.owner AND c.generation = r.generation + 1
		AND CASE WHEN r.due IS NULL THEN 0 ELSE 1 END = 1` // see notEnded
	progressSet = `generation = c.generation, base = c.base, handled = c.handled, state = c.state, visit = c.visit,
		deadline = c.deadline, updated = CASE WHEN r.updated > c.updated THEN r.updated ELSE c.updated END`
	parkSet = progressSet + `, status = c.status, outcome = c.outcome,
		due = CASE WHEN c.status = 'waiting' AND r.received > c.handled THEN c.updated WHEN NOT c.ended THEN CAST(c.due AS bigint) END`

	committed = ` FROM jarengen_runs WHERE id = $1 AND owner = $2 AND generation = $3`
)

// The columns of c, in the order of a commit's arguments.
const (
	progressColumns = `run bigint, owner text, generation bigint, edits text, history text,
		base bigint, handled bigint, state text, visit bigint, deadline bigint, updated bigint`
	parkColumns = progressColumns + `, status text, outcome text, due bigint, ended boolean`
)

// commitSQL is the forms of one kind of commit.
type commitSQL struct {
	update string // changes the run
	whole  string // adds its entry too, and gives the number of its events
	// merged does that for arrays of changes. Only a corrupt run has the entry already, and looking for it
	// is costly, so then it fails, and the changes are made one by one.
	merged string
}

var progress, park = newCommitSQL(progressSet, progressColumns), newCommitSQL(parkSet, parkColumns)

func newCommitSQL(set, list string) commitSQL {
	const andEntry = ` RETURNING r.id, r.generation, r.received, c.edits AS edits, c.history AS history%[1]s),
		entry AS (INSERT INTO jarengen_journal SELECT id, generation, history, edits FROM moved%[2]s)
		SELECT received%[1]s FROM moved`
	c, update := parseColumns(list), `UPDATE jarengen_runs AS r SET `+set
	return commitSQL{
		update: c.spell(column.untyped, update+commitGuard),
		whole:  c.spell(column.typed, `WITH moved AS (`+update+commitGuard+fmt.Sprintf(andEntry, "", " ON CONFLICT DO NOTHING")),
		merged: c.spell(column.inRow, `WITH moved AS (`+update+c.fromArrays()+commitGuard+fmt.Sprintf(andEntry, ", place", "")),
	}
}

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, c store.Change) (int64, error) {
	sql, args := progress, []any{c.Run, c.Owner, c.Generation, c.Edits, c.History, c.Base, c.Handled, c.State, c.Visit, c.Deadline, c.Updated}
	if c.Status != workflow.Running {
		sql, args = park, append(args, string(c.Status), c.Outcome, c.Due, c.Ended)
	}
	var (
		received   int64
		statements []Statement
	)
	count := exec(`SELECT received`+committed, args[:3]...)
	if s.merges {
		statements = []Statement{mergeable(&received, sql.merged, exec(sql.whole, args...))}
	} else {
		// In SQLite a query costs less than RETURNING, which builds a table.
		statements = []Statement{
			exec(sql.update, args...),
			exec(`INSERT INTO jarengen_journal SELECT $1, $3, $5, $4 WHERE changes() = 1 ON CONFLICT DO NOTHING`, args[:5]...),
			numberOr(&received, -1, count),
		}
	}
	for _, verdict := range c.Verdicts {
		judge := exec(`UPDATE jarengen_events SET outcome = $5, reason = $6 WHERE run = (SELECT id`+committed+`) AND number = $4`,
			c.Run, c.Owner, c.Generation, verdict.Number, verdict.Outcome, verdict.Reason)
		judge.sequel = true
		statements = append(statements, judge)
	}
	if err := s.db.Write(ctx, statements); err != nil {
		return 0, err
	}
	if received < 0 { // it is fenced, or repeats a commit that has landed
		if err := s.db.Read(ctx, []Statement{numberOr(&received, -1, count)}); err != nil {
			return 0, err
		}
	}
	if received < 0 {
		return 0, store.ErrFenced
	}
	return received, nil
}
