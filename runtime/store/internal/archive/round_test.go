package archive

import (
	"context"
	"maps"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// ring is a call of the task of round.yaml.
type ring struct {
	Token asl.Token
	Key   string
	Role  string // it tells a retry from the first attempt
}

// doors notes the latest ring at each item of the Map.
type doors struct {
	answer func(ctx context.Context, door string) error

	mu    sync.Mutex
	rings map[string]ring
}

func newDoors(answer func(context.Context, string) error) *doors {
	return &doors{answer: answer, rings: map[string]ring{}}
}

func (d *doors) Ring(ctx context.Context, input value.Value) (value.Value, error) {
	door, _ := input.Text()
	call, _ := workflow.CallOf(ctx)
	d.mu.Lock()
	d.rings[door] = ring{asl.TokenOf(ctx), workflow.IdempotencyKey(ctx), call.Node}
	d.mu.Unlock()
	return input, d.answer(ctx, door)
}

func (d *doors) rung() map[string]ring {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.rings)
}

// fillRound leaves a state machine in the middle of a Map, with each item as far as its name says.
func fillRound(t *testing.T, s anyStore) map[string]ring {
	doors := newDoors(func(ctx context.Context, door string) error {
		switch door {
		case "delayed":
			return &asl.Error{Name: "Busy"}
		case "interrupted":
			<-ctx.Done()
		}
		return ctx.Err()
	})
	round := NewRound(doors)
	e := newEngine(t, engine.Config{}, s, round)
	_, err := round.Start(t.Context(), e, "round", value.MustParse(`["done", "awaited", "delayed", "interrupted", "unbegun"]`))
	require.NoError(t, err)
	synctest.Wait()
	require.NoError(t, doors.rung()["done"].Token.SendSuccess(t.Context(), e, value.String("before")))
	synctest.Wait()
	abort(t, e)
	return doors.rung()
}

func finishRound(ctx context.Context, t *testing.T, s anyStore, then map[string]ring) {
	host := make(chan *engine.Engine, 1)
	doors := newDoors(func(ctx context.Context, door string) error {
		e := <-host
		host <- e
		return asl.TokenOf(ctx).SendSuccess(ctx, e, value.String(door))
	})
	round := NewRound(doors)
	e := newEngine(t, engine.Config{}, s, round)
	host <- e
	require.NoError(t, then["awaited"].Token.SendSuccess(ctx, e, value.String("after")))
	result, err := round.Handle(e, "round").Wait(ctx)
	require.NoError(t, err)
	assert.Equal(t, `["before","after","delayed","interrupted","unbegun"]`, result.String())

	now := doors.rung()
	assert.Len(t, now, 3, "the other two have been rung")
	assert.Equal(t, then["interrupted"], now["interrupted"])
	assert.Equal(t, "task retry 1", now["delayed"].Role)
}
