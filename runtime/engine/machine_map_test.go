package engine_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/asl"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// takingMinutes echoes a number after so many minutes.
func takingMinutes(ctx context.Context, input value.Value) (value.Value, error) {
	minutes, _ := input.Int()
	return taking(time.Duration(minutes)*time.Minute)(ctx, input)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func TestFinishedBranchesAndItemsSurviveACrash(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		m := newSpread(noting(&calls, func(ctx context.Context, input value.Value) string {
			return input.String() + " " + workflow.IdempotencyKey(ctx)
		}, takingMinutes))
		e, _ := r.launch(m, `[9, 1, 7, 2]`)
		_, run := r.restart(e, 5*time.Minute, m)
		assert.Equal(r, `[[9,1,7,2],[9,1,7,2]]`, r.result(run))

		require.Len(r, calls.all(), 7)
		before, after := calls.all()[:5], distinct(calls.all()[5:])
		assert.Subset(r, before, after, "under the same keys")
		assert.Equal(r, "79", after[0][:1]+after[1][:1])
	})
}

func TestIdempotencyKeysDifferByBranchItemAndAttempt(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		var keys list[string]
		_, err := play(newSpread(noting(&keys, itsKey, at("Item", failing(3, errBusy), echo))), `[0, 0, 0]`)
		require.NoError(r, err)
		assert.Len(r, keys.all(), 7)
		assert.Len(r, distinct(keys.all()), 7)
	})
}

func TestTheFirstFailureCancelsTheOtherBranches(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		canceled := make(chan struct{}, 2)
		_, err := play(newSpread(at("Side", beating(1, throwing(errBusy)), func(ctx context.Context, input value.Value) (value.Value, error) {
			<-ctx.Done()
			canceled <- struct{}{}
			return input, nil
		})), `[1, 2]`)
		assert.Equal(r, *errBusy, r.statesError(err))
		<-canceled
		<-canceled
		r.took(9 * time.Second)
	})
}

func TestARunHasAThousandCallsUnderWayAtMost(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		var times list[time.Duration]
		result, err := play(newSpread(at("Item", noting(&times, r.itsTime, takingMinutes), giving(`0`))), "[1"+strings.Repeat(",1", 1499)+"]")
		require.NoError(r, err)
		assert.Equal(r, 1500, value.MustParse(result).Index(0).Len())
		assert.Equal(r, 1000, slices.Index(times.all(), time.Minute))
	})
}

// counting gives the number of items in a batch, and fails at one that has a null.
func counting(_ context.Context, batch value.Value) (value.Value, error) {
	if strings.Contains(batch.String(), "null") {
		return batch, &asl.Error{Name: "Null", Cause: "an item"}
	}
	return value.Int(int64(batch.Member("Items").Len())), nil
}

func bulkInput(count, percentage int) string {
	return fmt.Sprintf(`{"from": "f", "count": %d, "percentage": %d}`, count, percentage)
}

func TestAReaderFeedsBatchesAndAWriterTakesTheirOutputs(t *testing.T) {
	onBothHosts(t, func(r *rig, play player) {
		var reads, batches list[string]
		long := `"` + strings.Repeat("x", 70) + `"`
		m := newBulk(at("reader", noting(&reads, itsInput, giving(`[1, 2, 3, `+long+`, 5, 6, 7, 8]`)),
			at("writer", echo, noting(&batches, itsInput, counting))))
		result, err := play(m, bulkInput(0, 0))
		require.NoError(r, err)
		assert.JSONEq(r, `{"Resource": "arn:aws:states:::s3:putObject", "Parameters": {"Prefix": "out"}, "Results": [2, 1, 1, 2, 1]}`, result)
		assert.Equal(r, []string{`{"Resource":"arn:aws:states:::s3:getObject","Parameters":{"Key":"f"},"ReaderConfig":{"InputType":"JSON"}}`}, reads.all())
		var want []string
		for _, items := range []string{"1,2", "3", long, "5,6", "7"} {
			want = append(want, `{"BatchInput":{"from":"f"},"Items":[`+items+`]}`)
		}
		assert.ElementsMatch(r, want, batches.all())
	})
}

func TestReadersAndWritersFailUnderTheirOwnNames(t *testing.T) {
	for want, do := range map[asl.Error]task{
		{Name: "States.ItemReaderFailed", Cause: "broken"}:                                       throwing(errBroken),
		{Name: "States.ItemReaderFailed", Cause: "the reader must give an array, not an object"}: echo,
		{Name: "States.ResultWriterFailed", Cause: "try later"}:                                  at("writer", throwing(errBusy), giving(`[]`)),
	} {
		onBothHosts(t, func(r *rig, play player) {
			_, err := play(newBulk(do), bulkInput(0, 0))
			assert.Equal(r, want, r.statesError(err))
		})
	}
}

func TestFailuresAreToleratedUpToEitherLimit(t *testing.T) {
	// A batch that fails counts with both its items, of four.
	for input, tolerated := range map[string]bool{bulkInput(2, 50): true, bulkInput(1, 50): false, bulkInput(2, 49): false} {
		onBothHosts(t, func(r *rig, play player) {
			result, err := play(newBulk(at("reader", giving(`[1, null, 3, 4]`), at("writer", echo, counting))), input)
			if !tolerated {
				assert.Equal(r, "States.ExceedToleratedFailureThreshold", r.statesError(err).Name)
				return
			}
			require.NoError(r, err)
			assert.JSONEq(r, `[{"Error": "Null", "Cause": "an item"}, 2]`, value.MustParse(result).Member("Results").String())
		})
	}
}

func TestWhatWasReadAndDoneSurvivesACrash(t *testing.T) {
	bubble(t, func(r *rig) {
		var reads, batches, writes list[string]
		m := newBulk(at("reader", noting(&reads, itsKey, giving(`[1, 2, 3, 4, 5]`)),
			at("writer", noting(&writes, itsKey, first(taking(day), echo)), noting(&batches, itsKey, first(taking(day), counting)))))
		e, _ := r.launch(m, bulkInput(0, 0))
		e, _ = r.restart(e, time.Minute, m)
		_, run := r.restart(e, time.Minute, m)
		assert.Equal(r, `[2,2,1]`, value.MustParse(r.result(run)).Member("Results").String())
		assert.Equal(r, []int{1, 4, 2}, []int{len(reads.all()), len(batches.all()), len(writes.all())})
		assert.Len(r, distinct(slices.Concat(reads.all(), batches.all(), writes.all())), 5)
	})
}

func TestALargeRunIsLoadedOnlyAfterALongRestOrAnothersWrite(t *testing.T) {
	bubble(t, func(r *rig) {
		m, tokens := r.asking(echo)
		e, run := r.launch(m, `"`+strings.Repeat("x", 100<<10)+`"`)
		r.at(run, workflow.Waiting, "Ask")
		token, own := tokens.all()[0], r.store
		loadsAfterABeat := func(e workflow.Host) int {
			require.NoError(r, token.SendHeartbeat(r.ctx, e))
			r.at(run, workflow.Waiting, "Ask")
			return len(own.loaded.all())
		}
		assert.Equal(r, 0, loadsAfterABeat(e))
		time.Sleep(70 * time.Second)
		assert.Equal(r, 1, loadsAfterABeat(e))

		r.store = &spy{Store: r.file}
		own.intercept(refusing("Claim"))
		other := r.engine(m)
		require.NoError(r, token.SendSuccess(r.ctx, other, text))
		r.at(run, workflow.Waiting, "Linger")
		abort(other)
		own.restore()
		require.ErrorIs(r, token.SendHeartbeat(r.ctx, e), workflow.ErrIgnored)
		assert.Equal(r, `"text"`, r.result(run))
	})
}

func TestTooLargeAResultStopsTheRunUntilItIsRetried(t *testing.T) {
	bubble(t, func(r *rig) {
		var calls list[string]
		r.config.MaxPayload = 100
		large := giving(`"` + strings.Repeat("x", 100) + `"`)
		e, run := r.launch(newSpread(noting(&calls, itsKey, at("Side", first(beating(1, large), echo), echo))), `[1, 2]`)
		require.ErrorIs(r, r.failure(run), fault.TooLarge)
		require.NoError(r, e.Retry(r.ctx, run.Key()))
		assert.Equal(r, `[[1,2],[1,2]]`, r.result(run))
		assert.Len(r, calls.all(), 4)
		assert.Len(r, distinct(calls.all()), 3)
	})
}
