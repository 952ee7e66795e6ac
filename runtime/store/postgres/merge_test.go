package postgres_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// A merged statement that fails is repeated write by write, so only the number of transactions shows that it works.
func TestConcurrentWritesShareATransactionAndKeepTheirOwnData(t *testing.T) {
	for _, mode := range []string{"cache_statement", "exec", "simple_protocol"} {
		t.Run(mode, func(t *testing.T) {
			const count, stranger = 24, 7
			ctx, pool := t.Context(), pgtest.Pool(t, pgtest.URL(t)+"&pool_max_conns=1&default_query_exec_mode="+mode)
			s, runs := open(t, pool), make([]store.Run, count)
			text := func(i int) string { return strings.Repeat(`é"{,}\'😀`, i) }
			atOnce := func(generation int64, write func(i int)) {
				only, err := pool.Acquire(ctx)
				require.NoError(t, err)
				time.AfterFunc(100*time.Millisecond, only.Release)
				var writers sync.WaitGroup
				for i := range count {
					writers.Go(func() { write(i) })
				}
				writers.Wait()
				var transactions int
				require.NoError(t, pool.QueryRow(ctx,
					`SELECT count(DISTINCT xmin::text) FROM jarengen_journal WHERE generation = $1`, generation).Scan(&transactions))
				require.Less(t, transactions, count/2)
			}
			entry := func(i int, generation int64) store.Entry {
				return store.Entry{Generation: generation, Edits: text(i), History: fmt.Sprint(generation, text(count-i))}
			}

			atOnce(1, func(i int) {
				var err error
				runs[i], err = s.Create(ctx, store.Run{
					Key: workflow.Key{Workflow: "w", RunID: "r" + text(i)}, Incarnation: text(i), Owner: "o" + text(i),
					Standing: store.Standing{Generation: 1, Status: workflow.Running, Due: 5},
				}, entry(i, 1))
				assert.NoError(t, err)
			})
			for _, status := range []workflow.Status{workflow.Running, workflow.Waiting} {
				generation := runs[0].Generation + 1
				atOnce(generation, func(i int) {
					next := entry(i, generation)
					change := store.Change{
						Lease: store.Lease{Run: runs[i].ID, Owner: runs[i].Owner}, Edits: next.Edits, History: next.History,
						Standing: store.Standing{Generation: generation, State: text(i), Visit: int64(i), Status: status, Due: 5},
					}
					var want error
					if i == stranger {
						change.Owner, want = "another", store.ErrFenced
					} else {
						runs[i].Standing = change.Standing
					}
					_, err := s.Commit(ctx, change)
					assert.ErrorIs(t, err, want)
				})
			}

			for i, run := range runs {
				stored, err := s.Get(ctx, run.Key)
				require.NoError(t, err)
				assert.Equal(t, run, stored)
				entries, err := s.Journal(ctx, run.ID, 1, 3)
				require.NoError(t, err)
				assert.Equal(t, []store.Entry{entry(i, 1), entry(i, 2), entry(i, 3)}[:run.Generation], entries)
			}
		})
	}
}
