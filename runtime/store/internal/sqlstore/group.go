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
	done := make(chan error, 1)
	for requests := g.requests; ; requests = nil {
		select {
		case requests <- request{statements, done}:
		case err := <-done:
			if err != nil {
				return g.Database.Write(ctx, statements)
			}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-g.closed.Done():
			return ErrClosed
		}
	}
}

// Close returns when no commit is under way.
func (g *Group) Close() {
	g.close()
	g.writer.Wait()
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
		if len(g.requests) > 0 && len(statements) < groupStatements {
			continue
		}
		ctx, cancel := context.WithTimeout(g.closed, groupTimeout)
		err := g.together(ctx, statements)
		cancel()
		for _, done := range waiters {
			done <- err
		}
		clear(statements)
		statements, waiters = statements[:0], waiters[:0]
	}
}
