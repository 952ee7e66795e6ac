package player

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/stepper/simulate"
	"github.com/jarengen/jarengen/runtime/value"
)

// script is the scripted tasks of one scenario, and the transitions that it has taken.
type script struct {
	mu      sync.Mutex
	replies map[string]*simulate.Replies[value.Value] // by task name
	taken   map[stepper.Transition]bool
}

func newScript(tasks value.Value) *script {
	s := &script{replies: map[string]*simulate.Replies[value.Value]{}, taken: map[stepper.Transition]bool{}}
	for name, list := range tasks.Members() {
		s.replies[name] = &simulate.Replies[value.Value]{List: list.AppendChildren(nil)}
	}
	return s
}

func (s *script) took(transition stepper.Transition) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken[transition] = true
}

// transitions lists each as [state, field, index].
func (s *script) transitions() value.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return array(slices.Collect(maps.Keys(s.taken)), func(t stepper.Transition) value.Value {
		return value.Array(value.String(t.State), value.String(t.Field), value.Int(int64(t.Index)))
	})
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
	return logOf(ctx).call(ctx, task, given, func(_, message string) error { return errors.New(message) })
}

func logOf(ctx context.Context) *callLog { return ctx.Value(callLogKey{}).(*callLog) }

func (l *callLog) call(ctx context.Context, task string, given value.Value, throw func(name, message string) error) (value.Value, error) {
	reply := l.next(ctx, task, given)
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

func (l *callLog) next(ctx context.Context, task string, given value.Value) (reply value.Value) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.given[task] = append(l.given[task], given)
	if replies := l.replies[task]; replies != nil {
		reply, _ = replies.Next(ctx)
	}
	return reply
}
