// Package storetest checks that a store keeps its contract. Call it from a test of your own store.
//
// It cannot see whether a write has reached the disk.
package storetest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Run checks a [store.Store]. Open returns an empty one for each subtest.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, c := range storeChecks {
		t.Run(c.name, func(t *testing.T) { c.run(probe{require.New(t), t.Context(), open(t)}) })
	}
}

// RunSnapshots checks a [workflow.Store]. Open returns an empty one for each subtest.
func RunSnapshots(t *testing.T, open func(*testing.T) workflow.Store) {
	for _, c := range snapshotChecks {
		t.Run(c.name, func(t *testing.T) { c.run(snapshotProbe{require.New(t), t.Context(), open(t)}) })
	}
}

type check[P any] struct {
	name string
	run  func(P)
}

var storeChecks = []check[probe]{
	{"Revisions", probe.revisions},
	{"Create", probe.createAndGet},
	{"CreateRace", probe.createRace},
	{"Text", probe.text},
	{"List", probe.listing},
	{"Paging", probe.paging},
	{"Journal", probe.journalRanges},
	{"Prune", probe.pruning},
	{"Due", probe.dueTimes},
	{"Claim", probe.claiming},
	{"ClaimRace", probe.claimRace},
	{"Renew", probe.renewing},
	{"Commit", probe.committing},
	{"CommitRepeated", probe.commitRepeated},
	{"Fencing", probe.fencing},
	{"FencingRace", probe.fencingRace},
	{"Ended", probe.endedRuns},
	{"Cancel", probe.canceling},
	{"Retry", probe.retrying},
	{"Post", probe.posting},
	{"PostWakes", probe.postWakes},
	{"PostRace", probe.postRace},
	{"WakeRace", probe.wakeRace},
	{"Verdicts", probe.verdicts},
	{"VerdictRace", probe.verdictRace},
	{"Watch", probe.watching},
}

// atOnce makes n concurrent calls, and returns their answers.
func atOnce[T any](r *require.Assertions, n int, call func(i int) (T, error)) []T {
	var calls errgroup.Group
	answers := make([]T, n)
	for i := range n {
		calls.Go(func() (err error) {
			answers[i], err = call(i)
			return err
		})
	}
	r.NoError(calls.Wait())
	return answers
}

// epoch is the time at which the checks begin. It does not fit 32 bits.
const epoch int64 = 1_800_000_000_000

var revision = store.Revision{Workflow: "order", Digest: "one", Label: "order/1", Identity: `{"tasks":{}}`}

// probe makes calls that must succeed.
type probe struct {
	*require.Assertions
	ctx   context.Context
	store store.Store
}

// newRun returns a run that has no owner, and is due at the epoch.
func newRun(id string) store.Run {
	return store.Run{
		Key: workflow.Key{Workflow: revision.Workflow, RunID: id}, Incarnation: "first " + id, Revision: revision.Digest, InputHash: "hash", Created: epoch,
		Standing: store.Standing{Generation: 1, Base: 1, State: "start", Visit: 1, Updated: epoch, Status: workflow.Running, Due: epoch},
	}
}

var firstEntry = store.Entry{Generation: 1, Edits: "first edits", History: "first history"}

func (p probe) create(run store.Run) store.Run {
	stored, err := p.store.Create(p.ctx, run, firstEntry)
	p.NoError(err)
	return stored
}

// held adds a running run that has an owner.
func (p probe) held(id string) store.Run {
	run := newRun(id)
	run.Owner, run.Due = "owner of "+id, epoch+1000
	return p.create(run)
}

// parked adds a run that its owner has given up.
func (p probe) parked(id string, status workflow.Status, ended bool) store.Run {
	run := p.held(id)
	change := park(run, status)
	change.Ended = ended
	p.commit(change)
	return p.get(run)
}

// next returns the commit of a run's next generation.
func next(run store.Run) store.Change {
	change := store.Change{Lease: leaseOf(run), Standing: run.Standing, Edits: "edits", History: "history"}
	change.Generation++
	change.Updated++
	return change
}

func park(run store.Run, status workflow.Status) store.Change {
	change := next(run)
	change.Status, change.Due = status, store.Never
	if status != workflow.Waiting {
		change.Outcome = "outcome"
	}
	return change
}

func leaseOf(run store.Run) store.Lease { return store.Lease{Run: run.ID, Owner: run.Owner} }

func (p probe) get(run store.Run) store.Run {
	stored, err := p.store.Get(p.ctx, run.Key)
	p.NoError(err)
	return stored
}

func (p probe) commit(change store.Change) int64 {
	received, err := p.store.Commit(p.ctx, change)
	p.NoError(err)
	return received
}

func (p probe) claim(owner string, now int64, limit int) []store.Run {
	runs, err := p.store.Claim(p.ctx, store.Claim{Revision: revision, Owner: owner, Now: now, Until: now + 1000, Limit: limit})
	p.NoError(err)
	return runs
}

func (p probe) intervene(run store.Run, status workflow.Status, owner string, now int64) store.Run {
	stored, err := p.store.Intervene(p.ctx, store.Intervention{Key: run.Key, Status: status, Owner: owner, Now: now, History: "by " + owner})
	p.NoError(err)
	return stored
}

func (p probe) post(run store.Run, id string, receipt int64) store.Event {
	event, found, err := p.store.Post(p.ctx, run.Key, store.Event{ID: id, Body: "body of " + id, Receipt: receipt})
	p.NoError(err)
	p.True(found, "the event was not added")
	return event
}

func (p probe) events(run store.Run, after int64, limit int) []store.Event {
	events, err := p.store.Events(p.ctx, run.ID, after, limit)
	p.NoError(err)
	return events
}

func (p probe) journal(run store.Run) []store.Entry {
	entries, err := p.store.Journal(p.ctx, run.ID, 0, store.Never)
	p.NoError(err)
	return entries
}

func (p probe) list(filter store.Filter) []store.Run {
	runs, err := p.store.List(p.ctx, filter)
	p.NoError(err)
	return runs
}

// leaves checks that a call changes nothing of a run.
func (p probe) leaves(run store.Run, why string, call func()) {
	whole := func() []any { return []any{p.get(run), p.journal(run), p.events(run, 0, 1000)} }
	before := whole()
	call()
	p.Equal(before, whole(), why)
}

func names(runs []store.Run) []string {
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.RunID)
	}
	return ids
}
