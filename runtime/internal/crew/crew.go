// Package crew runs jobs concurrently on as few goroutines as they need.
//
// A goroutine that ends a job takes the next itself. One that leaves jobs in the queue first summons
// one more goroutine, which does the same. So jobs that block all run at once, while quick ones
// are done before most goroutines would have started.
package crew

import (
	"context"
	"errors"
	"sync"

	"github.com/jarengen/jarengen/runtime/value"
)

// Work is what a crew does. All but Do run under the crew's lock and must not block.
type Work[Job any] interface {
	// Begin starts the first jobs.
	Begin()
	// Do performs a job. If it panics, that is the job's error.
	Do(job Job) (value.Value, error)
	// Settle takes a job's outcome, unless the crew has finished.
	Settle(job Job, result value.Value, err error)
	// Abort is called when the context ends before the crew has finished.
	Abort()
}

// Crew runs one [Work], once.
type Crew[Job any] struct {
	work     Work[Job]
	mu       sync.Mutex
	queue    []Job
	taken    int // how much of queue has been handed out
	summoned bool
	finished bool
	done     chan struct{} // nil until the caller waits
}

// Run returns when the work has called [Crew.Finish], even if jobs are still running.
func (c *Crew[Job]) Run(ctx context.Context, work Work[Job]) {
	c.work = work
	c.mu.Lock()
	work.Begin()
	// The caller can do a job itself only if nothing could make it want to return meanwhile.
	for ctx.Done() == nil && !c.finished && len(c.queue)-c.taken == 1 {
		c.doNext()
	}
	if c.finished {
		c.mu.Unlock()
		return
	}
	c.done = make(chan struct{})
	c.summon()
	c.mu.Unlock()

	if ctx.Done() != nil {
		select {
		case <-c.done:
			return
		case <-ctx.Done():
			c.Locked(work.Abort)
		}
	}
	<-c.done
}

// Alone reports, after [Crew.Run], that it started no goroutine, so that nothing still uses the crew.
func (c *Crew[Job]) Alone() bool { return c.done == nil }

// Locked calls f under the crew's lock, unless the crew has finished, and runs the jobs that f starts.
func (c *Crew[Job]) Locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.finished {
		f()
		c.summon()
	}
}

// Use lends the crew an empty buffer for its queue, until it finishes. The caller holds the lock.
func (c *Crew[Job]) Use(buffer []Job) { c.queue = buffer }

// Start queues a job. The caller holds the lock.
func (c *Crew[Job]) Start(job Job) {
	if len(c.queue) == cap(c.queue) && c.taken*2 >= len(c.queue) {
		c.queue, c.taken = c.queue[:copy(c.queue, c.queue[c.taken:])], 0
	}
	c.queue = append(c.queue, job)
}

// Recall empties the queue and returns the jobs that had not begun. The caller holds the lock.
func (c *Crew[Job]) Recall() []Job {
	jobs := c.queue[c.taken:]
	c.queue, c.taken = nil, 0
	return jobs
}

// Finish drops the queued jobs and lets [Crew.Run] return. The caller holds the lock.
func (c *Crew[Job]) Finish() {
	c.Recall()
	if !c.finished && c.done != nil {
		close(c.done)
	}
	c.finished = true
}

// Finished reports whether [Crew.Finish] was called. The caller holds the lock.
func (c *Crew[Job]) Finished() bool { return c.finished }

func (c *Crew[Job]) summon() {
	if !c.summoned && c.taken < len(c.queue) {
		c.summoned = true
		go c.join()
	}
}

func (c *Crew[Job]) join() {
	c.mu.Lock()
	c.summoned = false
	if c.taken < len(c.queue) {
		growStack(c.taken)
	}
	for c.taken < len(c.queue) {
		c.doNext()
	}
	c.mu.Unlock()
}

// growStack makes a new goroutine outgrow its first stack now. Deep inside a job,
// with every frame to adjust, that costs more than a quick job does.
//
//go:noinline
func growStack(i int) byte {
	var frame [2048]byte
	return frame[i%len(frame)]
}

// doNext lets go of the lock while the job runs.
func (c *Crew[Job]) doNext() {
	job := c.queue[c.taken]
	c.taken++
	c.summon()
	c.mu.Unlock()
	result, err := c.do(job)
	c.mu.Lock()
	if !c.finished {
		c.work.Settle(job, result, err)
	}
}

var errExited = errors.New("the goroutine exited")

func (c *Crew[Job]) do(job Job) (result value.Value, err error) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if cause := recover(); cause != nil {
			err = panicked(cause)
			return
		}
		// runtime.Goexit, as from a test's FailNow, cannot be stopped.
		c.Locked(func() { c.work.Settle(job, value.Value{}, errExited) })
	}()
	result, err = c.work.Do(job)
	returned = true
	return result, err
}
