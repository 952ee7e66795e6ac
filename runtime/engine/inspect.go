package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Workflows returns the names of the registered workflows, sorted.
func (e *Engine) Workflows() []string {
	var names []string
	for _, program := range e.registry.All {
		names = append(names, program.Info().Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Inspection reads a run, as it was at one write, piece by piece. It does not need the run's revision.
type Inspection struct {
	workflow.Info
	Serial     int64  // a [Filter] whose After is one more begins with this run
	Registered bool   // this engine has its revision
	Label      string // of that revision, if so
	Writes     int64
	Received   int64 // events

	client client
	run    store.Run
}

// Inspect begins to read a run. Package inspector shows what it finds.
func (e *Engine) Inspect(ctx context.Context, key workflow.Key) (*Inspection, error) {
	c := e.client()
	run, err := c.get(ctx, key)
	if err != nil {
		return nil, err
	}
	i := &Inspection{Info: infoOf(&run), Serial: run.ID, Writes: run.Generation, Received: run.Received, client: c, run: run}
	if program := e.registry.Find(run.Workflow, run.Revision); program != nil {
		i.Registered, i.Label = true, program.Info().Label
	}
	return i, nil
}

// Data returns the run's state in the stored format. That of a state machine yields its task tokens.
func (i *Inspection) Data(ctx context.Context) (value.Value, error) {
	entries, err := i.client.entries(ctx, &i.run)
	if err != nil {
		return value.Value{}, err
	}
	return replay(&i.run, entries)
}

// Result returns the result, which is absent unless the run is done.
func (i *Inspection) Result() (value.Value, error) {
	if i.Status != workflow.Done {
		return value.Value{}, nil
	}
	return resultOf(&i.run)
}

func resultOf(run *store.Run) (value.Value, error) {
	result, err := value.Parse(run.Outcome)
	if err != nil {
		return result, corrupt(run, fmt.Errorf("its result: %w", err))
	}
	return result, nil
}

// History returns the entries of the writes from one to another, both included and counted from 1.
func (i *Inspection) History(ctx context.Context, from, to int64) ([]Entry, error) {
	var commits []store.Entry
	err := i.client.try(ctx, "reading", i.Key, func() (err error) {
		commits, err = i.client.store.History(ctx, i.run.ID, from, min(to, i.Writes))
		return err
	})
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, commit := range commits {
		if entries, err = decodeHistory(entries, commit); err != nil {
			return entries, corrupt(&i.run, fmt.Errorf("the history of generation %d: %w", commit.Generation, err))
		}
	}
	return entries, nil
}

// Events returns up to limit events, in order, after leaving out the first few.
func (i *Inspection) Events(ctx context.Context, skip int64, limit int) ([]Event, error) {
	var stored []store.Event
	err := i.client.try(ctx, "reading", i.Key, func() (err error) {
		stored, err = i.client.store.Events(ctx, i.run.ID, skip, limit)
		return err
	})
	if err != nil {
		return nil, err
	}
	events := make([]Event, len(stored))
	for n, event := range stored {
		events[n] = eventOf(event, i.Ended)
	}
	return events, nil
}
