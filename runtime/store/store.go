// Package store is the contract between the engine and a database. Packages sqlite and postgres
// implement it, and package storetest checks any implementation.
//
// A store keeps text and numbers and does not look into them. Times are milliseconds since 1970, by the
// engine's clock. Each write is atomic and on disk when it returns nil. After an error it may or may
// not have happened, so each is safe to repeat, and its repetition answers as the first would have.
package store

import (
	"context"
	"errors"
	"math"

	"github.com/jarengen/jarengen/runtime/workflow"
)

// ErrFenced is the answer to an owner that has lost its run.
var ErrFenced = errors.New("the run has been claimed by another owner, or canceled")

// Never is the time at which a run is due that only an event or an operator can move.
const Never int64 = math.MaxInt64

// Store keeps runs for the engine. It is safe for concurrent use.
type Store interface {
	// Register keeps a revision, unless it is known.
	Register(ctx context.Context, revision Revision) error
	// LiveRevisions returns the revisions that have runs which have not ended.
	LiveRevisions(ctx context.Context) ([]Revision, error)

	// Create adds a run with its first entry, and returns the run that now has its key:
	// this one if their incarnations are equal. The store chooses the ID. The run's revision is registered.
	Create(ctx context.Context, run Run, first Entry) (Run, error)
	// Get returns [workflow.ErrUnknownRun] if there is no such run.
	Get(ctx context.Context, key workflow.Key) (Run, error)
	// List returns runs from the highest ID down, without the outcome of those that are done.
	List(ctx context.Context, filter Filter) ([]Run, error)
	// Journal returns a run's entries from one generation to another, both included.
	Journal(ctx context.Context, run, from, to int64) ([]Entry, error)
	// History is like Journal, without the edits.
	History(ctx context.Context, run, from, to int64) ([]Entry, error)

	// Due returns, for each revision, when its next run is due, or [Never].
	Due(ctx context.Context, revisions []Revision) ([]int64, error)
	// Claim takes runs that are due, earliest first, and makes them running. Alone among the writes,
	// a repeated claim may take other runs.
	Claim(ctx context.Context, claim Claim) ([]Run, error)
	// Renew makes running runs due at another time. It returns, for each, the number of
	// events that it has received, or -1 if it is not running under that owner.
	Renew(ctx context.Context, leases []Lease, due int64) ([]int64, error)
	// Commit stores a run's next generation, and returns the number of events that it has received.
	// It returns [ErrFenced] unless the run has the change's owner, and that or the previous generation.
	// A run that has ended has no next generation.
	Commit(ctx context.Context, change Change) (received int64, err error)
	// Intervene cancels or retries a run, whoever owns it, and returns the run as it then is.
	// It has taken effect if the run has the intervention's owner.
	Intervene(ctx context.Context, intervention Intervention) (Run, error)

	// Post adds an event, unless the run has ended or has one with that ID, and makes a waiting run due.
	// It returns the run's event with that ID, and false if there is none.
	Post(ctx context.Context, key workflow.Key, event Event) (Event, bool, error)
	// Event returns a run's event with this ID, and false if there is none.
	Event(ctx context.Context, key workflow.Key, id string) (Event, bool, error)
	// Events returns up to limit of a run's events after the one with this number, in order.
	Events(ctx context.Context, run, after int64, limit int) ([]Event, error)

	// Prune deletes, whole, the runs that ended before a time, and returns how many.
	Prune(ctx context.Context, before int64) (int, error)
	// Watch calls notice, until ctx ends or it fails, with the ID of each run that was created without
	// an owner, posted to or intervened in, and with 0 once it has begun. That only spares the engine
	// the wait for its next poll: a store that cannot watch returns nil at once.
	Watch(ctx context.Context, notice func(run int64)) error
}

// Revision is one exact version of a workflow.
type Revision struct {
	Workflow string
	Digest   string
	Label    string
	Identity string // the documents and task versions; Due and Claim ignore it
}

// Run is the record of a run. Its data is in its journal.
type Run struct {
	ID int64 // higher for a later run, and never used again
	workflow.Key
	Incarnation string
	Revision    string // a digest
	InputHash   string
	Owner       string // who last claimed it or intervened
	Created     int64  // no later than Updated
	Received    int64  // the number of its last event
	Standing
}

// Standing is the part of a run that a commit replaces.
type Standing struct {
	Generation int64 // of its last entry
	Base       int64 // the last generation whose entry holds the whole state
	Handled    int64 // the number of the last event that has an outcome
	State      string
	Visit      int64
	Deadline   int64 // of its next timer, or 0
	Updated    int64 // it never goes back

	// A commit whose Status is running leaves these as they are.
	Status  workflow.Status
	Due     int64  // when it may be claimed: the end of its lease, its deadline, or [Never]
	Outcome string // its result or its failure
	Ended   bool   // nothing but Prune changes it any more
}

// Entry is what one generation added to a run.
type Entry struct {
	Generation int64
	Edits      string
	History    string
}

// Change is an owner's commit. A run that is to wait, and has received events beyond those handled,
// becomes due at the time of the change.
type Change struct {
	Lease
	Standing
	Edits, History string
	Verdicts       []Verdict
}

// Lease is an owner's hold on a run.
type Lease struct {
	Run   int64
	Owner string
}

// Claim asks for runs of a revision that are due by Now. They get the owner, are updated at Now,
// and are due again at Until.
type Claim struct {
	Revision   Revision
	Owner      string
	Now, Until int64
	Limit      int
}

// Intervention gives a run a new owner, and a new generation whose entry has no edits.
type Intervention struct {
	workflow.Key
	// Status is canceled, for a run that has not ended, or running, for one that failed
	// and has not ended. That one becomes due at Now. Either way the outcome is cleared.
	Status  workflow.Status
	Owner   string
	Now     int64
	History string
}

// Event is a message in a run's inbox.
type Event struct {
	Verdict
	ID   string
	Body string
	// Receipt is when it came. Post raises it to the run's Updated, so that an owner that has
	// written at some time knows of every event from before that.
	Receipt int64
}

// Verdict is what became of an event.
type Verdict struct {
	Number  int64  // from 1; Post chooses it
	Outcome string // empty until the event is handled
	Reason  string
}

// Filter chooses runs. A zero field chooses all.
type Filter struct {
	Workflow string
	Revision string
	Status   workflow.Status
	State    string
	Before   int64 // an ID
	Limit    int   // it must be positive
}
