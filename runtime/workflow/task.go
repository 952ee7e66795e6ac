package workflow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
)

// IdempotencyKey returns, inside a task, 32 characters that name this call: the same after a crash
// or a retry, and different for any other workflow, run, state, visit or node. Elsewhere it is empty.
func IdempotencyKey(ctx context.Context) string {
	if attempt := stepper.AttemptOf(ctx); attempt != nil {
		return attempt.IdempotencyKey()
	}
	return ""
}

// Call tells a task who calls it.
type Call struct {
	Key
	stepper.Place
	Attempt int // under the retry policy, from 1
}

// CallOf returns the call that a task's context belongs to, and false for any other context.
func CallOf(ctx context.Context) (Call, bool) {
	attempt := stepper.AttemptOf(ctx)
	if attempt == nil {
		return Call{}, false
	}
	return Call{Key{attempt.Workflow, attempt.RunID}, attempt.Place, attempt.Number}, true
}

// Retry says how a task is called again after it has failed.
type Retry = stepper.Retry

// Permanent marks a task's error as one that [WithRetry] does not retry. A catch still takes it.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return &stepper.PermanentError{Err: err}
}

// WithRetry retries the tasks with these names, or all tasks, before a catch sees their failure.
// A later option overrides an earlier one.
func WithRetry(retry Retry, tasks ...string) Option {
	return withRule(tasks, func(info *stepper.Info, policy *stepper.Policy) error {
		switch {
		case info.OwnRetries:
			return errors.New("it takes no retry policy; use Retry in the document")
		case retry.Attempts < 1, retry.Delay < 0, retry.MaxDelay < 0, !(retry.Factor == 0 || retry.Factor >= 1), !(retry.Jitter >= 0 && retry.Jitter <= 1):
			return fmt.Errorf("the retry policy %+v needs Attempts and Factor from 1, no negative delay, and Jitter from 0 to 1", retry)
		}
		policy.Retry = retry
		return nil
	})
}

// WithTimeout fails each attempt at the tasks with these names, or at all tasks, that takes longer
// than timeout. The error matches [context.DeadlineExceeded]. A later option overrides an earlier one.
func WithTimeout(timeout time.Duration, tasks ...string) Option {
	return withRule(tasks, func(_ *stepper.Info, policy *stepper.Policy) error {
		if timeout < 0 {
			return fmt.Errorf("the timeout %v is negative", timeout)
		}
		policy.Timeout = timeout
		return nil
	})
}

// rule sets part of the policy of some tasks.
type rule struct {
	tasks []string
	set   func(*stepper.Info, *stepper.Policy) error
}

func withRule(tasks []string, set func(*stepper.Info, *stepper.Policy) error) Option {
	return func(r *runner) { r.rules = append(r.rules, rule{tasks, set}) }
}

func (r *runner) applyRules() error {
	if len(r.rules) == 0 {
		return nil
	}
	info := r.program.Info()
	r.program.Policies = make([]stepper.Policy, len(info.Tasks))
	for _, rule := range r.rules {
		for _, name := range rule.tasks {
			if !slices.ContainsFunc(info.Tasks, func(task graph.Task) bool { return task.Name == name }) {
				return fmt.Errorf("workflow %q has no task %q", info.Name, name)
			}
		}
		for _, task := range info.Tasks {
			if len(rule.tasks) > 0 && !slices.Contains(rule.tasks, task.Name) {
				continue
			}
			if err := rule.set(info, &r.program.Policies[task.Index]); err != nil {
				return fmt.Errorf("workflow %q: %w", info.Name, err)
			}
		}
	}
	return nil
}
