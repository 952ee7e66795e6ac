package engine_test

import (
	"errors"
	"fmt"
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

func TestEventsSentDuringATaskGoToTheNextWaitsInOrder(t *testing.T) {
	bubble(t, func(r *rig) {
		var notes list[string]
		desk := newDesk(noting(&notes, itsInput, taking(time.Second)))
		e := r.engine(desk)
		run := r.startDesk(e, desk, "r")
		var sent []string
		for i := range int64(70) { // more than a page
			require.NoError(r, run.SendNote(r.ctx, value.Int(i)))
			sent = append(sent, fmt.Sprint(i))
		}
		r.at(run, workflow.Running, flows.DeskStateRecord)
		require.NoError(r, run.SendClose(r.ctx, null, workflow.Confirm()))

		assert.Equal(r, 70*time.Second, r.elapsed())
		assert.Equal(r, sent, notes.all())
		assert.Equal(r, append(slices.Repeat([]string{"note accepted"}, 70), "close accepted"), r.outcomes(e, run))
	})
}

func TestAnEventThatComesAsTheRunParksWakesIt(t *testing.T) {
	for _, moment := range []string{"before", "after"} {
		t.Run(moment, func(t *testing.T) {
			bubble(t, func(r *rig) {
				poller := newPoller(echo)
				e, sender := r.engine(poller), poller.Handle(r.passive(poller), "r")
				var once sync.Once
				r.store.intercept(func(method string, call func() error) error {
					if method != "Commit" {
						return call()
					}
					send := func() { assert.NoError(r, sender.SendStop(r.ctx)) }
					defer once.Do(send)
					if moment == "before" {
						once.Do(send)
					}
					return call()
				})
				if moment == "after" { // only the engine that is told can know of it then
					sender = poller.Handle(e, "r")
				}
				require.NoError(r, errorOf(poller.Start(r.ctx, e, "r", later)))
				r.at(sender, workflow.Done, flows.PollerStateDone)
			})
		})
	}
}

func TestAnEventIDMakesASendSafeToRepeat(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk)
		run, id := r.startDesk(e, desk, "r"), workflow.EventID("a")
		for range 2 {
			require.NoError(r, run.SendNote(r.ctx, text, id, workflow.Answering(flows.DeskStateOpen, 1), workflow.Confirm()))
			require.NoError(r, run.SendNote(r.ctx, text))
		}
		require.ErrorIs(r, run.SendNote(r.ctx, value.Int(1), id), fault.Conflict)
		for range 2 {
			require.NoError(r, run.SendClose(r.ctx, null, workflow.EventID("b"), workflow.Confirm()))
		}
		require.ErrorIs(r, run.SendClose(r.ctx, null, workflow.EventID("c")), workflow.ErrFinished)
		require.ErrorIs(r, run.SendClose(r.ctx, null), workflow.ErrFinished)
		assert.Equal(r, []string{"note accepted", "note accepted", "note accepted", "close accepted"}, r.outcomes(e, run))
		require.NoError(r, r.startDesk(e, desk, "other").SendClose(r.ctx, null, id, workflow.Confirm()), "an id belongs to its run")
	})
}

func TestReceiptDecidesBetweenAnEventAndADeadline(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		sender := r.passive(desk)
		early, late := r.startDesk(sender, desk, "early"), r.startDesk(sender, desk, "late")
		time.Sleep(time.Minute - tick)
		for range 40 { // more than a page lies before the one that counts
			require.NoError(r, early.SendResume(r.ctx, null))
		}
		require.NoError(r, early.SendClose(r.ctx, null))
		time.Sleep(tick)
		require.NoError(r, late.SendClose(r.ctx, null))
		time.Sleep(day)

		e := r.engine(desk)
		r.at(early, workflow.Done, flows.DeskStateClosed)
		r.at(late, workflow.Done, flows.DeskStateExpired)
		event := collect(r, e.Events(r.ctx, late.Key()))[0]
		assert.Equal(r, engine.Ignored, event.Outcome)
		assert.Equal(r, "the run ended first", event.Reason)
		assert.Equal(r, time.Minute, event.Received.Sub(r.began))
	})
}

func TestALateAnswerCannotApproveTheNextDraft(t *testing.T) {
	bubble(t, func(r *rig) {
		review := fixture.NewReview(&fixture.Tasks{Draft: taking(time.Second)})
		e := r.engine(review)
		run := r.startReview(e, review, "r")
		visit := func(n int64) workflow.SendOption { return workflow.Answering(fixture.ReviewStateReview, n) }

		// All three are stored while the first draft is written.
		require.NoError(r, run.SendApprove(r.ctx, accept, visit(3)))
		require.NoError(r, run.SendRedo(r.ctx, visit(1)))
		err := run.SendApprove(r.ctx, accept, visit(1), workflow.Confirm())
		require.ErrorIs(r, err, workflow.ErrIgnored)
		require.ErrorContains(r, err, "it answers visit 1 to /states/review, and met visit 2")
		require.ErrorIs(r, run.SendApprove(r.ctx, accept, visit(1)), workflow.ErrLate)

		require.NoError(r, run.SendRedo(r.ctx, visit(2), workflow.Confirm()))
		require.ErrorIs(r, run.SendApprove(r.ctx, accept, visit(2)), workflow.ErrLate)
		require.ErrorContains(r, run.SendRedo(r.ctx, visit(0)), "a visit from 1")
		require.ErrorContains(r, run.SendRedo(r.ctx, workflow.Answering("review", 3)), "the id of a wait")
		require.NoError(r, run.SendApprove(r.ctx, accept, visit(3), workflow.Confirm()))
		assert.Equal(r, []string{"approve ignored", "redo accepted", "approve ignored", "redo accepted", "approve accepted"}, r.outcomes(e, run))
	})
}

func TestAnEventThatIsNotTakenLeavesTheWaitAsItWas(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		e := r.engine(desk)
		run := r.startDesk(e, desk, "r")
		require.NoError(r, errors.Join(run.SendHold(r.ctx, null), run.SendResume(r.ctx, null)))
		time.Sleep(time.Second)

		for reason, err := range map[string]error{
			"no transition of /states/open takes it": run.SendResume(r.ctx, null, workflow.Confirm()),
			"JF2016: a guard failed":                 run.SendWeigh(r.ctx, text, workflow.Confirm()),
			"JF2015":                                 run.SendHold(r.ctx, null, workflow.Confirm()),
		} {
			require.ErrorIs(r, err, workflow.ErrIgnored)
			require.ErrorContains(r, err, reason)
		}
		assert.Equal(r, []string{"resume ignored", "weigh rejected", "hold rejected"}, r.outcomes(e, run)[2:])
		r.result(run)
		assert.Equal(r, time.Minute+tick, r.elapsed())
	})
}

func TestAFailedRunKeepsItsEventsForTheRetry(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(failing(1, errBroken))
		e := r.engine(desk)
		run := r.startDesk(e, desk, "r")
		require.NoError(r, run.SendNote(r.ctx, text))
		err := run.SendClose(r.ctx, null, workflow.Confirm())
		require.ErrorIs(r, err, workflow.ErrFailed)
		require.ErrorContains(r, err, "the event is kept")
		assert.Equal(r, []string{"note accepted", "close pending"}, r.outcomes(e, run))

		require.NoError(r, e.Retry(r.ctx, run.Key()))
		r.at(run, workflow.Done, flows.DeskStateClosed)
	})
}
