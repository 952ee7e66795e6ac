package machine_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture/machines"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// world is a run of tangle.yaml and all that is outside it. What happens next depends only on
// the seed, the number of the step, and what the run has asked for.
type world struct {
	*testing.T
	program stepper.Program
	seed    uint64
	step    uint64
	token   asl.Token // the latest
	stored  value.Value

	run   stepper.Run
	calls map[stepper.CallID]stepper.Call
}

func newWorld(t *testing.T, seed uint64) *world {
	program, err := machines.NewTangle(nil).Program()
	require.NoError(t, err)
	run, err := program.Start("r", value.MustParse(`[[0, 2], [], [1], [3, 0]]`), 0)
	require.NoError(t, err)
	w := &world{T: t, program: program, seed: seed, stored: run.State().With("seed", value.String(fmt.Sprintf("%032x", seed)))}
	require.NoError(t, w.resume())
	return w
}

// resume forgets all of the run but what is stored.
func (w *world) resume() (err error) {
	w.calls = map[stepper.CallID]stepper.Call{}
	w.run, err = w.program.Resume("r", value.MustParse(w.stored.String()))
	return err
}

// commit advances the run and stores its edits. It returns the calls that are under way.
func (w *world) commit() (calls []stepper.Call, over bool) {
	err := w.run.Advance(w.Context())
	w.stored = stepper.Apply(w.stored, w.run.Edits(nil))
	plan := w.run.Plan()
	for _, id := range plan.Cancel {
		delete(w.calls, id)
	}
	for _, call := range plan.Calls {
		w.calls[call.ID] = call
		if token, ok := call.With.Text(); ok {
			w.token = asl.Token(token)
		}
	}
	plan.Reset()
	calls = slices.SortedFunc(maps.Values(w.calls), func(a, b stepper.Call) int {
		return cmp.Compare(fmt.Sprint(a.Place), fmt.Sprint(b.Place))
	})
	return calls, err != nil || w.run.Position().Status == stepper.Done
}

// act makes one thing happen.
func (w *world) act(calls []stepper.Call) {
	w.step++
	random, position := rand.New(rand.NewPCG(w.seed, w.step)), w.run.Position()
	if now := position.Time + float64(random.IntN(300)); now < position.Deadline {
		_ = w.run.SetTime(now) // only a malformed run refuses
	}
	switch dice := random.IntN(10); {
	case dice == 0:
		events := []stepper.Event{w.token.Heartbeat(), w.token.Success(value.Int(int64(w.step))), w.token.Failure("Busy", "")}
		_, err := w.run.Deliver(w.Context(), events[random.IntN(len(events))])
		require.NoError(w, err)
	case dice == 1 || len(calls) == 0:
		require.NoError(w, w.run.Fire())
	default:
		call := calls[random.IntN(len(calls))]
		var err error
		if names := []string{"Busy", "Busy", "Broken", "Other"}; random.IntN(5) == 0 {
			err = &asl.Error{Name: names[random.IntN(len(names))]}
		}
		delete(w.calls, call.ID)
		w.run.Settle(call.ID, value.Array(value.Int(1), value.Int(2), call.Input), err, 0)
	}
}

// moment is a commit, and a copy of the world as it then was.
type moment struct {
	world
	facts string
}

func (w *world) play(check func()) (moments []moment) {
	for {
		calls, over := w.commit()
		check()
		facts := fmt.Sprint(w.run.Position(), w.run.Result())
		for _, call := range calls {
			facts += fmt.Sprint("\n", call.Place, call.Input, call.With.OrNull())
		}
		if moments = append(moments, moment{*w, facts}); over {
			return moments
		}
		w.act(calls)
	}
}

func (w *world) editsAddUpToTheState() {
	if state := w.run.State(); !value.Equal(state, w.stored) {
		require.JSONEq(w, state.String(), w.stored.String(), "seed %d, step %d", w.seed, w.step)
	}
}

func TestResumingAtAnyCommitChangesNothing(t *testing.T) {
	endings := map[stepper.Status]int{}
	for seed := range uint64(12) {
		w := newWorld(t, seed)
		moments := w.play(w.editsAddUpToTheState)
		endings[w.run.Position().Status]++
		for i, m := range moments {
			resumed := m.world
			require.NoError(t, resumed.resume(), "seed %d, step %d", seed, i)
			if i%2 == 1 {
				var err error
				resumed.run, err = w.program.Import("r", value.MustParse(resumed.run.Export(1).String()), value.Value{})
				require.NoError(t, err)
			}
			for j, again := range resumed.play(resumed.editsAddUpToTheState) {
				require.Equal(t, moments[i+j].facts, again.facts, "seed %d, step %d, resumed at %d", seed, i+j, i)
			}
			require.True(t, value.Equal(w.stored, resumed.stored))
		}
	}
	assert.Positive(t, endings[stepper.Done])
	assert.Positive(t, endings[stepper.Failed])
}

func TestALongMapKeepsEveryResult(t *testing.T) {
	program, err := machines.NewSpread(nil).Program()
	require.NoError(t, err)
	for _, items := range []int{0, 1, 2, 9, 10, 11, 20, 100, 101, 234} {
		run, err := program.Start("r", value.Array(slices.Repeat([]value.Value{value.Null()}, items+1)...), 0)
		require.NoError(t, err)
		w := &world{T: t, run: run, calls: map[stepper.CallID]stepper.Call{}}
		calls, _ := w.commit()
		for _, call := range calls {
			if call.Place.State == machines.SpreadStateItem && call.Place.Visit > 1 {
				run.Settle(call.ID, value.Int(call.Place.Visit), nil, 0)
			}
		}
		w.commit()
		w.editsAddUpToTheState()
		assert.Equal(t, items, w.stored.Member("threads").Member("1").Member("results").Len())
	}
}

// spoil returns v with one part, at any depth, replaced or left out.
func spoil(random *rand.Rand, v value.Value) value.Value {
	var names []string
	for name := range v.Members() {
		names = append(names, name)
	}
	if len(names) > 0 && random.IntN(12) > 0 {
		name := names[random.IntN(len(names))]
		if v.Member("threads").Exists() && random.IntN(4) > 0 {
			name = "threads"
		}
		return v.With(name, spoil(random, v.Member(name)))
	}
	switch random.IntN(6) {
	case 0:
		return value.Value{}
	case 1, 2:
		return value.Int(random.Int64N(8) - 1)
	}
	return junk.Index(random.IntN(junk.Len()))
}

var junk = value.MustParse(`[null, true, 0.5, 1e308, -1e308, 9007199254740991, "", [], [0], [0, 1], [[1]], {}, {"0": 1}, {"9": 1},
	"working", "sleeping", "backoff", "handing", "awaiting", "waiting", "All", "Rows", "Cells", "Nap", "Cell", "Ask", "Files", "Report"]`)

func TestAMalformedStateIsRefusedOrRunsWithoutAPanic(t *testing.T) {
	refused, taken := 0, 0
	for seed := range uint64(10) {
		random, moments := rand.New(rand.NewPCG(seed, 0)), newWorld(t, seed).play(func() {})
		for range 600 {
			w := moments[random.IntN(len(moments))].world
			w.stored = spoil(random, w.stored).OrNull()
			if err := w.resume(); err != nil {
				require.ErrorIs(t, err, fault.BadRun)
				refused++
				continue
			}
			taken++
			require.NotPanics(t, func() {
				for range 12 {
					if calls, over := w.commit(); !over {
						w.act(calls)
					}
				}
			}, "%v", w.stored)
		}
	}
	assert.Positive(t, refused)
	assert.Positive(t, taken)
}
