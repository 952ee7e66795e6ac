package jaren_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

// Whatever happens to a run between two writes, its edits turn the stored state into the present one.
func TestEditsFollowTheState(t *testing.T) {
	program, err := fixture.NewReview(&fixture.Tasks{}).Program()
	require.NoError(t, err)
	events := []stepper.Event{{Type: "redo"}, {Type: "redo"}, {Type: "approve", Payload: value.MustParse(`{"by": 1, "accept": true}`)}}

	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		run, err := program.Start("r", value.Int(0), 0)
		require.NoError(t, err)
		var (
			stored value.Value
			calls  []stepper.Call
		)
		for range 40 {
			failure := run.Advance(t.Context())
			calls = append(calls, run.Plan().Calls...)
			run.Plan().Reset()
			if failure != nil || random.IntN(2) == 0 {
				stored = stepper.Apply(stored, run.Edits(nil))
				require.Equal(t, run.State().String(), stored.String(), "seed %d", seed)
				if failure != nil || random.IntN(4) == 0 {
					run, err = program.Resume("r", value.MustParse(stored.String()))
					require.NoError(t, err, "seed %d", seed)
					calls = nil
					continue
				}
			}
			switch position := run.Position(); {
			case len(calls) > 0:
				i := random.IntN(len(calls))
				if random.IntN(12) == 0 {
					err = errors.New("broken")
				}
				run.Settle(calls[i].ID, value.Int(random.Int64()), err, 0)
				calls, err = slices.Delete(calls, i, i+1), nil
			case position.Listening && random.IntN(8) > 0:
				_, _ = run.Deliver(t.Context(), events[random.IntN(len(events))])
			case position.HasTimer:
				require.NoError(t, run.Fire())
			}
		}
	}
}
