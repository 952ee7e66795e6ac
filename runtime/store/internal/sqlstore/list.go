package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// One index serves every filter, since each further one would slow the commits. It has the runs of each status
// and revision in order, and a list merges those stretches. No index has the state, which most commits change.

const (
	selectListed = `SELECT ` + runHead + `, CASE status WHEN 'done' THEN '' ELSE outcome END FROM jarengen_runs`
	// "-id < 0" opens that index. Only it has "id + 0", so no planner is tempted to go through all runs by their id.
	inStretch = ` WHERE -id < 0 AND id + 0 < $1 AND status = %s AND workflow = %s AND revision = %s`
)

var statuses = []workflow.Status{workflow.Running, workflow.Waiting, workflow.Failed, workflow.Done, workflow.Canceled}

// List implements [store.Store].
func (s *Store) List(ctx context.Context, filter store.Filter) ([]store.Run, error) {
	filter.Before = cmp.Or(filter.Before, store.Never)
	if filter.Workflow == "" && filter.Revision == "" && filter.Status == "" {
		return readAll(ctx, s.db, runFields, selectListed+` WHERE id < $1 AND $2 IN ('', state) ORDER BY id DESC LIMIT $3`,
			filter.Before, filter.State, filter.Limit)
	}
	heads, err := s.heads(ctx, filter)
	if err != nil {
		return nil, err
	}
	var (
		page  []store.Run
		floor int64 // once the page is full, the lowest id on it
	)
	for _, head := range heads {
		if head.id <= floor {
			break
		}
		runs, err := s.listRevision(ctx, filter, head, floor)
		if err != nil {
			return nil, err
		}
		page = append(page, runs...)
		slices.SortFunc(page, func(a, b store.Run) int { return cmp.Compare(b.ID, a.ID) })
		if len(page) >= filter.Limit {
			page, floor = page[:filter.Limit], page[filter.Limit-1].ID
		}
	}
	return page, nil
}

// head is the newest run of a revision that a filter may choose, or 0.
type head struct {
	workflow, revision string
	id                 int64
}

// heads returns them newest first.
func (s *Store) heads(ctx context.Context, filter store.Filter) ([]head, error) {
	newest, args := eachStatus(filter, []any{filter.Before, filter.Workflow, filter.Revision}, func(status string) string {
		return `SELECT workflow, digest, (SELECT id FROM jarengen_runs` + fmt.Sprintf(inStretch, status, "r.workflow", "r.digest") +
			` ORDER BY id + 0 DESC LIMIT 1) AS id FROM jarengen_revisions AS r WHERE $2 IN ('', workflow) AND $3 IN ('', digest)`
	})
	return readAll(ctx, s.db, func(h *head) []any { return []any{&h.workflow, &h.revision, &h.id} },
		`SELECT workflow, digest, coalesce(max(id), 0) FROM (`+newest+`) AS heads GROUP BY workflow, digest ORDER BY 3 DESC`, args...)
}

// listRevision reads all statuses in one statement, or it could miss a run that moves from one to another.
func (s *Store) listRevision(ctx context.Context, filter store.Filter, of head, floor int64) ([]store.Run, error) {
	args := []any{filter.Before, of.workflow, of.revision, floor, filter.State, filter.Limit}
	runs, args := eachStatus(filter, args, func(status string) string {
		return `SELECT * FROM (` + selectListed + fmt.Sprintf(inStretch, status, "$2", "$3") +
			` AND id + 0 > $4 AND $5 IN ('', state) ORDER BY id + 0 DESC LIMIT $6) AS stretch`
	})
	return readAll(ctx, s.db, runFields, runs+` ORDER BY 1 DESC LIMIT $6`, args...)
}

// eachStatus unites a query for each status that a filter chooses, and appends those to its arguments.
func eachStatus(filter store.Filter, args []any, query func(status string) string) (string, []any) {
	chosen := statuses
	if filter.Status != "" {
		chosen = []workflow.Status{filter.Status}
	}
	queries := make([]string, len(chosen))
	for i, status := range chosen {
		args = append(args, string(status))
		queries[i] = query(fmt.Sprint("$", len(args)))
	}
	return strings.Join(queries, ` UNION ALL `), args
}
