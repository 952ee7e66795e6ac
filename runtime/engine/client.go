package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/drive"
	"github.com/jarengen/jarengen/runtime/internal/hosted"
	"github.com/jarengen/jarengen/runtime/internal/storable"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// client makes an application's calls, on the engine's store or inside the application's transaction.
type client struct {
	*Engine
	store store.Store
	inTx  bool
}

func (e *Engine) client() client { return client{Engine: e, store: e.store} }

// In returns the engine as seen from inside a transaction of the application, as from postgres.Tx.
// What is started, sent or canceled there happens if and when the transaction commits.
func (e *Engine) In(tx store.Store) workflow.Host { return transaction{client{e, tx, true}} }

type transaction struct{ client client }

var errWaitInTx = errors.New("nothing can be awaited inside a transaction: commit it first")

func (t transaction) Start(ctx context.Context, key workflow.Key, input value.Value) error {
	return t.client.start(ctx, key, input)
}

func (t transaction) Send(ctx context.Context, key workflow.Key, message workflow.Message) error {
	if message.Confirm {
		return errWaitInTx
	}
	return t.client.send(ctx, key, message)
}

func (transaction) Wait(context.Context, workflow.Key) (value.Value, error) {
	return value.Value{}, errWaitInTx
}

func (transaction) Settled(context.Context, workflow.Key) (workflow.Info, error) {
	return workflow.Info{}, errWaitInTx
}

func (t transaction) Get(ctx context.Context, key workflow.Key) (workflow.Info, error) {
	return t.client.info(ctx, key)
}

func (t transaction) Cancel(ctx context.Context, key workflow.Key) error {
	return t.client.cancel(ctx, key)
}

// try makes a call of the store, and repeats one that fails. The repetition of a write reads
// what the first has done, so a commit whose answer was lost is not taken for a failure.
func (c client) try(ctx context.Context, doing string, key workflow.Key, call func() error) error {
	if err := storable.CheckKey(key); err != nil {
		return err
	}
	const attempts = 3
	for attempt := 1; ; attempt++ {
		err := call()
		switch {
		case err == nil:
			return nil
		case errors.Is(err, workflow.ErrUnknownRun):
			return fmt.Errorf("%s: %w", hosted.Name(key), err)
		case ctx.Err() != nil:
			return hosted.Interrupted(ctx, doing, key)
		case c.inTx || attempt == attempts || drive.Sleep(ctx, time.Duration(attempt)*20*time.Millisecond) != nil:
			return fault.Wrap(err, fault.StoreFailed, "", "%s %s failed", doing, hosted.Name(key))
		}
	}
}

func (c client) get(ctx context.Context, key workflow.Key) (run store.Run, err error) {
	err = c.try(ctx, "reading", key, func() error {
		run, err = c.store.Get(ctx, key)
		return err
	})
	return run, err
}

// changed tells this process of a write. Of one in a transaction the store tells, when that commits.
func (c client) changed(run *store.Run) {
	if !c.inTx {
		c.scheduler.notice(run.ID)
	}
}
