package player

import (
	"context"
	"errors"
	"sync"

	"github.com/jarengen/jarengen/runtime/value"
)

// script is the scripted tasks of one scenario.
type script struct {
	replies value.Value // lists by task name

	mu    sync.Mutex
	count map[string]int
}

// callLog is the calls of one step. It travels in the context, so that a task which
// starts after its run has failed is not taken for a call of the next step.
type callLog struct {
	*script
	given map[string][]value.Value
}

type callLogKey struct{}

// record adds to the outcome of run the calls that it made.
func (s *script) record(run func(context.Context) (value.Value, error)) value.Value {
	log := &callLog{s, map[string][]value.Value{}}
	result := outcome(run(context.WithValue(context.Background(), callLogKey{}, log)))
	s.mu.Lock()
	defer s.mu.Unlock()
	return result.With("calls", sortedObject(log.given, func(given []value.Value) value.Value { return value.Array(given...) }))
}

// Call is the body of every task's method: it gives the task's next reply.
func Call(ctx context.Context, task string, input, with value.Value) (value.Value, error) {
	given := value.Object(member("with", with.OrNull()), member("input", input.OrNull()))
	return logOf(ctx).call(task, given, func(_, message string) error { return errors.New(message) })
}

func logOf(ctx context.Context) *callLog { return ctx.Value(callLogKey{}).(*callLog) }

func (l *callLog) call(task string, given value.Value, throw func(name, message string) error) (value.Value, error) {
	reply := l.next(task, given)
	if thrown := reply.Member("throw"); thrown.Exists() {
		name, _ := thrown.Member("error").Text()
		message, _ := thrown.Member("message").Text()
		return value.Value{}, throw(name, message)
	}
	if result := reply.Member("return"); result.Exists() {
		return result, nil
	}
	return given, nil
}

func (l *callLog) next(task string, given value.Value) value.Value {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.given[task] = append(l.given[task], given)
	l.count[task]++
	replies := l.replies.Member(task)
	return replies.Index(min(l.count[task], replies.Len()) - 1)
}
