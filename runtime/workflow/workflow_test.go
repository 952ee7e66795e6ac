package workflow_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var (
	errBroken = errors.New("broken")
	text      = value.String("text")
	accept    = value.MustParse(`{"accept": true}`)
	approve   = workflow.WithEvent(workflow.Event{Type: fixture.ReviewEventApprove, Payload: accept})
)

const published = `{"key":"[\"r\",\"/states/publish\",1]","text":"text"}`

func Example() {
	ctx := context.Background()
	review := fixture.NewReview(&fixture.Tasks{}, workflow.WithStore(&workflow.MemoryStore{}))

	first, _ := review.Run(ctx, "essay-7", value.String("Dear all"), workflow.At(1000))
	deadline, _ := first.Deadline()
	fmt.Println(first.Status, first.State, deadline)

	second, _ := review.SendApprove(ctx, "essay-7", value.MustParse(`{"accept": true}`), workflow.At(2000))
	fmt.Println(second.Status, second.Value.Member("text"))
	// Output:
	// waiting /states/review 61000
	// done "Dear all"
}

// ignoring returns a task that takes no notice of its context.
func ignoring(d time.Duration, err error) fixture.Task {
	return func(_ context.Context, input value.Value) (value.Value, error) {
		time.Sleep(d)
		return input, err
	}
}

func TestASnapshotResumesWithoutAStore(t *testing.T) {
	tasks := &fixture.Tasks{Publish: ignoring(0, errBroken)}
	review := fixture.NewReview(tasks)
	failed, err := review.Run(t.Context(), "r", text, approve)
	require.ErrorIs(t, err, errBroken)
	assert.True(t, failed.Accepted)

	tasks.Publish = nil
	done, err := review.Resume(t.Context(), "r", workflow.From(value.MustParse(failed.Snapshot().String())))
	require.NoError(t, err)
	assert.JSONEq(t, published, done.Value.String())
	assert.Equal(t, 1, tasks.Calls("draft"))

	_, err = review.Resume(t.Context(), "other", workflow.From(done.Snapshot()))
	require.ErrorIs(t, err, fault.IdentityChanged)
	_, err = review.Resume(t.Context(), "r")
	require.ErrorIs(t, err, workflow.ErrUnknownRun)
}

// crashingStore fails one save, before or after it takes effect.
type crashingStore struct {
	workflow.MemoryStore
	saves, crashAt int
	written        bool
}

func (s *crashingStore) Save(ctx context.Context, key workflow.Key, snapshot value.Value, expected int64) (bool, error) {
	if s.saves++; s.saves != s.crashAt {
		return s.MemoryStore.Save(ctx, key, snapshot, expected)
	}
	if s.written {
		_, _ = s.MemoryStore.Save(ctx, key, snapshot, expected)
	}
	return false, errBroken
}

func TestACrashAtAnyWriteRepeatsOnlyWhatWasNotStored(t *testing.T) {
	// The writes follow the start, draft, left, right, join and publish.
	repeated := [][]string{nil, {"draft"}, {"left", "right"}, {"right"}, {"join"}, {"publish"}}
	for write := range repeated {
		for _, written := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				store := &crashingStore{crashAt: write + 1, written: written}
				tasks := &fixture.Tasks{Left: ignoring(time.Second, nil), Right: ignoring(2*time.Second, nil)}
				_, err := fixture.NewReview(tasks, workflow.WithStore(store)).Run(t.Context(), "r", text, approve)
				require.ErrorIs(t, err, fault.StoreFailed)
				time.Sleep(time.Minute)

				result, err := fixture.NewReview(tasks, workflow.WithStore(store)).Run(t.Context(), "r", text, approve)
				require.NoError(t, err)
				assert.JSONEq(t, published, result.Value.String())

				var twice []string
				for _, name := range []string{"draft", "left", "right", "join", "publish"} {
					if tasks.Calls(name) > 1 {
						twice = append(twice, name)
					}
				}
				switch want := repeated[write]; {
				case !written:
					assert.Equal(t, want, twice)
				case len(want) > 1:
					assert.Equal(t, want[1:], twice, "a sibling was still under way")
				default:
					assert.Empty(t, twice)
				}
			})
		}
	}
}

func TestASecondCallIsRefusedAndAnotherProcessFencesTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := workflow.WithStore(&workflow.MemoryStore{})
		slowTasks := &fixture.Tasks{Draft: ignoring(time.Minute, nil)}
		slow, first := fixture.NewReview(slowTasks, store), make(chan error)
		go func() {
			_, err := slow.Run(t.Context(), "r", text)
			first <- err
		}()
		synctest.Wait()
		_, err := slow.Run(t.Context(), "r", text)
		require.ErrorIs(t, err, fault.Conflict)

		// The rival is slower still, so only its claim can stop the first call.
		go fixture.NewReview(&fixture.Tasks{Draft: ignoring(time.Hour, nil)}, store).Run(t.Context(), "r", text) //nolint:errcheck // not under test
		require.ErrorIs(t, <-first, fault.Conflict)
		assert.Zero(t, slowTasks.Calls("left"))
		time.Sleep(2 * time.Hour)
	})
}

func TestAStaleGenerationIsRefusedBeforeAnyWork(t *testing.T) {
	tasks := &fixture.Tasks{}
	review := fixture.NewReview(tasks, workflow.WithStore(&workflow.MemoryStore{}))
	first, err := review.Run(t.Context(), "r", text, workflow.ExpectGeneration(0))
	require.NoError(t, err)
	second, err := review.SendRedo(t.Context(), "r", workflow.ExpectGeneration(first.Generation))
	require.NoError(t, err)

	_, err = review.SendApprove(t.Context(), "r", accept, workflow.ExpectGeneration(first.Generation))
	require.ErrorIs(t, err, fault.Conflict)
	assert.Zero(t, tasks.Calls("publish"))

	third, err := review.SendApprove(t.Context(), "r", accept, workflow.ExpectGeneration(second.Generation))
	require.NoError(t, err)
	assert.Equal(t, workflow.Done, third.Status)
}

func TestCancelIsPromptAndNeitherCaughtNorStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &crashingStore{}
		review := fixture.NewReview(&fixture.Tasks{Left: ignoring(time.Minute, errBroken), Right: ignoring(time.Minute, nil)},
			workflow.WithStore(store))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		result, err := review.Run(ctx, "r", text)
		require.ErrorIs(t, err, fault.Canceled)
		assert.Equal(t, time.Second, time.Since(began))
		assert.Equal(t, fixture.ReviewStateCheck, result.State)

		time.Sleep(time.Hour)
		assert.Equal(t, 2, store.saves)
	})
}

func TestCatchCancelsSiblingsAndIsTraced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks := &fixture.Tasks{Right: ignoring(time.Second, errBroken), Left: func(ctx context.Context, _ value.Value) (value.Value, error) {
			<-ctx.Done() // if this never came, synctest would report the deadlock
			return text, nil
		}}
		var trace []string
		result, err := fixture.NewReview(tasks).Run(context.Background(), "r", text, workflow.OnTrace(func(r workflow.Trace) {
			trace = append(trace, fmt.Sprint(r.Generation, " ", r.Type, " ", r.State, " ", r.Node, r.Status, r.Exited))
			panic("an observer changes nothing")
		}))
		require.NoError(t, err)
		assert.JSONEq(t, `{"error": {"code": "JF2006", "nodeId": "right",
			"message": "JF2006: node 'right' failed: broken at /states/check/work/dag/nodes/right"}}`, result.Value.String())
		assert.Equal(t, []string{
			"1 node /states/draft inputok[]",
			"2 node /states/draft taskok[]",
			"2 node /states/draft outputok[]",
			"2 transition /states/check [/states/draft]",
			"2 node /states/check inok[]",
			"3 node /states/check righterror[]",
			"3 node /states/check leftaborted[]",
			"3 transition /states/broken [/states/check]",
			"3 done /states/broken []",
		}, trace)
	})
}

func TestNestedVersionsArePartOfTheRevision(t *testing.T) {
	tasks, store := &fixture.Tasks{}, workflow.WithStore(&workflow.MemoryStore{})
	plain, nesting := fixture.NewReview(tasks, store), fixture.NewReview(tasks, store, workflow.Nested("draft", fixture.NewDiamond(tasks)))
	assert.Equal(t, "1", nesting.TaskVersions()["/states/draft/task/left"])
	assert.NotEqual(t, plain.Revision(), nesting.Revision())

	_, err := plain.Run(t.Context(), "r", text)
	require.NoError(t, err)
	_, err = nesting.Run(t.Context(), "r", text)
	require.ErrorIs(t, err, fault.IdentityChanged)
}
