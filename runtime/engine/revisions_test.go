package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/evolving"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestARunFinishesOnItsOwnRevision(t *testing.T) {
	bubble(t, func(r *rig) {
		first, second := flows.NewTicket1(flows.Clerk{}), flows.NewTicket2(flows.Clerk{})
		e := r.engine(first)
		require.NoError(r, errorOf(first.Start(r.ctx, e, "old", "input")))
		require.NoError(r, e.Shutdown(r.ctx))

		e = r.engine(workflow.Previous(first), second)
		for id, want := range map[string]string{"old": `"first"`, "new": `"second"`} {
			run, err := second.Start(r.ctx, e, id, "input")
			require.NoError(r, err)
			require.NoError(r, run.SendStart(r.ctx, 1))
			assert.Equal(r, want, r.result(run))
		}
		assert.Empty(r, r.logged())
	})
}

func TestAStrandedRunIsLeftUntouchedAndReported(t *testing.T) {
	bubble(t, func(r *rig) {
		first, second := flows.NewTicket1(flows.Clerk{}), flows.NewTicket2(flows.Clerk{})
		run, err := first.Start(r.ctx, r.passive(first), "r", "input")
		require.NoError(r, err)
		require.NoError(r, run.SendHandle(r.ctx))
		before, err := r.file.Get(r.ctx, run.Key())
		require.NoError(r, err)

		e := r.engine(second)
		assert.Contains(r, r.logged(), "workflow=ticket label=ticket/1 revision="+first.Revision())
		assert.NotContains(r, r.logged(), "-id")
		stranded, err := e.Stranded(r.ctx)
		require.NoError(r, err)
		require.Len(r, stranded, 1)
		assert.Contains(r, stranded[0].Identity, "ticket/1")
		err = second.Handle(e, "r").SendCancel(r.ctx)
		require.ErrorIs(r, err, workflow.ErrUnknownRevision)
		require.ErrorContains(r, err, first.Revision())
		time.Sleep(day)
		after, err := r.file.Get(r.ctx, run.Key())
		require.NoError(r, err)
		assert.Equal(r, before, after)

		finisher := r.engine(workflow.Previous(first))
		require.ErrorIs(r, errorOf(first.Start(r.ctx, finisher, "new", "input")), workflow.ErrUnknownRevision)
		assert.Equal(r, `"first"`, r.result(run))
		stranded, err = e.Stranded(r.ctx)
		require.NoError(r, err)
		assert.Empty(r, stranded)
	})
}

func TestARevisionUnderAnotherNameIsPointedOut(t *testing.T) {
	bubble(t, func(r *rig) {
		first := flows.NewTicket1(flows.Clerk{})
		require.NoError(r, errorOf(first.Start(r.ctx, r.passive(first), "r", "input")))

		r.engine(workflow.Previous(flows.NewMisnamed(flows.Clerk{})), flows.NewTicket2(flows.Clerk{}))
		assert.Contains(r, r.logged(), `workflow \"ticket1\", whose directive probably lacks -id=ticket"`)
	})
}

func TestARunWhoseDataNoLongerFitsFailsUntilTheCodeIsMended(t *testing.T) {
	bubble(t, func(r *rig) {
		original := evolving.NewOriginal(&evolving.Books[evolving.Original]{Issued: evolving.Original{ID: 7, Total: 12.5}})
		e := r.engine(original)
		run, err := original.Start(r.ctx, e, "r", value.Null())
		require.NoError(r, err)
		r.at(run, workflow.Waiting, evolving.OriginalStateUnpaid)
		require.NoError(r, e.Shutdown(r.ctx))

		renamed := evolving.NewRenamed(&evolving.Books[evolving.Renamed]{})
		e = r.engine(renamed)
		r.at(run, workflow.Waiting, evolving.OriginalStateUnpaid)
		deployed := renamed.Handle(e, "r")
		require.ErrorIs(r, deployed.SendPay(r.ctx, workflow.Answering(evolving.RenamedStateUnpaid, 1)), fault.TypeMismatch)
		require.NoError(r, deployed.SendPay(r.ctx))
		err = r.failure(deployed)
		require.ErrorIs(r, err, fault.TypeMismatch)
		require.ErrorContains(r, err, "Renamed.amount")
		require.NoError(r, e.Shutdown(r.ctx))

		e = r.engine(original)
		require.NoError(r, e.Retry(r.ctx, run.Key()))
		assert.Equal(r, `{"id":7,"total":12.5}`, r.result(original.Handle(e, "r")))
	})
}

func TestAnEventThatNoLongerFitsIsKeptUntilTheCodeIsMended(t *testing.T) {
	bubble(t, func(r *rig) {
		original := flows.NewTicket1(flows.Clerk{})
		run, err := original.Start(r.ctx, r.passive(original), "r", "input")
		require.NoError(r, err)
		require.NoError(r, run.SendStart(r.ctx, 1))

		e := r.engine(flows.NewRetyped(flows.Clerk{}))
		require.ErrorIs(r, r.failure(run), fault.TypeMismatch)
		assert.Equal(r, []string{"start pending"}, r.outcomes(e, run))
		require.NoError(r, e.Shutdown(r.ctx))

		require.NoError(r, r.engine(original).Retry(r.ctx, run.Key()))
		assert.Equal(r, `"first"`, r.result(run))
	})
}
