package sqlstore

import (
	"context"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const selectEvents = `SELECT number, id, receipt, outcome, reason, body FROM jarengen_events`

func eventFields(e *store.Event) []any {
	return []any{&e.Number, &e.ID, &e.Receipt, &e.Outcome, &e.Reason, &e.Body}
}

// withEvent runs statements, and then returns the event with this id.
func withEvent(ctx context.Context, do func(context.Context, []Statement) error, key workflow.Key, id string, statements ...Statement) (store.Event, bool, error) {
	var events []store.Event
	get := into(&events, eventFields, exec(selectEvents+` WHERE run = (SELECT id`+byKey+`) AND id = $3`, key.Workflow, key.RunID, id))
	if err := do(ctx, append(statements, get)); err != nil || len(events) == 0 {
		return store.Event{}, false, err
	}
	return events[0], true, nil
}

// The lock on the run orders an event against other events and the owner's writes.
const postSQL = `INSERT INTO jarengen_events
	SELECT id, received + 1, $3, CASE WHEN updated > $4 THEN updated ELSE $4 END, '', '', $5` + byKey + notEnded + ` {lock}
	ON CONFLICT DO NOTHING`

// Post implements [store.Store].
func (s *Store) Post(ctx context.Context, key workflow.Key, event store.Event) (store.Event, bool, error) {
	return withEvent(ctx, s.db.Write, key, event.ID, s.notifying(key,
		exec(s.post, key.Workflow, key.RunID, event.ID, event.Receipt, event.Body),
		exec(`UPDATE jarengen_runs SET received = received + 1, due = CASE WHEN status = 'waiting' AND due > $3 THEN $3 ELSE due END
			WHERE workflow = $1 AND name = $2
			AND EXISTS (SELECT 1 FROM jarengen_events WHERE run = jarengen_runs.id AND number = jarengen_runs.received + 1)`,
			key.Workflow, key.RunID, event.Receipt),
	)...)
}

// Event implements [store.Store].
func (s *Store) Event(ctx context.Context, key workflow.Key, id string) (store.Event, bool, error) {
	return withEvent(ctx, s.db.Read, key, id)
}

// Events implements [store.Store].
func (s *Store) Events(ctx context.Context, run, after int64, limit int) ([]store.Event, error) {
	return readAll(ctx, s.db, eventFields, selectEvents+` WHERE run = $1 AND number > $2 ORDER BY number LIMIT $3`, run, after, limit)
}
