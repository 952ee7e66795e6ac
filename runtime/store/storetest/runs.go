package storetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func (p probe) revisions() {
	live := func() []store.Revision {
		revisions, err := p.store.LiveRevisions(p.ctx)
		p.NoError(err)
		return revisions
	}
	relabeled, later, other := revision, revision, revision
	relabeled.Label, later.Digest, other.Workflow = "another label", "two", "refund"
	for _, r := range []store.Revision{revision, revision, relabeled, later, other} {
		p.NoError(p.store.Register(p.ctx, r))
	}
	p.parked("done", workflow.Done, true)
	p.Empty(live())

	failed := p.parked("failed", workflow.Failed, false)
	p.Equal([]store.Revision{revision}, live(), "a failed run that can be retried has not ended")
	for _, id := range []string{"a", "b"} {
		run := newRun(id)
		run.Revision = later.Digest
		p.create(run)
	}
	p.ElementsMatch([]store.Revision{revision, later}, live())
	p.intervene(failed, workflow.Canceled, "operator", epoch)
	p.Equal([]store.Revision{later}, live())
}

func (p probe) createAndGet() {
	run := newRun("a")
	_, err := p.store.Get(p.ctx, run.Key)
	p.ErrorIs(err, workflow.ErrUnknownRun)

	run.Owner, run.Visit, run.Deadline, run.Updated, run.Due = "owner", 1<<40, epoch+3, epoch+1, epoch+2
	stored := p.create(run)
	p.Positive(stored.ID)
	run.ID = stored.ID
	p.Equal(run, stored)
	p.Equal(run, p.get(run))
	p.Equal([]store.Entry{firstEntry}, p.journal(run))

	p.commit(next(run))
	p.leaves(run, "a repeated Create", func() { p.Equal(p.get(run), p.create(run)) })
	p.leaves(run, "a Create under a key that is taken", func() {
		rival := newRun("a")
		rival.Incarnation, rival.InputHash = "second", "another hash"
		stored, err := p.store.Create(p.ctx, rival, store.Entry{Generation: 3, Edits: "the rival's"})
		p.NoError(err)
		p.Equal(p.get(run), stored)
	})

	ended := newRun("a")
	ended.Workflow, ended.Status, ended.Outcome, ended.Ended, ended.Due = "refund", workflow.Done, "result", true, store.Never
	stored = p.create(ended)
	p.Greater(stored.ID, run.ID)
	ended.ID = stored.ID
	p.Equal(ended, stored)
}

func (p probe) createRace() {
	stored := atOnce(p.Assertions, 16, func(i int) (store.Run, error) {
		run := newRun("a")
		run.Incarnation = fmt.Sprint(i)
		return p.store.Create(p.ctx, run, store.Entry{Generation: 1, Edits: run.Incarnation})
	})
	winner := p.get(stored[0])
	p.Equal(slices.Repeat([]store.Run{winner}, len(stored)), stored)
	p.Equal([]store.Entry{{Generation: 1, Edits: winner.Incarnation}}, p.journal(winner))
}

// text uses what a careless schema would fold, trim, convert or cut short.
func (p probe) text() {
	texts := []string{"a", "A", "a ", "á", "a\u0301", "1", "01", "1.0", "%", "_", `it's "$1" \ ? --`, "😀\n\t", strings.Repeat("é", 256)}
	for _, text := range texts {
		run := newRun(text)
		run.Owner, run.State = text, text
		run.ID = p.create(run).ID
		p.Equal(run, p.get(run))
	}
	inbox := p.get(newRun("a"))
	for i, text := range texts {
		p.Equal([]string{text}, names(p.list(store.Filter{State: text, Limit: 100})))
		event := p.post(inbox, text, epoch)
		p.Equal(store.Event{Verdict: store.Verdict{Number: int64(i + 1)}, ID: text, Body: "body of " + text, Receipt: epoch}, event)
	}

	long := strings.Repeat(`{"b": 1.0, "a": "\u0000😀"} `, 40_000)
	change := park(inbox, workflow.Failed)
	change.Edits, change.History, change.Outcome = long, long, long
	p.commit(change)
	event, _, err := p.store.Post(p.ctx, inbox.Key, store.Event{ID: "long", Body: long})
	p.NoError(err)
	entry := p.journal(inbox)[1]
	p.True(entry.Edits == long && entry.History == long && p.get(inbox).Outcome == long && event.Body == long, "a long text has changed")
}

func (p probe) listing() {
	p.Empty(p.list(store.Filter{Limit: 10}))
	for _, revision := range []store.Revision{{Workflow: "order", Digest: "one"}, {Workflow: "order", Digest: "two"}, {Workflow: "refund", Digest: "one"}} {
		p.NoError(p.store.Register(p.ctx, revision))
	}
	done, failed := p.parked("done", workflow.Done, true), p.parked("failed", workflow.Failed, false)
	waiting := p.parked("waiting", workflow.Waiting, false)
	later, refund := newRun("later"), newRun("refund")
	later.Revision, later.State, refund.Workflow = "two", "pay", "refund"
	later, refund = p.create(later), p.create(refund)

	done.Outcome = ""
	p.Equal([]store.Run{refund, later, waiting, failed, done}, p.list(store.Filter{Limit: 10}))
	for filter, want := range map[store.Filter][]string{
		{Workflow: "refund"}:       {"refund"},
		{Workflow: "unknown"}:      nil,
		{Revision: "two"}:          {"later"},
		{Status: workflow.Running}: {"refund", "later"},
		{State: "pay"}:             {"later"},
		{Before: waiting.ID}:       {"failed", "done"},

		{Workflow: "order", Status: workflow.Running}:                                                 {"later"},
		{Workflow: "order", Revision: "one", Status: workflow.Done, State: "start", Before: later.ID}: {"done"},
	} {
		filter.Limit = 10
		p.Equal(want, names(p.list(filter)), "%+v", filter)
	}

	filter := store.Filter{Limit: 2}
	for i, want := range [][]string{{"refund", "later"}, {"waiting", "failed"}, {"done"}} {
		page := p.list(filter)
		p.Equal(want, names(page))
		filter.Before = page[len(page)-1].ID
		p.create(newRun(fmt.Sprint("between pages ", i)))
	}
}

// paging walks through runs whose workflows, revisions, statuses and states are mixed.
func (p probe) paging() {
	var newestFirst []store.Run
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	for i := range 60 {
		run := newRun(fmt.Sprint(i))
		run.Workflow, run.Revision, run.State = pick("order", "refund"), pick("one", "two", fmt.Sprint(i/10)), pick("start", "pay")
		run.Status = workflow.Status(pick("running", "waiting", "failed", "done", "canceled"))
		p.NoError(p.store.Register(p.ctx, store.Revision{Workflow: run.Workflow, Digest: run.Revision}))
		newestFirst = slices.Insert(newestFirst, 0, p.create(run))
	}
	for range 40 {
		filter := store.Filter{
			Workflow: pick("", "order"), Revision: pick("", "", "two", "3"), Status: workflow.Status(pick("", "", "done", "canceled")),
			State: pick("", "pay"), Limit: 1 + random.IntN(7),
		}
		left := slices.DeleteFunc(slices.Clone(newestFirst), func(run store.Run) bool {
			return cmp.Or(filter.Workflow, run.Workflow) != run.Workflow || cmp.Or(filter.Revision, run.Revision) != run.Revision ||
				cmp.Or(filter.Status, run.Status) != run.Status || cmp.Or(filter.State, run.State) != run.State
		})
		for page := range slices.Chunk(left, filter.Limit) {
			p.Equal(names(page), names(p.list(filter)), "%+v", filter)
			filter.Before = page[len(page)-1].ID
		}
		p.Empty(p.list(filter), "%+v", filter)
	}
}

func (p probe) journalRanges() {
	run, want := p.held("a"), []store.Entry{firstEntry}
	p.commit(next(p.held("b")))
	for i := range 11 {
		change := next(run)
		change.Edits, change.History, change.Base = fmt.Sprint("edits ", i), fmt.Sprint("history ", i), change.Generation
		p.commit(change)
		run.Standing, want = change.Standing, append(want, store.Entry{Generation: change.Generation, Edits: change.Edits, History: change.History})
	}
	for _, span := range [][2]int64{{1, 12}, {2, 10}, {12, 12}, {9, 99}, {13, 99}, {5, 4}} {
		entries, err := p.store.Journal(p.ctx, run.ID, span[0], span[1])
		p.NoError(err)
		p.True(slices.Equal(want[span[0]-1:min(span[1], 12)], entries), "generations %v are %v", span, entries)
		history, err := p.store.History(p.ctx, run.ID, span[0], span[1])
		p.NoError(err)
		for i := range entries {
			entries[i].Edits = ""
		}
		p.True(slices.Equal(entries, history), "the history of generations %v is %v", span, history)
	}
}

func (p probe) pruning() {
	prune := func(before int64) int {
		n, err := p.store.Prune(p.ctx, before)
		p.NoError(err)
		return n
	}
	p.held("running")
	waiting := p.parked("waiting", workflow.Waiting, false)
	p.post(waiting, "kept", epoch)
	p.parked("failed", workflow.Failed, false)
	p.parked("failed for good", workflow.Failed, true)
	const many = 250
	atOnce(p.Assertions, many, func(i int) (store.Run, error) {
		run := newRun(fmt.Sprint(i))
		run.Status, run.Ended, run.Due = workflow.Done, true, store.Never
		return p.store.Create(p.ctx, run, firstEntry)
	})
	last := p.held("canceled")
	p.post(last, "event", epoch)
	p.intervene(last, workflow.Canceled, "operator", epoch+50)

	p.Zero(prune(epoch))
	counts := atOnce(p.Assertions, 2, func(int) (int, error) { return p.store.Prune(p.ctx, epoch+50) })
	p.Equal(many+1, counts[0]+counts[1])
	p.leaves(waiting, "pruning other runs", func() { p.Equal(1, prune(store.Never)) })
	p.Equal([]string{"failed", "waiting", "running"}, names(p.list(store.Filter{Limit: 10})))
	p.Empty(p.journal(last))
	p.Empty(p.events(last, 0, 10))

	again := p.held("canceled")
	p.Greater(again.ID, last.ID, "an ID was used again")
	p.Equal([]store.Entry{firstEntry}, p.journal(again))
	p.Equal(int64(1), p.post(again, "event", epoch).Number)
}

func (p probe) endedRuns() {
	for _, status := range []workflow.Status{workflow.Done, workflow.Failed} {
		run := p.parked(string(status), status, true)
		p.leaves(run, "a run that has ended", func() {
			p.Empty(p.claim("other", store.Never-1001, 10))
			p.Equal([]int64{-1}, p.renew(epoch, leaseOf(run)))
			p.Equal(run, p.intervene(run, workflow.Canceled, "operator", epoch+9))
			p.Equal(run, p.intervene(run, workflow.Running, "operator", epoch+9))
			_, found, err := p.store.Post(p.ctx, run.Key, store.Event{ID: "late"})
			p.NoError(err)
			p.False(found)
			revival := park(run, workflow.Waiting)
			revival.Ended = false
			_, err = p.store.Commit(p.ctx, revival)
			p.ErrorIs(err, store.ErrFenced)
		})
	}
}

func (p probe) canceling() {
	_, err := p.store.Intervene(p.ctx, store.Intervention{Key: newRun("unknown").Key, Status: workflow.Canceled, Owner: "operator"})
	p.ErrorIs(err, workflow.ErrUnknownRun)

	timed := newRun("timed")
	timed.Status, timed.Deadline = workflow.Waiting, epoch+5
	for _, run := range []store.Run{p.held("running"), p.create(timed), p.parked("failed", workflow.Failed, false)} {
		want, entries := run, p.journal(run)
		want.Generation++
		want.Owner, want.Status, want.Ended, want.Due, want.Deadline, want.Outcome, want.Updated = "operator", workflow.Canceled, true, store.Never, 0, "", epoch+7
		p.Equal(want, p.intervene(run, workflow.Canceled, "operator", epoch+7))
		p.Equal(append(entries, store.Entry{Generation: want.Generation, History: "by operator"}), p.journal(run))
		p.leaves(run, "a canceled run", func() {
			p.Equal(want, p.intervene(run, workflow.Canceled, "operator", epoch+7))
			p.Equal(want, p.intervene(run, workflow.Canceled, "another operator", epoch+8))
			_, err := p.store.Commit(p.ctx, next(run))
			p.ErrorIs(err, store.ErrFenced)
		})
	}
	p.Equal(epoch, p.intervene(p.held("slow clock"), workflow.Canceled, "operator", epoch-5).Updated)
}

func (p probe) retrying() {
	for _, run := range []store.Run{p.held("running"), p.parked("waiting", workflow.Waiting, false)} {
		p.leaves(run, "a retry of a run that has not failed", func() { p.Equal(run, p.intervene(run, workflow.Running, "operator", epoch+7)) })
	}
	run := p.parked("failed", workflow.Failed, false)
	want, entries := run, p.journal(run)
	want.Generation++
	want.Owner, want.Status, want.Due, want.Outcome, want.Updated = "operator", workflow.Running, epoch+7, "", epoch+7
	p.Equal(want, p.intervene(run, workflow.Running, "operator", epoch+7))
	p.Equal(append(entries, store.Entry{Generation: want.Generation, History: "by operator"}), p.journal(run))
	p.leaves(run, "a repeated retry", func() { p.Equal(want, p.intervene(run, workflow.Running, "operator", epoch+7)) })
	p.Equal([]string{"failed"}, names(p.claim("next", epoch+7, 10)))
}
