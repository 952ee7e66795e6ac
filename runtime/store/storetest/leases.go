package storetest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func (p probe) renew(due int64, leases ...store.Lease) []int64 {
	received, err := p.store.Renew(p.ctx, leases, due)
	p.NoError(err)
	return received
}

func (p probe) sleeper(id string, due int64) store.Run {
	run := newRun(id)
	run.Status, run.Due = workflow.Waiting, due
	return p.create(run)
}

func (p probe) dueTimes() {
	later, other := store.Revision{Workflow: revision.Workflow, Digest: "two"}, store.Revision{Workflow: "refund", Digest: revision.Digest}
	due := func() []int64 {
		times, err := p.store.Due(p.ctx, []store.Revision{later, revision, other})
		p.NoError(err)
		return times
	}
	p.parked("done", workflow.Done, true)
	p.parked("waiting", workflow.Waiting, false)
	p.Equal([]int64{store.Never, store.Never, store.Never}, due())

	p.held("leased")
	p.Equal([]int64{store.Never, epoch + 1000, store.Never}, due())
	p.sleeper("soon", epoch+5)
	p.sleeper("late", epoch+9)
	run := newRun("of another revision")
	run.Revision = later.Digest
	p.create(run)
	p.Equal([]int64{epoch, epoch + 5, store.Never}, due())
}

func (p probe) claiming() {
	later, refund := newRun("later"), newRun("refund")
	later.Revision, refund.Workflow = "two", "refund"
	p.create(later)
	p.create(refund)
	p.parked("failed", workflow.Failed, false)
	p.sleeper("third", epoch+3)
	first := p.sleeper("first", epoch+1)
	p.sleeper("fourth", epoch+4)
	p.sleeper("second", epoch+2)

	p.Empty(p.claim("a", epoch, 10))
	want := first
	want.Owner, want.Status, want.Updated, want.Due = "a", workflow.Running, epoch+9, epoch+1009
	p.Equal([]store.Run{want}, p.claim("a", epoch+9, 1))
	p.Equal(want, p.get(first))
	p.ElementsMatch([]string{"second", "third"}, names(p.claim("b", epoch+10, 2)))
	p.Equal([]string{"fourth"}, names(p.claim("c", epoch+4, 10)))
	p.Empty(p.claim("d", epoch+1003, 10), "a lease was not honored")
	p.ElementsMatch([]string{"first", "fourth"}, names(p.claim("d", epoch+1009, 10)), "leases that have run out")

	p.sleeper("overdue", epoch-9)
	p.Len(p.claim("slow clock", epoch-5, 10), 1)
	p.Equal(epoch, p.get(newRun("overdue")).Updated)
}

func (p probe) claimRace() {
	runs := atOnce(p.Assertions, 100, func(i int) (store.Run, error) { return p.store.Create(p.ctx, newRun(fmt.Sprint(i)), firstEntry) })
	claimed := slices.Concat(atOnce(p.Assertions, 8, func(i int) (own []store.Run, err error) {
		for range runs {
			more, err := p.store.Claim(p.ctx, store.Claim{Revision: revision, Owner: fmt.Sprint(i), Now: epoch, Until: epoch + 1, Limit: 3})
			if err != nil || len(more) == 0 {
				return own, err
			}
			own = append(own, more...)
		}
		return own, nil
	})...)
	p.ElementsMatch(names(runs), names(claimed), "each run must be claimed once")
	p.ElementsMatch(claimed, p.list(store.Filter{Limit: 1000}))
}

func (p probe) renewing() {
	quiet, busy, lost, waiting := p.held("quiet"), p.held("busy"), p.held("lost"), p.parked("waiting", workflow.Waiting, false)
	p.post(busy, "a", epoch)
	p.post(busy, "b", epoch)
	leases := []store.Lease{leaseOf(busy), {Run: lost.ID, Owner: "former"}, leaseOf(quiet), leaseOf(waiting), {Run: waiting.ID + 99, Owner: "nobody"}}
	for _, due := range []int64{epoch + 5000, epoch + 5000, epoch + 2} {
		p.Equal([]int64{2, -1, 0, -1, -1}, p.renew(due, leases...))
		busy.Received, busy.Due, quiet.Due = 2, due, due
		p.Equal([]store.Run{waiting, lost, busy, quiet}, p.list(store.Filter{Limit: 10}))
	}
}

func (p probe) committing() {
	run := p.held("a")
	p.post(run, "event", epoch)
	change := next(run)
	change.Base, change.Handled, change.State, change.Visit, change.Deadline, change.Updated = 2, 1, "pay", 1<<40, epoch+30, epoch+20
	run.Received, run.Standing = 1, change.Standing
	change.Due, change.Outcome, change.Ended = epoch+1, "unheeded", true
	p.Equal(int64(1), p.commit(change))
	p.Equal(run, p.get(run), "a commit that stays running")
	p.Equal([]store.Entry{firstEntry, {Generation: 2, Edits: "edits", History: "history"}}, p.journal(run))

	change = park(run, workflow.Waiting)
	change.Due = epoch + 31
	run.Standing = change.Standing
	change.Updated, run.Updated = epoch+10, epoch+20
	p.commit(change)
	p.Equal(run, p.get(run), "a commit that waits, by a slow clock")

	for _, status := range []workflow.Status{workflow.Done, workflow.Failed} {
		run := p.held(string(status))
		p.post(run, "never handled", epoch)
		change := park(run, status)
		change.Ended = status == workflow.Done
		p.commit(change)
		p.Equal(change.Standing, p.get(run).Standing)
	}
}

func (p probe) commitRepeated() {
	for _, status := range []workflow.Status{workflow.Running, workflow.Waiting, workflow.Failed, workflow.Done} {
		run := p.held(string(status))
		p.post(run, "event", epoch)
		change := park(run, status)
		change.Ended, change.Handled, change.Verdicts = status == workflow.Done, 1, []store.Verdict{{Number: 1, Outcome: "accepted"}}
		p.commit(change)
		p.leaves(run, "a repeated commit", func() { p.Equal(int64(1), p.commit(change)) })
	}

	run := p.held("posted to in between")
	change := park(run, workflow.Waiting)
	p.commit(change)
	p.post(run, "event", epoch+1)
	p.leaves(run, "a repeated commit must not put a woken run to sleep", func() { p.commit(change) })
}

func (p probe) fencing() {
	run := p.held("a")
	p.post(run, "event", epoch)
	refused := func(why string, generation int64) {
		for _, change := range []store.Change{next(run), park(run, workflow.Waiting)} {
			change.Generation, change.State, change.Verdicts = generation, "elsewhere", []store.Verdict{{Number: 1, Outcome: "accepted"}}
			p.leaves(run, why, func() {
				_, err := p.store.Commit(p.ctx, change)
				p.ErrorIs(err, store.ErrFenced, why)
			})
		}
	}
	p.commit(next(run))
	refused("an old generation", 1)
	refused("a gap in the generations", 4)
	p.Len(p.claim("successor", run.Due, 1), 1)
	refused("a former owner's repetition", 2)
	refused("a former owner's next generation", 3)

	unknown := next(run)
	unknown.Run++
	_, err := p.store.Commit(p.ctx, unknown)
	p.ErrorIs(err, store.ErrFenced)
}

// fencingRace lets a commit race with a claim, which must see it or fence it.
func (p probe) fencingRace() {
	for i := range 20 {
		run := p.held(fmt.Sprint(i))
		var (
			claimed []store.Run
			fenced  bool
		)
		atOnce(p.Assertions, 2, func(side int) (_ struct{}, err error) {
			if side == i%2 {
				claimed, err = p.store.Claim(p.ctx, store.Claim{Revision: revision, Owner: "successor", Now: run.Due, Until: store.Never, Limit: 1})
			} else if _, err = p.store.Commit(p.ctx, next(run)); errors.Is(err, store.ErrFenced) {
				fenced, err = true, nil
			}
			return struct{}{}, err
		})
		if len(claimed) == 0 { // a claim may pass over a run that is being written
			claimed = p.claim("successor", run.Due, 1)
		}
		p.Equal([]store.Run{p.get(run)}, claimed)
		p.Equal(fenced, claimed[0].Generation == 1)
		p.Len(p.journal(run), int(claimed[0].Generation))
	}
}
