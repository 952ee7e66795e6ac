package engine

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// EntryType is what an [Entry] tells of.
type EntryType string

// The types of entry.
const (
	Started       EntryType = "started"
	Imported      EntryType = "imported"
	Entered       EntryType = "entered" // a transition has led to the state
	NodeSettled   EntryType = "node"    // a task, or a query that failed; the detail is ok, error, aborted or restored
	AttemptFailed EntryType = "attempt" // and the task is tried again; the detail is its error
	EventHandled  EntryType = "event"   // the detail is its type and outcome
	TimerFired    EntryType = "timer"
	Failed        EntryType = "failed" // the detail is the error
	Retried       EntryType = "retried"
	Canceled      EntryType = "canceled"
	Done          EntryType = "done"
)

// Entry is a line of a run's history.
type Entry struct {
	Time     time.Time
	Write    int64 // that stored it, from 1
	Type     EntryType
	State    string
	Visit    int64
	Node     string
	Duration time.Duration
	Detail   string
}

// history is the entries that await a run's next commit.
type history struct {
	mu      sync.Mutex // tasks add to it
	pending []Entry
	taken   int // how many of the plan's records it has
}

func (h *history) add(entry Entry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	entry.Time = time.UnixMilli(now())
	h.pending = append(h.pending, entry)
}

// addRecords adds the plan's records that are new.
func (h *history) addRecords(plan *stepper.Plan) {
	for _, record := range plan.Records[h.taken:] {
		entry := Entry{Type: Entered, State: record.State, Visit: record.Visit}
		if record.Type == stepper.NodeRecord {
			if record.Pure && record.Status != graph.Failed {
				continue
			}
			entry.Type, entry.Node, entry.Duration, entry.Detail = NodeSettled, record.Node, record.Duration, string(record.Status)
		}
		h.add(entry)
	}
	h.taken = len(plan.Records)
}

func (h *history) take() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	text := encodeHistory(h.pending...)
	h.pending = h.pending[:0]
	return text
}

// History yields what has happened to a run, oldest first. It stops after an error.
func (e *Engine) History(ctx context.Context, key workflow.Key) iter.Seq2[Entry, error] {
	const page = 64
	return func(yield func(Entry, error) bool) {
		run, err := e.Inspect(ctx, key)
		for from := int64(1); err == nil && from <= run.Writes; from += page {
			var entries []Entry
			entries, err = run.History(ctx, from, from+page-1)
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}
