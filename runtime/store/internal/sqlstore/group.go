package sqlstore

import (
	"context"
	"errors"
	"slices"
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
	lanes    int

	closed  context.Context
	close   context.CancelFunc
	commits sync.WaitGroup

	mu       sync.Mutex
	queue    []*batch
	underWay []*batch
	spare    [][]Statement
}

// batch is the writes of one commit.
type batch struct {
	statements []Statement
	writes     int
	// Each write is a run's own. An owner makes one at a time, so two such batches never wait for each other's rows.
	apart bool
	done  chan struct{}
	err   error
}

// NewGroup returns a group that commits through together, which should fail rather than wait long for
// a lock. Each write of a commit that failed is repeated alone, on db, so that one does not fail another.
// With several lanes, the database works on one commit while another is sent or synced.
func NewGroup(db Database, lanes int, together func(context.Context, []Statement) error) *Group {
	g := &Group{Database: db, together: together, lanes: lanes}
	g.closed, g.close = context.WithCancel(context.Background())
	return g
}

// Write implements [Database].
func (g *Group) Write(ctx context.Context, statements []Statement) error {
	if err := ctx.Err(); err != nil || len(statements) == 0 {
		return err
	}
	switch err := g.share(ctx, statements); {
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
	g.mu.Lock()
	if g.closed.Err() != nil {
		g.mu.Unlock()
		return ErrClosed
	}
	own := g.join(statements)
	next := g.begin()
	g.mu.Unlock()

	// With nobody to share a commit, another goroutine would only add two wake-ups.
	if next == own && own.writes == 1 {
		next = g.commit(ctx, own)
	}
	if next != nil {
		go func() {
			for next != nil {
				next = g.commit(g.closed, next)
			}
		}()
	}
	select {
	case <-own.done:
		return own.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// join adds a write to the last batch of the queue, or to a new one.
func (g *Group) join(statements []Statement) *batch {
	if len(g.queue) == 0 || len(g.queue[len(g.queue)-1].statements) >= groupStatements {
		b := &batch{apart: true, done: make(chan struct{})}
		if last := len(g.spare) - 1; last >= 0 {
			b.statements, g.spare = g.spare[last], g.spare[:last]
		}
		g.queue = append(g.queue, b)
	}
	b := g.queue[len(g.queue)-1]
	b.statements, b.writes, b.apart = append(b.statements, statements...), b.writes+1, b.apart && statements[0].OneRun()
	return b
}

// begin returns the first batch of the queue if it may be committed now, which the caller must then do.
// Beside other commits it has to be as large as they are, or all would dwindle, and each has a fixed cost.
func (g *Group) begin() *batch {
	if len(g.queue) == 0 || len(g.underWay) == g.lanes {
		return nil
	}
	b := g.queue[0]
	for _, other := range g.underWay {
		if !b.apart || !other.apart || b.writes < other.writes && len(g.queue) == 1 {
			return nil
		}
	}
	g.queue, g.underWay = slices.Delete(g.queue, 0, 1), append(g.underWay, b)
	g.commits.Add(1)
	return b
}

// commit commits a batch that has begun, and begins the next, if there is one.
func (g *Group) commit(ctx context.Context, b *batch) (next *batch) {
	defer g.commits.Done()
	defer close(b.done)
	if b.err = g.closed.Err(); b.err == nil {
		ctx, cancel := context.WithTimeout(ctx, groupTimeout)
		stop := context.AfterFunc(g.closed, cancel)
		b.err = g.together(ctx, b.statements)
		stop()
		cancel()
	}
	clear(b.statements)

	g.mu.Lock()
	defer g.mu.Unlock()
	g.underWay = slices.DeleteFunc(g.underWay, func(other *batch) bool { return other == b })
	if len(g.spare) <= g.lanes {
		g.spare = append(g.spare, b.statements[:0])
	}
	return g.begin()
}

// Close returns when no commit is under way.
func (g *Group) Close() {
	g.mu.Lock()
	g.close()
	g.mu.Unlock()
	g.commits.Wait()
}
