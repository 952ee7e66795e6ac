package sqlstore

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
)

// eachOr runs statements that give at most one number each, and returns those, or none for the others.
func eachOr(ctx context.Context, do func(context.Context, []Statement) error, none int64, statements []Statement) ([]int64, error) {
	numbers := make([]int64, len(statements))
	for i := range statements {
		statements[i] = numberOr(&numbers[i], none, statements[i])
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
