package sqlstore

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
)

// Register implements [store.Store].
func (s *Store) Register(ctx context.Context, r store.Revision) error {
	return s.db.Write(ctx, []Statement{
		exec(`INSERT INTO jarengen_revisions VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, r.Workflow, r.Digest, r.Label, r.Identity),
	})
}

// LiveRevisions implements [store.Store].
func (s *Store) LiveRevisions(ctx context.Context) ([]store.Revision, error) {
	// With min, unlike EXISTS, no planner is tempted to read every run.
	return readAll(ctx, s.db, func(r *store.Revision) []any { return []any{&r.Workflow, &r.Digest, &r.Label, &r.Identity} },
		`SELECT workflow, digest, label, identity FROM jarengen_revisions AS r
		WHERE (SELECT min(due) FROM jarengen_runs WHERE workflow = r.workflow AND revision = r.digest AND due IS NOT NULL) IS NOT NULL
		ORDER BY workflow, digest`)
}
