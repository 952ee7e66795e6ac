package engine_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestNewRefusesAMistakenSetUp(t *testing.T) {
	bubble(t, func(r *rig) {
		first, second := flows.NewTicket1(flows.Clerk{}), flows.NewTicket2(flows.Clerk{})
		for want, err := range map[string]error{
			"must not be negative":    errorOf(engine.Config{Concurrency: -1}.New(r.store)),
			"not 30ns and 1s":         errorOf(engine.Config{Lease: 30}.New(r.store)),
			"not 10s and 5ns":         errorOf(engine.Config{Poll: 5}.New(r.store)),
			"two current revisions":   errorOf(engine.New(r.store, first, second)),
			"registered twice":        errorOf(engine.New(r.store, first, workflow.Previous(first))),
			`has no task "stpe"`:      errorOf(engine.New(r.store, newDesk(echo, workflow.WithTimeout(time.Second, "stpe")))),
			"needs Attempts":          errorOf(engine.New(r.store, newDesk(echo, workflow.WithRetry(workflow.Retry{})))),
			"timeout -1s is negative": errorOf(engine.New(r.store, newDesk(echo, workflow.WithTimeout(-time.Second)))),
		} {
			require.ErrorContains(r, err, want)
		}
	})
}

func TestBadInputIsRefusedBeforeItIsStored(t *testing.T) {
	bubble(t, func(r *rig) {
		desk, ticket := newDesk(echo), flows.NewTicket1(flows.Clerk{})
		e := r.engine(desk, ticket)
		run := r.startDesk(e, desk, "r'); --\n\u2603")
		largest := value.String(strings.Repeat("x", 4<<20-len(`""`)))
		require.NoError(r, errorOf(desk.Start(r.ctx, e, strings.Repeat("x", 512), largest)))

		for want, payload := range map[string]value.Value{
			"JG2002: the %s has more than 4194304 bytes":   value.Array(largest),
			"JG2002: the %s is nested more than 1000 deep": value.MustParse(strings.Repeat("[", 1001) + strings.Repeat("]", 1001)),
			"JF2008: the %s": value.Float(math.NaN()),
		} {
			require.ErrorContains(r, errorOf(desk.Start(r.ctx, e, "bad", payload)), fmt.Sprintf(want, "input"))
			require.ErrorContains(r, run.SendNote(r.ctx, payload), fmt.Sprintf(want, "payload"))
		}
		for id, want := range map[string]string{" ": "blank", "a\x00": "NUL", "\xff": "UTF-8", strings.Repeat("x", 513): "512 bytes"} {
			require.ErrorContains(r, errorOf(desk.Start(r.ctx, e, id, text)), want)
			require.ErrorContains(r, run.SendClose(r.ctx, null, workflow.EventID(id)), want)
		}
		require.ErrorIs(r, run.Send(r.ctx, workflow.Event{}), fault.BadEvent)
		typed, err := ticket.Start(r.ctx, e, "typed", "input")
		require.NoError(r, err)
		require.ErrorIs(r, typed.Send(r.ctx, workflow.Event{Type: flows.Ticket1EventStart, Payload: text}), fault.TypeMismatch)

		assert.Empty(r, append(r.outcomes(e, run), r.outcomes(e, typed)...))
		page, err := e.List(r.ctx, engine.Filter{})
		require.NoError(r, err)
		assert.Len(r, page.Runs, 3)
		assert.Zero(r, r.elapsed(), "nothing was tried again")
	})
}

func TestAResultPastTheLimitIsNeitherRetriedNorCaught(t *testing.T) {
	bubble(t, func(r *rig) {
		r.config.MaxPayload = 100
		var calls list[string]
		poller := newPoller(noting(&calls, itsInput, func(context.Context, value.Value) (value.Value, error) {
			return value.String(strings.Repeat("\n", 50)), nil
		}), workflow.WithRetry(workflow.Retry{Attempts: 3}))
		err := r.failure(r.startPoller(r.engine(poller), poller, "r"))
		require.ErrorIs(r, err, fault.TooLarge)
		require.ErrorContains(r, err, "more than 100 bytes")
		assert.Len(r, calls.all(), 1)
	})
}

func TestImportRefusesAnInputPastTheLimit(t *testing.T) {
	bubble(t, func(r *rig) {
		r.config.MaxPayload = 100
		desk := newDesk(echo)
		waiting, err := desk.Run(r.ctx, "r", value.String(strings.Repeat("x", 99)))
		require.NoError(r, err)
		e := r.engine(desk)
		key, err := e.Import(r.ctx, "desk", waiting.Snapshot())
		require.ErrorIs(r, err, fault.TooLarge)
		require.ErrorIs(r, errorOf(e.Get(r.ctx, key)), workflow.ErrUnknownRun)
	})
}

func (r *rig) exec(statement string) {
	r.Helper()
	db, err := sql.Open("sqlite", r.path)
	require.NoError(r, err)
	require.NoError(r, errors.Join(errorOf(db.ExecContext(r.ctx, statement)), db.Close()))
}

func TestACorruptRowFailsItsRunAloneAndByName(t *testing.T) {
	for name, damage := range map[string]string{
		"no JSON":        `UPDATE jarengen_journal SET edits = '[{' WHERE run = 1`,
		"no list":        `UPDATE jarengen_journal SET edits = '7' WHERE run = 1`,
		"no path":        `UPDATE jarengen_journal SET edits = '[[[1]]]' WHERE run = 1`,
		"no state":       `UPDATE jarengen_journal SET edits = '[[[],[1]],[["a"],"=",["b","c"]]]' WHERE run = 1`,
		"another state":  `UPDATE jarengen_journal SET edits = replace(edits, '/states/open', '/states/gone') WHERE run = 1`,
		"a lost entry":   `DELETE FROM jarengen_journal WHERE run = 1`,
		"a wrong base":   `UPDATE jarengen_runs SET base = 9 WHERE id = 1`,
		"a lost event":   `DELETE FROM jarengen_events WHERE run = 1`,
		"a wrong number": `UPDATE jarengen_runs SET handled = -5 WHERE id = 1`,
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(r *rig) {
				desk := newDesk(echo)
				sender := r.passive(desk)
				damaged, sound := r.startDesk(sender, desk, "damaged"), r.startDesk(sender, desk, "sound")
				require.NoError(r, errors.Join(damaged.SendClose(r.ctx, null), sound.SendClose(r.ctx, null)))
				r.exec(damage)

				e := r.engine(desk)
				r.at(sound, workflow.Done, flows.DeskStateClosed)
				require.ErrorContains(r, r.at(damaged, workflow.Failed, flows.DeskStateOpen).Err, `run "damaged" of "desk"`)
				assert.Contains(r, r.logged(), "run=damaged")
				require.NoError(r, errorOf(e.List(r.ctx, engine.Filter{})))
				require.NoError(r, damaged.Cancel(r.ctx))
			})
		})
	}
}

func TestOtherCorruptTextIsReported(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		run := r.startDesk(r.passive(desk), desk, "r")
		require.NoError(r, errors.Join(run.SendHold(r.ctx, null), run.SendClose(r.ctx, null)))
		r.exec(`UPDATE jarengen_events SET body = '{' WHERE number = 1`)
		e := r.engine(desk)
		r.at(run, workflow.Done, flows.DeskStateClosed)
		event := collect(r, e.Events(r.ctx, run.Key()))[0]
		assert.Equal(r, engine.Rejected, event.Outcome)
		assert.Contains(r, event.Reason, "corrupt")

		r.exec(`UPDATE jarengen_runs SET outcome = '{'; UPDATE jarengen_journal SET history = '{'`)
		errs := []error{errorOf(run.Wait(r.ctx))}
		for _, err := range e.History(r.ctx, run.Key()) {
			errs = append(errs, err)
		}
		require.Len(r, errs, 2)
		for _, err := range errs {
			require.ErrorContains(r, err, `JF2016: the record of run "r" of "desk" is corrupt`)
		}
	})
}
