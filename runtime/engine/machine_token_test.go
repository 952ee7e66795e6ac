package engine_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// asking returns a machine that notes the tokens that it hands out.
func (r *rig) asking(then task) (stateMachine, *list[asl.Token]) {
	tokens := &list[asl.Token]{}
	return newCallback(noting(tokens, func(ctx context.Context, input value.Value) asl.Token {
		given, _ := input.Member("token").Text()
		assert.EqualValues(r, given, asl.TokenOf(ctx))
		return asl.TokenOf(ctx)
	}, then)), tokens
}

func TestATokenOutlastsRestartsAndWorksOnce(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		e, _ := r.launch(m, `{}`)
		e, run := r.restart(e, time.Minute, m)
		r.at(run, workflow.Waiting, "Ask")
		require.Len(r, tokens.all(), 1)
		token := tokens.all()[0]
		key, err := token.Key()
		require.NoError(r, err)
		assert.Equal(r, run.Key(), key)

		require.NoError(r, token.SendSuccess(r.ctx, e, text))
		require.ErrorIs(r, token.SendFailure(r.ctx, e, "Late", ""), workflow.ErrIgnored)
		assert.Equal(r, `"text"`, r.result(run))
		require.ErrorIs(r, token.SendHeartbeat(r.ctx, e), workflow.ErrFinished)
	})
}

func TestACrashWhileATokenIsHandedOutRepeatsTheSameOne(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(first(taking(day), echo))
		e, _ := r.launch(m, `{}`)
		e, run := r.restart(e, time.Second, m)
		time.Sleep(time.Minute)
		r.at(run, workflow.Waiting, "Ask")
		require.Equal(r, []asl.Token{tokens.all()[0], tokens.all()[0]}, tokens.all())
		require.NoError(r, tokens.all()[0].SendSuccess(r.ctx, e, text))
		assert.Equal(r, `"text"`, r.result(run))
	})
}

func TestACallbackMayComeBeforeItsTaskReturns(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(taking(day))
		e, run := r.launch(m, `{}`)
		r.at(run, workflow.Running, "Ask")
		require.NoError(r, tokens.all()[0].SendSuccess(r.ctx, e, text))
		assert.Equal(r, `"text"`, r.result(run))
		r.took(5 * time.Second)
	})
}

func TestATaskMayAnswerItsOwnToken(t *testing.T) {
	bubble(t, func(r *rig) {
		var (
			e    *engine.Engine
			sent list[error]
		)
		m := newCallback(func(ctx context.Context, input value.Value) (value.Value, error) {
			sent.add(asl.TokenOf(ctx).SendSuccess(ctx, e, text))
			return input, errBroken // too late to count
		})
		e = r.engine(m)
		run, err := m.Start(r.ctx, e, "r", null)
		require.NoError(r, err)
		assert.Equal(r, `"text"`, r.result(run))
		assert.Equal(r, []error{nil}, sent.all())
	})
}

func TestOnlyTheTokenOfThisAttemptCounts(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		e, run := r.launch(m, `{}`)
		_, err := m.Start(r.ctx, e, "r2", null)
		require.NoError(r, err)
		synctest.Wait()
		own, other := tokens.all()[0], tokens.all()[1]
		if key, _ := own.Key(); key != run.Key() {
			own, other = other, own
		}
		secret := strings.LastIndexByte(string(own), '.') + 1
		for _, wrong := range []asl.Token{own[:secret], own[:len(own)-1], own[:secret] + other[strings.LastIndexByte(string(other), '.')+1:]} {
			require.ErrorIs(r, wrong.SendSuccess(r.ctx, e, text), workflow.ErrIgnored, wrong)
		}
		for _, malformed := range []asl.Token{"", "a.b", "!.!.!", own + ".x"} {
			require.ErrorIs(r, malformed.SendSuccess(r.ctx, e, text), fault.BadEvent, malformed)
		}
		require.ErrorIs(r, m.Handle(e, "r").Send(r.ctx, workflow.Event{Type: "approve"}), fault.BadEvent)

		require.NoError(r, own.SendFailure(r.ctx, e, "Busy", ""))
		time.Sleep(2 * time.Second)
		require.ErrorIs(r, own.SendSuccess(r.ctx, e, text), workflow.ErrIgnored)
		require.NoError(r, tokens.all()[2].SendFailure(r.ctx, e, "Refused", "no"))
		assert.Equal(r, asl.Error{Name: "Refused", Cause: "no"}, r.statesError(r.failure(run)))
	})
}

func TestHeartbeatsKeepATokenAliveUntilItsTimeout(t *testing.T) {
	for beats, want := range map[int]time.Duration{0: 100 * time.Second, 2: 280 * time.Second, 6: 600 * time.Second} {
		bubble(t, func(r *rig) {
			m, tokens := r.asking(echo)
			e, run := r.launch(m, `{}`)
			for range beats {
				e, run = r.restart(e, 90*time.Second, m)
				require.NoError(r, tokens.all()[0].SendHeartbeat(r.ctx, e))
			}
			assert.Equal(r, asl.Error{Name: "States.Timeout"}, r.statesError(r.failure(run)))
			r.took(want)
		})
	}
}

func TestACallbackInTimeCountsThoughNoEngineRan(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		e, run := r.launch(m, `{}`)
		r.at(run, workflow.Waiting, "Ask")
		r.crash(e)
		require.NoError(r, m.Handle(r.passive(m), "r").Send(r.ctx, tokens.all()[0].Success(text)))
		time.Sleep(day)
		assert.Equal(r, `"text"`, r.result(m.Handle(r.engine(m), "r")))
	})
}

func TestUnderRunATokenIsAnEvent(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		asked, err := m.Run(r.ctx, "r", null)
		require.NoError(r, err)
		token := tokens.all()[0]

		_, err = m.Send(r.ctx, "r", token.Success(text), stored(asked.Progress), workflow.At(100_000))
		assert.Equal(r, asl.Error{Name: "States.Timeout"}, r.statesError(err))

		result := asked
		for _, step := range []struct {
			event    workflow.Event
			at       float64
			accepted bool
		}{
			{(token + "x").Success(null), 1000, false},
			{token.Heartbeat(), 90_000, true},
			{token.Success(text), 180_000, true},
			{token.Success(null), 181_000, false},
		} {
			result, err = m.Send(r.ctx, "r", step.event, stored(result.Progress), workflow.At(step.at))
			require.NoError(r, err)
			assert.Equal(r, step.accepted, result.Accepted, step.at)
		}
		result, err = m.Resume(r.ctx, "r", stored(result.Progress), workflow.At(185_000))
		require.NoError(r, err)
		assert.Equal(r, `"text"`, result.Value.String())
		assert.Len(r, tokens.all(), 1)
	})
}

func TestATokenGoesWithItsRunBetweenHosts(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		asked, err := m.Run(r.ctx, "r", null, workflow.AtTime(time.Now()))
		require.NoError(r, err)
		e, token := r.engine(m), tokens.all()[0]
		_, err = e.Import(r.ctx, m.Name(), asked.Snapshot())
		require.NoError(r, err)
		require.NoError(r, token.SendSuccess(r.ctx, e, text))

		snapshot, err := e.Export(r.ctx, m.Handle(e, "r").Key())
		require.NoError(r, err)
		result, err := m.Resume(r.ctx, "r", workflow.From(snapshot), workflow.AtTime(time.Now().Add(time.Minute)))
		require.NoError(r, err)
		assert.Equal(r, `"text"`, result.Value.String())
		_, err = e.Import(r.ctx, m.Name(), snapshot.With("format", text))
		require.ErrorIs(r, err, fault.BadRun)
	})
}
