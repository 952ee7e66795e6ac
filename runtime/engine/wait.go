package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Wait implements [workflow.Host]. It outlasts an outage of the store.
func (e *Engine) Wait(ctx context.Context, key workflow.Key) (result value.Value, err error) {
	err = e.client().await(ctx, key, true, func(run *news) (bool, error) {
		switch run.Status {
		case workflow.Done:
			if result = run.result; !result.Exists() {
				result, err = resultOf(&run.Run)
			}
			return true, err
		case workflow.Failed:
			return true, failed(&run.Run)
		case workflow.Canceled:
			return true, fmt.Errorf("%s: %w", hosted.Name(key), workflow.ErrCanceled)
		default:
			return false, nil
		}
	})
	return result, err
}

// Settled implements [workflow.Host].
func (e *Engine) Settled(ctx context.Context, key workflow.Key) (info workflow.Info, err error) {
	err = e.client().await(ctx, key, true, func(run *news) (bool, error) {
		info = infoOf(&run.Run)
		if run.Status == workflow.Waiting {
			return run.Received <= run.Handled && run.Due > now(), nil
		}
		return run.Status != workflow.Running, nil
	})
	return info, err
}

// await shows a run to check until that has its answer: at once after a commit of this process,
// and otherwise at growing intervals. With untilRest, a run that is running is never the answer.
func (c client) await(ctx context.Context, key workflow.Key, untilRest bool, check func(*news) (bool, error)) error {
	inbox, working := c.waiters.add(key)
	defer c.waiters.remove(key, inbox)
	var (
		run   news
		err   error
		delay = 50 * time.Millisecond
	)
	// A worker of this process tells when it lets the run go, so there is nothing to read yet.
	if working && untilRest {
		run.Status, delay = workflow.Running, c.config.Poll
	} else {
		run.Run, err = c.get(ctx, key)
	}
	for stopped := false; ; delay = min(2*delay, c.config.Poll) {
		answered := err != nil && !errors.Is(err, fault.StoreFailed)
		if err == nil {
			answered, err = check(&run)
		}
		if answered {
			return err
		}
		if stopped {
			return errors.Join(ErrShutdown, err)
		}
		select {
		case told := <-inbox:
			// An end is final. Other news may be older than what this call has read or done.
			if told.Ended {
				run, err = told, nil
				continue
			}
		case <-ctx.Done():
			return errors.Join(hosted.Interrupted(ctx, "waiting for", key), err)
		case <-c.scheduler.stopped:
			stopped = true
		case <-time.After(min(delay, c.config.Poll)):
		}
		if working {
			working, delay = false, 25*time.Millisecond
		}
		run.Run, err = c.get(ctx, key)
	}
}

// news is a run's record and, from the worker that finished it, its result, which spares parsing that.
type news struct {
	store.Run
	result value.Value
}

// waiters are the calls that wait for news of a run.
type waiters struct {
	mu    sync.Mutex
	byKey map[workflow.Key][]chan news
	// working holds the runs that a worker has taken, and of which nothing has been told since.
	working map[workflow.Key]struct{}
}

func (w *waiters) setWorking(key workflow.Key, working bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.working == nil {
		w.working = map[workflow.Key]struct{}{}
	}
	if working {
		w.working[key] = struct{}{}
	} else if _, untold := w.working[key]; untold {
		w.tellLocked(news{Run: store.Run{Key: key}}) // which makes them read
	}
}

func (w *waiters) add(key workflow.Key) (inbox chan news, working bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byKey == nil {
		w.byKey = map[workflow.Key][]chan news{}
	}
	inbox = make(chan news, 1)
	w.byKey[key] = append(w.byKey[key], inbox)
	_, working = w.working[key]
	return inbox, working
}

func (w *waiters) remove(key workflow.Key, inbox chan news) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byKey[key] = slices.DeleteFunc(w.byKey[key], func(other chan news) bool { return other == inbox }); len(w.byKey[key]) == 0 {
		delete(w.byKey, key)
	}
}

// tell replaces any news that has not been read.
func (w *waiters) tell(run news) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tellLocked(run)
}

func (w *waiters) tellLocked(run news) {
	delete(w.working, run.Key)
	for _, inbox := range w.byKey[run.Key] {
		select {
		case <-inbox:
		default:
		}
		inbox <- run
	}
}
