//go:build unix

package crashtest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/internal/pgtest"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/postgres"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const (
	databaseVariable = "JARENGEN_TEST_WORKER" // it makes the test binary a worker on this database
	stallVariable    = "JARENGEN_TEST_STALL"  // it makes a worker hold its first checkpoint until SIGCONT
	lease            = 60 * time.Millisecond
)

func TestMain(m *testing.M) {
	if database := os.Getenv(databaseVariable); database != "" {
		log.Fatal(serve(database))
	}
	pgtest.Main(m)
}

// order asks a worker to start a run, at step 0, or to send it an event. It is safe to repeat.
type order struct {
	workflow.Key
	Kind, Step int
}

// place names a call of a task.
type place struct {
	Run, State string
	Visit      int64
	Node       string
}

// report is what a worker tells the test. The pipe keeps it when the worker dies.
type report struct {
	Type   reportType
	Order  order
	Place  place
	Detail string
}

type reportType int

const (
	ready        reportType = iota
	acknowledged            // an order
	refused                 // an order, because the store is down; the worker tries again
	called                  // a task; the detail is its idempotency key
	checkpointed            // the store has acknowledged a task's result
	stalled
	fenced
)

var reporting sync.Mutex

func tell(r report) {
	reporting.Lock()
	err := json.NewEncoder(os.Stdout).Encode(r)
	reporting.Unlock()
	if err != nil {
		log.Fatal(err)
	}
}

func openStore(database string) (_ store.Store, closeStore func() error, _ error) {
	if !strings.HasPrefix(database, "postgres:") {
		s, err := sqlite.Open(database)
		return s, s.Close, err
	}
	pool, err := pgxpool.New(context.Background(), database)
	if err != nil {
		return nil, nil, err
	}
	s, err := postgres.Open(context.Background(), pool)
	return s, func() error {
		s.Close()
		pool.Close()
		return nil
	}, err
}

// serve works until it is killed, or the test has gone.
func serve(database string) error {
	s, _, err := openStore(database)
	if err != nil {
		return err
	}
	config := engine.Config{Lease: lease, Logger: slog.New(slog.DiscardHandler)}
	e, err := config.New(&witness{Store: s, stall: os.Getenv(stallVariable) != ""}, bindAll(step)...)
	if err != nil {
		return err
	}
	tell(report{Type: ready})
	for orders := json.NewDecoder(os.Stdin); ; {
		var o order
		if err := orders.Decode(&o); err != nil {
			return err
		}
		go obey(e, o)
	}
}

func obey(e *engine.Engine, o order) {
	for {
		var err error
		if o.Step == 0 {
			err = e.Start(context.Background(), o.Key, value.String(o.RunID))
		} else {
			event := workflow.Event{Type: kinds[o.Kind].events[o.Step-1], Payload: value.Int(int64(o.Step))}
			err = e.Send(context.Background(), o.Key, workflow.Message{Event: event, ID: fmt.Sprint(o.Step)})
		}
		if err == nil {
			tell(report{Type: acknowledged, Order: o})
			return
		}
		if !errors.Is(err, fault.StoreFailed) {
			log.Fatalf("%+v: %v", o, err)
		}
		tell(report{Type: refused, Order: o})
		time.Sleep(50 * time.Millisecond)
	}
}

// step digests its input and its place, so that a run's result depends on all that it has done.
func step(ctx context.Context, input value.Value) (value.Value, error) {
	if err := ctx.Err(); err != nil {
		return input, err
	}
	call, _ := workflow.CallOf(ctx)
	at := place{call.RunID, call.State, call.Visit, call.Node}
	tell(report{Type: called, Place: at, Detail: workflow.IdempotencyKey(ctx)})
	time.Sleep(rand.N(3 * time.Millisecond))
	return value.String(fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, at, input)))), nil
}

// witness reports the checkpoints that its store acknowledges.
type witness struct {
	store.Store
	stall     bool
	stallOnce sync.Once
	names     sync.Map // of runs, by ID
}

func (w *witness) Create(ctx context.Context, run store.Run, first store.Entry) (store.Run, error) {
	run, err := w.Store.Create(ctx, run, first)
	w.names.Store(run.ID, run.RunID)
	return run, err
}

func (w *witness) Claim(ctx context.Context, claim store.Claim) ([]store.Run, error) {
	runs, err := w.Store.Claim(ctx, claim)
	for _, run := range runs {
		w.names.Store(run.ID, run.RunID)
	}
	return runs, err
}

func (w *witness) Commit(ctx context.Context, change store.Change) (int64, error) {
	var entries []engine.Entry
	for _, tuple := range value.MustParse(change.History).Items() {
		text := func(i int) string { s, _ := tuple.Index(i).Text(); return s }
		visit, _ := tuple.Index(3).Int()
		entries = append(entries, engine.Entry{Type: engine.EntryType(text(1)), State: text(2), Visit: visit, Node: text(4), Detail: text(6)})
	}
	name, _ := w.names.Load(change.Run)
	places := checkpoints(name.(string), entries)
	if w.stall && len(places) > 0 {
		w.stallOnce.Do(func() {
			continued := make(chan os.Signal, 1)
			signal.Notify(continued, syscall.SIGCONT)
			tell(report{Type: stalled})
			<-continued
			ctx = context.WithoutCancel(ctx) // the store must refuse it, whatever the engine has noticed
		})
	}
	received, err := w.Store.Commit(ctx, change)
	if errors.Is(err, store.ErrFenced) {
		tell(report{Type: fenced})
	} else if err == nil {
		for _, at := range places {
			tell(report{Type: checkpointed, Place: at})
		}
	}
	return received, err
}

func checkpoints(run string, entries []engine.Entry) []place {
	var places []place
	for _, entry := range entries {
		if entry.Type == engine.NodeSettled && entry.Detail == "ok" {
			places = append(places, place{run, entry.State, entry.Visit, entry.Node})
		}
	}
	return places
}
