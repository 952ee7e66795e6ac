package sqlstore

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const (
	runHead    = `id, workflow, name, incarnation, revision, input_hash, owner, created, received, generation, base, handled, state, visit, deadline, updated, status, coalesce(due, 9223372036854775807), due IS NULL`
	runColumns = runHead + `, outcome`
	byKey      = ` FROM jarengen_runs WHERE workflow = $1 AND name = $2`
	// Beside a key, "due IS NOT NULL" would let a planner that has seen few rows search the scheduler's index.
	notEnded = ` AND CASE WHEN due IS NULL THEN 0 ELSE 1 END = 1`
)

func runFields(r *store.Run) []any {
	return []any{
		&r.ID, &r.Workflow, &r.RunID, &r.Incarnation, &r.Revision, &r.InputHash, &r.Owner, &r.Created, &r.Received,
		&r.Generation, &r.Base, &r.Handled, &r.State, &r.Visit, &r.Deadline, &r.Updated, (*string)(&r.Status), &r.Due, &r.Ended, &r.Outcome,
	}
}

// withRun runs statements, and then returns the run with this key.
func withRun(ctx context.Context, do func(context.Context, []Statement) error, key workflow.Key, statements ...Statement) (store.Run, error) {
	var runs []store.Run
	get := into(&runs, runFields, exec(`SELECT `+runColumns+byKey, key.Workflow, key.RunID))
	if err := do(ctx, append(statements, get)); err != nil {
		return store.Run{}, err
	}
	if len(runs) == 0 {
		return store.Run{}, workflow.ErrUnknownRun
	}
	return runs[0], nil
}

func (s *Store) notifying(key workflow.Key, statements ...Statement) []Statement {
	if s.notify == "" {
		return statements
	}
	return append(statements, exec(s.notify, key.Workflow, key.RunID))
}

// Get implements [store.Store].
func (s *Store) Get(ctx context.Context, key workflow.Key) (store.Run, error) {
	return withRun(ctx, s.db.Read, key)
}

const byGenerations = ` FROM jarengen_journal WHERE run = $1 AND generation BETWEEN $2 AND $3 ORDER BY generation`

// Journal implements [store.Store].
func (s *Store) Journal(ctx context.Context, run, from, to int64) ([]store.Entry, error) {
	return readAll(ctx, s.db, func(e *store.Entry) []any { return []any{&e.Generation, &e.Edits, &e.History} },
		`SELECT generation, edits, history`+byGenerations, run, from, to)
}

// History implements [store.Store].
func (s *Store) History(ctx context.Context, run, from, to int64) ([]store.Entry, error) {
	return readAll(ctx, s.db, func(e *store.Entry) []any { return []any{&e.Generation, &e.History} },
		`SELECT generation, history`+byGenerations, run, from, to)
}

// Intervene implements [store.Store].
func (s *Store) Intervene(ctx context.Context, in store.Intervention) (store.Run, error) {
	const set = `UPDATE jarengen_runs SET owner = $3, generation = generation + 1, outcome = '',
		updated = CASE WHEN updated > $4 THEN updated ELSE $4 END, `
	const where = ` WHERE workflow = $1 AND name = $2 AND owner <> $3` + notEnded
	update := set + `status = 'canceled', due = NULL, deadline = 0` + where
	if in.Status == workflow.Running {
		update = set + `status = 'running', due = $4` + where + ` AND status = 'failed'`
	}
	return withRun(ctx, s.db.Write, in.Key, s.notifying(in.Key,
		exec(update, in.Workflow, in.RunID, in.Owner, in.Now),
		exec(`INSERT INTO jarengen_journal SELECT id, generation, $4, ''`+byKey+` AND owner = $3 ON CONFLICT DO NOTHING`,
			in.Workflow, in.RunID, in.Owner, in.History),
	)...)
}

// Prune implements [store.Store]. It deletes in small transactions, so that runs go on meanwhile.
func (s *Store) Prune(ctx context.Context, before int64) (int, error) {
	type ended struct{ id, created int64 }
	for pruned, from := 0, int64(0); ; {
		// The index goes by creation, since most commits change the time of the update.
		runs, err := readAll(ctx, s.db, func(r *ended) []any { return []any{&r.id, &r.created} }, `SELECT id, created FROM jarengen_runs
			WHERE due IS NULL AND created >= $1 AND created < $2 AND updated < $2 ORDER BY created LIMIT 100`, from, before)
		if err != nil || len(runs) == 0 {
			return pruned, err
		}
		var statements []Statement
		deleted := make([]int64, len(runs)) // another process may prune too
		for i, run := range runs {
			statements = append(statements,
				numberOr(&deleted[i], 0, exec(`DELETE FROM jarengen_runs WHERE id = $1 RETURNING 1`, run.id)),
				exec(`DELETE FROM jarengen_journal WHERE run = $1`, run.id),
				exec(`DELETE FROM jarengen_events WHERE run = $1`, run.id))
		}
		if err := s.db.Write(ctx, statements); err != nil {
			return pruned, err
		}
		for _, n := range deleted {
			pruned += int(n)
		}
		from = runs[len(runs)-1].created
	}
}
