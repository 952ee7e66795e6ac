package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestStartIsIdempotent(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{}
		review := fixture.NewReview(tasks)
		e := r.engine(review)
		var starts sync.WaitGroup
		for _, input := range slices.Repeat([]string{`{"a": 1, "b": 2}`, `{"b": 2.0, "a": 1}`}, 4) {
			starts.Go(func() {
				_, err := review.Start(r.ctx, e, "r", value.MustParse(input))
				assert.NoError(r, err)
			})
		}
		starts.Wait()
		run, err := review.Start(r.ctx, e, "r", text)
		require.ErrorIs(r, err, fault.IdentityChanged)
		require.ErrorContains(r, err, `run "r" of "review" began with another input`)

		require.NoError(r, run.SendApprove(r.ctx, accept))
		assert.Equal(r, `{"key":"[\"r\",\"/states/publish\",1]","text":{"a":1,"b":2}}`, r.result(run))
		assert.Zero(r, r.elapsed(), "nothing waits for a poll")

		_, err = review.Start(r.ctx, e, "r", value.MustParse(`{"a": 1, "b": 2}`))
		require.NoError(r, err)
		r.at(run, workflow.Done, fixture.ReviewStateDone)
		assert.Equal(r, 1, tasks.Calls("draft"))
	})
}

func TestGetAndSettled(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{Draft: taking(time.Second)})
		run := r.startReview(r.engine(review), review, "r")
		r.at(run, workflow.Running, fixture.ReviewStateDraft)

		info, err := run.Settled(r.ctx)
		require.NoError(r, err)
		assert.Equal(r, time.Second, r.elapsed())
		at := func(d time.Duration) time.Time { return time.UnixMilli(r.began.Add(d).UnixMilli()) }
		assert.Equal(r, workflow.Info{
			Key: workflow.Key{Workflow: "review", RunID: "r"}, Revision: review.Revision(), Status: workflow.Waiting,
			State: fixture.ReviewStateReview, Visit: 1, Created: at(0), Updated: at(time.Second), Deadline: at(61 * time.Second),
		}, info)
	})
}

func TestAnUnknownRunIsAnErrorEverywhere(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk)
		run := desk.Handle(e, "nobody")
		errs := []error{run.SendClose(r.ctx, null), run.Cancel(r.ctx), e.Retry(r.ctx, run.Key()),
			errorOf(run.Get(r.ctx)), errorOf(run.Wait(r.ctx)), errorOf(run.Settled(r.ctx)), errorOf(e.Export(r.ctx, run.Key()))}
		for _, err := range e.History(r.ctx, run.Key()) {
			errs = append(errs, err)
		}
		for _, err := range e.Events(r.ctx, run.Key()) {
			errs = append(errs, err)
		}
		require.Len(r, errs, 9)
		for _, err := range errs {
			require.ErrorIs(r, err, workflow.ErrUnknownRun)
			require.ErrorContains(r, err, `run "nobody" of "desk"`)
		}
	})
}

func errorOf[T any](_ T, err error) error { return err }

func TestARunOutlastsItsCallersContext(t *testing.T) {
	bubble(t, func(r *rig) {
		poller := newPoller(taking(time.Minute))
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		run, err := poller.Start(ctx, r.engine(poller), "r", text)
		require.NoError(r, err)

		_, err = run.Wait(ctx)
		require.ErrorIs(r, err, context.DeadlineExceeded)
		require.ErrorContains(r, err, `waiting for run "r" of "poller" was interrupted`)
		assert.Equal(r, `"text"`, r.result(run))
		assert.Equal(r, time.Minute, r.elapsed())
	})
}

func TestListFiltersAndPages(t *testing.T) {
	bubble(t, func(r *rig) {
		desk, poller := newDesk(echo), newPoller(echo)
		e := r.engine(desk, poller)
		for _, id := range []string{"a", "b", "c", "d"} {
			r.startDesk(e, desk, id)
		}
		r.result(r.startPoller(e, poller, "a"))
		require.NoError(r, desk.Handle(e, "b").SendHold(r.ctx, null, workflow.Confirm()))
		require.NoError(r, desk.Handle(e, "c").Cancel(r.ctx))

		pages := func(filter engine.Filter) (listed string) {
			for {
				page, err := e.List(r.ctx, filter)
				require.NoError(r, err)
				for _, run := range page.Runs {
					listed += run.RunID
				}
				if filter.After = page.Next; page.Next == 0 {
					return listed
				}
				listed += "|"
				r.startPoller(e, poller, listed) // a new run shifts no page
			}
		}
		assert.Equal(r, "adcba", pages(engine.Filter{}))
		assert.Equal(r, "a", pages(engine.Filter{Revision: poller.Revision()}))
		assert.Equal(r, "dba", pages(engine.Filter{Status: workflow.Waiting}))
		assert.Equal(r, "da", pages(engine.Filter{Status: workflow.Waiting, State: flows.DeskStateOpen}))
		assert.Empty(r, pages(engine.Filter{Workflow: "' OR ''='\x00"}))
		assert.Equal(r, "ad|cb|a", pages(engine.Filter{Limit: 2}))
		assert.Equal(r, "dc|ba", pages(engine.Filter{Workflow: "desk", Limit: 2}))
		require.ErrorContains(r, errorOf(e.List(r.ctx, engine.Filter{Limit: -1})), "a page may have 1 to 10000 runs")
	})
}

func TestCancelEndsARunAndItsTask(t *testing.T) {
	bubble(t, func(r *rig) {
		var ended list[time.Duration]
		poller := newPoller(func(ctx context.Context, input value.Value) (value.Value, error) {
			<-ctx.Done()
			ended.add(r.elapsed())
			return input, ctx.Err()
		})
		e := r.engine(poller)
		run := r.startPoller(e, poller, "r")
		time.AfterFunc(time.Second, func() { assert.NoError(r, run.Cancel(r.ctx)) })

		require.ErrorIs(r, errorOf(run.Wait(r.ctx)), workflow.ErrCanceled)
		assert.Equal(r, time.Second, r.elapsed())
		assert.True(r, r.at(run, workflow.Canceled, flows.PollerStateAsk).Ended, "no catch takes it")
		assert.Equal(r, []time.Duration{time.Second}, ended.all())

		require.NoError(r, run.Cancel(r.ctx))
		require.ErrorIs(r, e.Retry(r.ctx, run.Key()), workflow.ErrFinished)
		assert.Equal(r, []string{"started ask", "canceled"}, r.history(e, run))

		other := r.startPoller(e, poller, "other")
		require.NoError(r, poller.Handle(r.passive(poller), "other").Cancel(r.ctx))
		time.Sleep(5 * time.Second)
		r.at(other, workflow.Canceled, flows.PollerStateAsk)
		assert.Len(r, ended.all(), 2, "another process's cancellation is seen within half a lease")
	})
}

func TestCancelStopsATimerAndSparesAFinishedRun(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk)
		canceled, expired := r.startDesk(e, desk, "canceled"), r.startDesk(e, desk, "expired")
		require.NoError(r, canceled.Cancel(r.ctx))
		time.Sleep(time.Hour)
		assert.Zero(r, r.at(canceled, workflow.Canceled, flows.DeskStateOpen).Deadline)
		require.ErrorIs(r, expired.Cancel(r.ctx), workflow.ErrFinished)
		r.at(expired, workflow.Done, flows.DeskStateExpired)
	})
}

func TestHistoryTellsWhatHappened(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(failing(2, errBroken), workflow.WithRetry(workflow.Retry{Attempts: 2, Delay: time.Second}))
		e := r.engine(desk)
		run := r.startDesk(e, desk, "r")
		require.NoError(r, run.SendNote(r.ctx, value.String("private")))
		require.ErrorContains(r, r.failure(run), "broken")
		require.NoError(r, e.Retry(r.ctx, run.Key()))
		r.result(run)

		assert.Equal(r, []string{
			"started open",
			"event open note: accepted",
			"entered record",
			"attempt record task broken",
			"node record task error",
			"failed record JF2006: task 'step' failed: broken at /states/record/work",
			"retried",
			"node record task ok",
			"entered open",
			"timer open",
			"entered expired",
			"done expired",
		}, r.history(e, run))
		entries := collect(r, e.History(r.ctx, run.Key()))
		assert.Equal(r, 61*time.Second+tick, entries[len(entries)-1].Time.Sub(entries[0].Time))
		assert.NotContains(r, r.logged(), "private")
		assert.NotContains(r, r.logged(), "broken")
	})
}

func TestASnapshotMovesBetweenRunAndTheEngine(t *testing.T) {
	bubble(t, func(r *rig) {
		tasks := &fixture.Tasks{Publish: failing(1, errBroken)}
		review := fixture.NewReview(tasks)
		waiting, err := review.Run(r.ctx, "r", text, workflow.AtTime(time.Now()))
		require.NoError(r, err)
		e := r.engine(review)

		key, err := e.Import(r.ctx, "review", waiting.Snapshot())
		require.NoError(r, err)
		run := review.Handle(e, key.RunID)
		assert.Equal(r, time.Minute, time.Until(r.at(run, workflow.Waiting, fixture.ReviewStateReview).Deadline))
		exported, err := e.Export(r.ctx, key)
		require.NoError(r, err)
		assert.Equal(r, waiting.Snapshot().With("generation", value.Int(1)).String(), exported.String())
		require.ErrorIs(r, errorOf(e.Import(r.ctx, "review", exported)), fault.Conflict)
		require.NoError(r, errorOf(review.Start(r.ctx, e, "r", text)), "it is known by its input")

		require.NoError(r, run.SendApprove(r.ctx, accept))
		require.ErrorIs(r, r.failure(run), fault.NodeFailed)
		exported, err = e.Export(r.ctx, key)
		require.NoError(r, err)
		done, err := review.Resume(r.ctx, "r", workflow.From(exported))
		require.NoError(r, err)
		assert.Equal(r, workflow.Done, done.Status)

		require.NoError(r, run.Cancel(r.ctx))
		require.NoError(r, errorOf(e.Prune(r.ctx, time.Now().Add(tick))))
		require.NoError(r, errorOf(e.Import(r.ctx, "review", exported)))
		assert.Equal(r, done.Value.String(), r.result(run), "work that was pending goes on")
		assert.Equal(r, 1, tasks.Calls("draft"))
	})
}

func TestImportRefusesWhatItCannotRun(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk, newPoller(echo))
		waiting, err := desk.Run(r.ctx, "r", text)
		require.NoError(r, err)
		snapshot := waiting.Snapshot()

		require.ErrorIs(r, errorOf(e.Import(r.ctx, "poller", snapshot)), workflow.ErrUnknownRevision)
		require.ErrorIs(r, errorOf(e.Import(r.ctx, "other", snapshot)), workflow.ErrUnknownRevision)
		require.ErrorIs(r, errorOf(e.Import(r.ctx, "desk", value.Null())), fault.BadRun)
		require.ErrorContains(r, errorOf(e.Import(r.ctx, "desk", snapshot.With("runId", value.String(" ")))), "must not be blank")
		page, err := e.List(r.ctx, engine.Filter{})
		require.NoError(r, err)
		assert.Empty(r, page.Runs)
	})
}

func TestPruneTakesOnlyRunsThatEndedEarlier(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(failing(1, errBroken))
		e := r.engine(desk)
		done, held, failed := r.startDesk(e, desk, "done"), r.startDesk(e, desk, "held"), r.startDesk(e, desk, "failed")
		require.NoError(r, errors.Join(done.SendClose(r.ctx, null), held.SendHold(r.ctx, null), failed.SendNote(r.ctx, text),
			r.startDesk(e, desk, "canceled").Cancel(r.ctx)))
		time.Sleep(2 * day)
		recent := r.startDesk(e, desk, "recent")
		require.NoError(r, recent.SendClose(r.ctx, null))
		r.at(done, workflow.Done, flows.DeskStateClosed)

		pruned, err := e.Prune(r.ctx, time.Now().Add(-day))
		require.NoError(r, err)
		assert.Equal(r, 2, pruned)
		r.at(held, workflow.Waiting, flows.DeskStateHeld)
		r.at(failed, workflow.Failed, flows.DeskStateRecord)
		r.at(recent, workflow.Done, flows.DeskStateClosed)
		require.ErrorIs(r, errorOf(done.Get(r.ctx)), workflow.ErrUnknownRun)

		require.NoError(r, errorOf(desk.Start(r.ctx, e, "done", value.Int(1))))
		assert.Equal(r, []string{"started open"}, r.history(e, done))
		assert.Empty(r, r.outcomes(e, done))
	})
}

func TestNothingIsAwaitedInsideATransaction(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		run, err := desk.Start(r.ctx, r.engine(desk).In(r.file), "r", text)
		require.NoError(r, err)
		for _, err := range []error{errorOf(run.Wait(r.ctx)), errorOf(run.Settled(r.ctx)), run.SendClose(r.ctx, null, workflow.Confirm())} {
			require.ErrorContains(r, err, "commit it first")
		}
	})
}
