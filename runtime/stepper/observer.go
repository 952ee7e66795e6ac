package stepper

import (
	"context"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
)

// Observer hears what runs do. Its methods are called concurrently and must not block.
// A panic in one changes nothing.
type Observer interface {
	// Attempt is called before each try at a task. It returns the context that the task receives,
	// which must derive from ctx, and the function that is told of the outcome.
	Attempt(ctx context.Context, task graph.Task, attempt Attempt) (context.Context, func(error))
	// Notice tells of something that has happened, once it is stored.
	Notice(ctx context.Context, notice Notice)
}

// NoticeType is what a [Notice] tells of.
type NoticeType string

// The types of notice.
const (
	RunStarted   NoticeType = "started"
	RunEnded     NoticeType = "ended" // a run that has failed may be retried, and end again
	EventHandled NoticeType = "event"
	TimerFired   NoticeType = "timer"
	Committed    NoticeType = "commit"
)

// Notice is a step in a run's life. It holds no data of the run.
type Notice struct {
	Type NoticeType
	Origin
	State string
	// Outcome is the status of a run that has ended, or what became of an event: accepted, ignored or rejected.
	Outcome string
	// Duration is how late a timer fired, or how long a commit took.
	Duration time.Duration
}
