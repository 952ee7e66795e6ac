package sqlstore

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrClosed is the error of a store that has been closed.
var ErrClosed = errors.New("the store is closed")

const (
	groupStatements = 1024 // a commit takes no more writes once it has this many statements
	groupTimeout    = 10 * time.Second
)

// Group is a [Database] whose concurrent writes share a commit.
type Group struct {
	Database
	together func(context.Context, []Statement) error

	requests chan request
	turn     sync.Mutex // held during a commit
	closed   context.Context
	close    context.CancelFunc
	writer   sync.WaitGroup
}

type request struct {
	statements []Statement
	done       chan error
}

// NewGroup returns a group that commits through together, which should fail rather than wait long for
// a lock. Each write of a commit that failed is repeated alone, on db, so that one does not fail another.
func NewGroup(db Database, together func(context.Context, []Statement) error) *Group {
	g := &Group{Database: db, together: together, requests: make(chan request, groupStatements)}
	g.closed, g.close = context.WithCancel(context.Background())
	g.writer.Go(g.serve)
	return g
}

// Write implements [Database].
func (g *Group) Write(ctx context.Context, statements []Statement) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// With nobody to share a commit, handing it to the writer and back would only add two wake-ups.
	var err error
	if len(g.requests) == 0 && g.turn.TryLock() {
		err = g.commit(ctx, statements)
	} else {
		err = g.share(ctx, statements)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case g.closed.Err() != nil:
		return ErrClosed
	default:
		return g.Database.Write(ctx, statements)
	}
}

func (g *Group) share(ctx context.Context, statements []Statement) error {
	done := make(chan error, 1)
	for requests := g.requests; ; requests = nil {
		select {
		case requests <- request{statements, done}:
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-g.closed.Done():
			return ErrClosed
		}
	}
}

// commit ends the turn that its caller has taken.
func (g *Group) commit(ctx context.Context, statements []Statement) error {
	defer g.turn.Unlock()
	if g.closed.Err() != nil {
		return ErrClosed
	}
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	defer context.AfterFunc(g.closed, cancel)()
	return g.together(ctx, statements)
}

// Close returns when no commit is under way.
func (g *Group) Close() {
	g.close()
	g.writer.Wait()
	g.turn.Lock()
	defer g.turn.Unlock()
}

func (g *Group) serve() {
	var (
		statements []Statement
		waiters    []chan error
	)
	for {
		select {
		case <-g.closed.Done():
			return
		case r := <-g.requests:
			statements, waiters = append(statements, r.statements...), append(waiters, r.done)
		}
		g.turn.Lock()
		for len(g.requests) > 0 && len(statements) < groupStatements {
			r := <-g.requests
			statements, waiters = append(statements, r.statements...), append(waiters, r.done)
		}
		err := g.commit(g.closed, statements)
		for _, done := range waiters {
			done <- err
		}
		clear(statements)
		statements, waiters = statements[:0], waiters[:0]
	}
}
