package engine_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine/internal/flows"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func TestStepTenThousandCostsWhatStepTenDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a minute under the race detector")
	}
	bubble(t, func(r *rig) {
		const steps, window, rest = 10_000, 200, 7 // it waits, and so is loaded again, at every seventh step
		poller := newPoller(func(ctx context.Context, _ value.Value) (value.Value, error) {
			switch call, _ := workflow.CallOf(ctx); {
			case call.Visit == steps:
				return value.Int(call.Visit), nil
			case call.Visit%rest == 0:
				return later, nil
			}
			return value.MustParse(`{"now": true}`), nil
		})
		assert.Equal(r, "10000", r.result(r.startPoller(r.engine(poller), poller, "r")))

		for sizes, n := range map[*list[int]]int{&r.store.written: window, &r.store.loaded: window / rest} {
			all := sizes.all()
			first, last := all[:n], all[len(all)-n:]
			r.Logf("bytes: %d at first, %d at last; at most %d", sum(first)/n, sum(last)/n, slices.Max(all))
			assert.InEpsilon(r, sum(first), sum(last), 0.2)
			assert.Less(r, slices.Max(all), 16<<10)
		}
	})
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func TestAStepDoesNotWriteWhatHasNotChanged(t *testing.T) {
	bubble(t, func(r *rig) {
		desk := newDesk(echo)
		run, err := desk.Start(r.ctx, r.engine(desk), "r", value.String(strings.Repeat("x", 100<<10)))
		require.NoError(r, err)
		for range 20 {
			require.NoError(r, run.SendNote(r.ctx, text, workflow.Confirm()))
		}
		r.at(run, workflow.Waiting, flows.DeskStateOpen)
		assert.Less(r, sum(r.store.written.all()), 150<<10, "the input is written once more, when the journal begins afresh")
	})
}
