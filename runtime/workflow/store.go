package workflow

import (
	"context"
	"sync"

	"github.com/jarengen/jarengen/runtime/value"
)

// Key names a stored run.
type Key struct {
	Workflow string
	RunID    string
}

// Store keeps the portable snapshot of each run.
type Store interface {
	// Load returns a run's snapshot, which is absent if there is none.
	Load(ctx context.Context, key Key) (value.Value, error)
	// Save replaces the snapshot if the `generation` of the stored one is expected, atomically,
	// and reports whether it did. The generation of a run that does not exist is 0.
	Save(ctx context.Context, key Key, snapshot value.Value, expected int64) (bool, error)
}

// MemoryStore is a [Store] that lasts as long as the process. The zero value is ready for use.
type MemoryStore struct {
	mu   sync.Mutex
	runs map[Key]value.Value
}

// Load implements [Store].
func (s *MemoryStore) Load(_ context.Context, key Key) (value.Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runs[key], nil
}

// Save implements [Store].
func (s *MemoryStore) Save(_ context.Context, key Key, snapshot value.Value, expected int64) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if generation(s.runs[key]) != expected {
		return false, nil
	}
	if s.runs == nil {
		s.runs = map[Key]value.Value{}
	}
	s.runs[key] = snapshot
	return true, nil
}

// Delete forgets a run.
func (s *MemoryStore) Delete(key Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.runs, key)
}

func generation(snapshot value.Value) int64 {
	n, _ := snapshot.Member("generation").Int()
	return n
}
