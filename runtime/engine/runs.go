package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func infoOf(run *store.Run) workflow.Info {
	info := workflow.Info{
		Key: run.Key, Revision: run.Revision, Status: run.Status, State: run.State, Visit: run.Visit, Ended: run.Ended,
		Created: time.UnixMilli(run.Created), Updated: time.UnixMilli(run.Updated),
	}
	if run.Deadline != 0 {
		info.Deadline = time.UnixMilli(run.Deadline)
	}
	if run.Status == workflow.Failed {
		info.Err = decodeFailure(run)
	}
	return info
}

// Get implements [workflow.Host].
func (e *Engine) Get(ctx context.Context, key workflow.Key) (workflow.Info, error) {
	return e.client().info(ctx, key)
}

func (c client) info(ctx context.Context, key workflow.Key) (workflow.Info, error) {
	run, err := c.get(ctx, key)
	if err != nil {
		return workflow.Info{}, err
	}
	return infoOf(&run), nil
}

// Filter chooses runs. A field that is zero chooses all.
type Filter struct {
	Workflow string
	Revision string // a digest, as in [workflow.Info]
	Status   workflow.Status
	State    string
	Limit    int   // of a page; 100 if zero
	After    int64 // the Next of the page before
}

// Page is part of a list of runs.
type Page struct {
	Runs []workflow.Info
	Next int64 // 0 on the last page
}

// List returns runs, newest first.
func (e *Engine) List(ctx context.Context, filter Filter) (Page, error) {
	const longest = 10_000
	limit := cmp.Or(filter.Limit, 100)
	if limit < 0 || limit > longest {
		return Page{}, fmt.Errorf("a page may have 1 to %d runs, not %d", longest, limit)
	}
	runs, err := e.store.List(ctx, store.Filter{
		Workflow: storable.Text(filter.Workflow), Revision: storable.Text(filter.Revision), Status: workflow.Status(storable.Text(string(filter.Status))),
		State: storable.Text(filter.State), Before: filter.After, Limit: limit + 1,
	})
	if err != nil {
		return Page{}, fault.Wrap(err, fault.StoreFailed, "", "listing runs failed")
	}
	var page Page
	if len(runs) > limit {
		runs, page.Next = runs[:limit], runs[limit-1].ID
	}
	for i := range runs {
		page.Runs = append(page.Runs, infoOf(&runs[i]))
	}
	return page, nil
}

// Cancel implements [workflow.Host]. Canceling a run twice is no error.
func (e *Engine) Cancel(ctx context.Context, key workflow.Key) error {
	return e.client().cancel(ctx, key)
}

func (c client) cancel(ctx context.Context, key workflow.Key) error {
	var run store.Run
	cancellation := intervention(key, workflow.Canceled, Canceled)
	err := c.try(ctx, "canceling", key, func() (err error) {
		run, err = c.store.Intervene(ctx, cancellation)
		return err
	})
	switch {
	case err != nil:
		return err
	case run.Status != workflow.Canceled:
		return finished(key)
	case run.Owner == cancellation.Owner:
		c.notifyStanding(ctx, c.registry.Find(run.Workflow, run.Revision), &run)
	}
	if !c.inTx {
		c.changed(&run)
		c.waiters.tell(news{Run: run})
	}
	return nil
}

// Retry makes a failed run go on from what it had finished.
func (e *Engine) Retry(ctx context.Context, key workflow.Key) error {
	c := e.client()
	run, err := c.get(ctx, key)
	switch {
	case err != nil:
		return err
	case run.Ended:
		return finished(key)
	case run.Status != workflow.Failed:
		return hosted.NotFailed(key, run.Status)
	}
	retry, failedAt, unsure := intervention(key, workflow.Running, Retried), run.Generation, false
	err = c.try(ctx, "retrying", key, func() (err error) {
		// If only the answer was lost, the run has gone on since, and may have failed anew.
		if unsure {
			if run, err = c.store.Get(ctx, key); err != nil || run.Generation > failedAt {
				return err
			}
		}
		unsure = true
		run, err = c.store.Intervene(ctx, retry)
		return err
	})
	switch {
	case err != nil:
		return err
	case run.Status == workflow.Canceled:
		return finished(key)
	}
	e.log(ctx, slog.LevelDebug, "a run was retried", originOf(&run), run.State)
	c.changed(&run)
	return nil
}

func intervention(key workflow.Key, status workflow.Status, entry EntryType) store.Intervention {
	at := now()
	return store.Intervention{Key: key, Status: status, Owner: rand.Text(), Now: at, History: encodeHistory(Entry{Time: time.UnixMilli(at), Type: entry})}
}

// Export returns a run's portable snapshot. Events that are still pending are no part of it.
func (e *Engine) Export(ctx context.Context, key workflow.Key) (value.Value, error) {
	c := e.client()
	run, err := c.get(ctx, key)
	if err != nil {
		return value.Value{}, err
	}
	loaded, err := c.load(ctx, &run)
	if err != nil {
		return value.Value{}, err
	}
	return loaded.Export(run.Generation), nil
}

// Prune deletes the runs that ended before a time, with their history and events, and returns
// how many. Their ids are free again. A failed run that can be retried has not ended.
func (e *Engine) Prune(ctx context.Context, endedBefore time.Time) (int, error) {
	pruned, err := e.store.Prune(ctx, endedBefore.UnixMilli())
	if err != nil {
		return pruned, fault.Wrap(err, fault.StoreFailed, "", "pruning failed")
	}
	return pruned, nil
}
