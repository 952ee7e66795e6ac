package engine

import (
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
)

// shelf keeps a few large runs in memory for a while after they have come to rest.
// A Map whose iterations wait would otherwise load all of them again for each one that wakes.
type shelf struct {
	mu   sync.Mutex
	runs map[int64]*shelved
}

const (
	shelfRuns    = 16
	shelfLife    = time.Minute
	worthKeeping = 64 << 10 // bytes that a load would read
)

type shelved struct {
	run         stepper.Run
	journal     journal
	incarnation string
	generation  int64
	expiry      *time.Timer
}

// put takes a run that is just as the ledger's last entry left it.
func (s *shelf) put(l *ledger, run stepper.Run) {
	if l.journal.length < worthKeeping {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id := l.record.ID
	if s.remove(id); len(s.runs) == shelfRuns {
		return
	}
	if s.runs == nil {
		s.runs = map[int64]*shelved{}
	}
	s.runs[id] = &shelved{run, l.journal, l.record.Incarnation, l.record.Generation, time.AfterFunc(shelfLife, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(id)
	})}
}

// take returns a run, unless it is not there or somebody has written to it since.
func (s *shelf) take(record *store.Run) (*shelved, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.remove(record.ID)
	return kept, kept != nil && kept.incarnation == record.Incarnation && kept.generation == record.Generation
}

func (s *shelf) remove(id int64) *shelved {
	kept := s.runs[id]
	if kept != nil {
		kept.expiry.Stop()
		delete(s.runs, id)
	}
	return kept
}
