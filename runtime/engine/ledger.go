package engine

import (
	"math"

	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// ledger turns a run's progress into its record and its next entry.
type ledger struct {
	record  store.Run
	journal journal
	history history
	result  value.Value // once it is done
}

// advance makes the next generation, which stays running. Beside an error nothing has changed.
func (l *ledger) advance(run stepper.Run, at int64) (edits string, err error) {
	edits, whole, err := l.journal.next(run)
	if err != nil {
		return "", err
	}
	r, position := &l.record, run.Position()
	r.Generation++
	if whole {
		r.Base = r.Generation
	}
	r.State, r.Visit, r.Updated, r.Deadline = storable.Text(position.State), position.Visit, max(r.Updated, at), 0
	if position.HasTimer {
		r.Deadline = int64(max(1, min(math.Floor(position.Deadline), 1<<53)))
	}
	l.history.addRecords(run.Plan())
	return edits, nil
}

// rest gives up a run that is done or waits.
func (l *ledger) rest(run stepper.Run) {
	r := &l.record
	switch r.Status = run.Position().Status; {
	case r.Status == workflow.Done:
		l.result = run.Result()
		r.Outcome, r.Ended, r.Due = l.result.String(), true, store.Never
		l.history.add(Entry{Type: Done, State: r.State, Visit: r.Visit})
	case r.Deadline != 0:
		r.Due = r.Deadline + 1 // the clock drops fractions, and a timer must never be early
	default:
		r.Due = store.Never
	}
}

// fail gives up a run that has failed.
func (l *ledger) fail(failure error, forGood bool) {
	r := &l.record
	r.Status, r.Outcome, r.Ended, r.Due = workflow.Failed, encodeFailure(failure), forGood, store.Never
	l.history.add(Entry{Type: Failed, State: r.State, Visit: r.Visit, Detail: hosted.Reason(failure.Error())})
}
