package sqlstore

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// eachOr runs statements that give at most one number each, and returns those, or none for the others.
func eachOr(ctx context.Context, do func(context.Context, []Statement) error, none int64, statements []Statement) ([]int64, error) {
	numbers := make([]int64, len(statements))
	for i := range statements {
		statements[i].Scan = func(rows Rows) error {
			if numbers[i] = none; rows.Next() {
				return rows.Scan(&numbers[i])
			}
			return nil
		}
	}
	if err := do(ctx, statements); err != nil {
		return nil, err
	}
	return numbers, nil
}

// Due implements [store.Store].
func (s *Store) Due(ctx context.Context, revisions []store.Revision) ([]int64, error) {
	statements := make([]Statement, len(revisions))
	for i, r := range revisions {
		statements[i] = exec(`SELECT due FROM jarengen_runs WHERE workflow = $1 AND revision = $2 AND due IS NOT NULL ORDER BY due LIMIT 1`,
			r.Workflow, r.Digest)
	}
	return eachOr(ctx, s.db.Read, store.Never, statements)
}

// Claim implements [store.Store].
func (s *Store) Claim(ctx context.Context, c store.Claim) ([]store.Run, error) {
	var runs []store.Run
	claim := into(&runs, runFields, exec(s.claim, c.Revision.Workflow, c.Revision.Digest, c.Now, c.Limit, c.Owner, c.Until))
	if err := s.db.Write(ctx, []Statement{claim}); err != nil {
		return nil, err
	}
	return runs, nil
}

const claimSQL = `WITH picked AS MATERIALIZED (
		SELECT id FROM jarengen_runs WHERE workflow = $1 AND revision = $2 AND due <= $3 ORDER BY due LIMIT $4 {skip locked})
	UPDATE jarengen_runs SET owner = $5, status = 'running', due = $6, updated = CASE WHEN updated > $3 THEN updated ELSE $3 END
	WHERE id IN (SELECT id FROM picked) RETURNING ` + runColumns

// A run that an application's transaction has locked cannot be claimed either, so its lease can wait.
const (
	held     = ` FROM jarengen_runs WHERE id = $1 AND owner = $2 AND status = 'running'`
	renewSQL = `UPDATE jarengen_runs SET due = $3 WHERE id = (SELECT id` + held + ` {skip locked})`
)

// Renew implements [store.Store].
func (s *Store) Renew(ctx context.Context, leases []store.Lease, due int64) ([]int64, error) {
	statements := make([]Statement, 2*len(leases))
	for i, lease := range leases {
		statements[i] = exec(`SELECT received`+held, lease.Run, lease.Owner)
		statements[len(leases)+i] = exec(s.renew, lease.Run, lease.Owner, due)
	}
	received, err := eachOr(ctx, s.db.Write, -1, statements)
	if err != nil {
		return nil, err
	}
	return received[:len(leases)], nil
}

const (
	commitHead = `UPDATE jarengen_runs SET generation = $3, base = $4, handled = $5, state = $6, visit = $7, deadline = $8,
		updated = CASE WHEN updated > $9 THEN updated ELSE $9 END`
	commitTail = ` WHERE id = $1 AND owner = $2 AND $3 IN (generation, generation + 1) RETURNING received`
	// Most commits change no indexed column, and so no index.
	progressSQL = commitHead + commitTail
	parkSQL     = commitHead + `, status = $10, outcome = $11,
		due = CASE WHEN $10 = 'waiting' AND received > $5 THEN $9 ELSE $12 END` + commitTail
	committed = ` FROM jarengen_runs WHERE id = $1 AND owner = $2 AND generation = $3`
)

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, c store.Change) (int64, error) {
	update := exec(progressSQL, c.Run, c.Owner, c.Generation, c.Base, c.Handled, c.State, c.Visit, c.Deadline, c.Updated)
	if c.Status != workflow.Running {
		update.SQL, update.Args = parkSQL, append(update.Args, string(c.Status), c.Outcome, due(&c.Standing))
	}
	var received []int64
	statements := []Statement{
		into(&received, scalar[int64], update),
		exec(`INSERT INTO jarengen_journal SELECT id, generation, $4, $5`+committed+` ON CONFLICT DO NOTHING`,
			c.Run, c.Owner, c.Generation, c.Edits, c.History),
	}
	for _, verdict := range c.Verdicts {
		statements = append(statements,
			exec(`UPDATE jarengen_events SET outcome = $5, reason = $6 WHERE run = (SELECT id`+committed+`) AND number = $4`,
				c.Run, c.Owner, c.Generation, verdict.Number, verdict.Outcome, verdict.Reason))
	}
	if err := s.db.Write(ctx, statements); err != nil {
		return 0, err
	}
	if len(received) == 0 {
		return 0, store.ErrFenced
	}
	return received[0], nil
}
