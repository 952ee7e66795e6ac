// Package engine keeps workflows running inside the application, on a real clock, and carries on
// with them after a crash. It needs a store, such as an SQLite file, and no server.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// ErrShutdown ends a wait for a run on an engine that has been shut down. The run itself is safe.
var ErrShutdown = errors.New("the engine has been shut down")

// Config sets up an engine. The zero value gives the defaults.
type Config struct {
	// Concurrency is the most runs that work at once; 256 by default. Runs that wait do not count.
	Concurrency int
	// Lease is how long the runs of a process that has died stay untouched; 10 s by default.
	Lease time.Duration
	// Poll is how often an idle engine looks for what other processes have left it; 1 s by default.
	Poll time.Duration
	// MaxPayload is the most bytes of JSON in an input, an event or a task's result; 4 MiB by default.
	MaxPayload int
	// Passive makes an engine start, signal and read runs, and leave their work to other processes.
	Passive bool
	// Logger hears of failures, and at Debug of each run's life, but never of a run's data; [slog.Default] by default.
	Logger *slog.Logger
}

// Engine runs workflows. It is a [workflow.Host], and is safe for concurrent use.
type Engine struct {
	config    Config
	store     store.Store
	registry  *workflow.Registry
	scheduler *scheduler
	waiters   waiters
	shelf     shelf
}

var _ workflow.Host = (*Engine)(nil)

// New starts an engine with the default [Config].
func New(s store.Store, workflows ...workflow.Revision) (*Engine, error) {
	return Config{}.New(s, workflows...)
}

// New starts an engine for these workflows. It goes on with their stored runs at once,
// and logs a warning for each revision that has runs and is not among them.
func (c Config) New(s store.Store, workflows ...workflow.Revision) (*Engine, error) {
	if c.Concurrency < 0 || c.Lease < 0 || c.Poll < 0 || c.MaxPayload < 0 {
		return nil, fmt.Errorf("the engine's settings must not be negative: %+v", c)
	}
	c.Concurrency, c.MaxPayload = cmp.Or(c.Concurrency, 256), cmp.Or(c.MaxPayload, 4<<20)
	c.Lease, c.Poll = cmp.Or(c.Lease, 10*time.Second), cmp.Or(c.Poll, time.Second)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Lease < 10*time.Millisecond || c.Poll < time.Millisecond {
		return nil, fmt.Errorf("the engine needs a Lease from 10ms and a Poll from 1ms, not %v and %v", c.Lease, c.Poll)
	}

	e := &Engine{config: c, store: s}
	var err error
	if e.registry, err = workflow.NewRegistry(workflows); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := e.register(ctx); err != nil {
		return nil, err
	}
	e.scheduler = newScheduler(e)
	e.scheduler.start()
	return e, nil
}

func now() int64 { return time.Now().UnixMilli() }

func clock() float64 { return float64(now()) }
