package sqlstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Load implements [workflow.Store].
func (s *Store) Load(ctx context.Context, key workflow.Key) (value.Value, error) {
	if err := storable.CheckKey(key); err != nil {
		return value.Value{}, err
	}
	texts, err := readAll(ctx, s.db, scalar[string], `SELECT snapshot FROM jarengen_snapshots WHERE workflow = $1 AND name = $2`,
		key.Workflow, key.RunID)
	if err != nil || len(texts) == 0 {
		return value.Value{}, err
	}
	snapshot, err := value.Parse(texts[0])
	if err != nil {
		return snapshot, fmt.Errorf("the stored snapshot is corrupt: %w", err)
	}
	return snapshot, nil
}

// Save implements [workflow.Store].
func (s *Store) Save(ctx context.Context, key workflow.Key, snapshot value.Value, expected int64) (bool, error) {
	if err := storable.CheckKey(key); err != nil {
		return false, err
	}
	if snapshot.Depth() > value.MaxDepth {
		return false, errors.New("the snapshot is nested too deeply to be read again")
	}
	generation, _ := snapshot.Member("generation").Int()
	// The writer's mark shows whether a save whose outcome was unknown has happened.
	writer := rand.Text()
	save := exec(`INSERT INTO jarengen_snapshots VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		key.Workflow, key.RunID, generation, writer, snapshot.String())
	if expected != 0 {
		save.SQL = `UPDATE jarengen_snapshots SET generation = $3, writer = $4, snapshot = $5 WHERE workflow = $1 AND name = $2 AND generation = $6`
		save.Args = append(save.Args, expected)
	}
	var writers []string
	check := into(&writers, scalar[string], exec(`SELECT writer FROM jarengen_snapshots WHERE workflow = $1 AND name = $2`, key.Workflow, key.RunID))
	if err := s.db.Write(ctx, []Statement{save, check}); err != nil {
		return false, err
	}
	return len(writers) == 1 && writers[0] == writer, nil
}

// Delete forgets a run that [Store.Save] has kept.
func (s *Store) Delete(ctx context.Context, key workflow.Key) error {
	if err := storable.CheckKey(key); err != nil {
		return err
	}
	return s.db.Write(ctx, []Statement{exec(`DELETE FROM jarengen_snapshots WHERE workflow = $1 AND name = $2`, key.Workflow, key.RunID)})
}
