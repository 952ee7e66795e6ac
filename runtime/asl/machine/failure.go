package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/graph"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	anyError         = "States.ALL"
	runtimeError     = "States.Runtime"
	queryError       = "States.QueryEvaluationError"
	timeoutError     = "States.Timeout"
	heartbeatTimeout = "States.HeartbeatTimeout"
	taskFailed       = "States.TaskFailed"
	noChoiceMatched  = "States.NoChoiceMatched"
	tooManyFailures  = "States.ExceedToleratedFailureThreshold"
	readerFailed     = "States.ItemReaderFailed"
	writerFailed     = "States.ResultWriterFailed"
)

// failure is a States error.
type failure struct {
	name, cause value.Value // each a string or absent
	state       string      // where it arose
	silent      bool        // it is the timeout of a heartbeat
	err         error       // a task's own
}

func named(name, format string, args ...any) *failure {
	return &failure{name: value.String(name), cause: value.String(fmt.Sprintf(format, args...))}
}

func timeout(silent bool) *failure {
	return &failure{name: value.String(timeoutError), cause: value.String(""), silent: silent}
}

func taskFailure(err error) *failure {
	if err == stepper.ErrTimeout || err == stepper.ErrSilent { //nolint:errorlint // the driver's own, not a task's
		return timeout(err == stepper.ErrSilent) //nolint:errorlint // as above
	}
	name, cause := taskFailed, err.Error()
	if own, ok := errors.AsType[*fault.Named](err); ok && own != nil && own.Name != "" {
		if name, cause = own.Name, own.Cause; cause == "" && own.Err != nil {
			cause = own.Err.Error()
		}
	}
	// As it will read once it has been stored.
	valid := func(text string) value.Value { return value.String(strings.ToValidUTF8(text, "\uFFFD")) }
	return &failure{name: valid(name), cause: valid(cause), err: err}
}

// queryFailure halts the run if the query was only interrupted.
func (r *run) queryFailure(ctx context.Context, t *thread, err error) *failure {
	if ctx.Err() != nil {
		r.halt = graph.Canceled(ctx)
	}
	if coded, ok := errors.AsType[*fault.Error](err); ok && strings.HasPrefix(string(coded.Code), "States.") {
		name := string(coded.Code)
		if r.States[t.state].JSONata { // also where a function is shared with JSONPath
			name = queryError
		}
		return named(name, "%s", strings.TrimPrefix(coded.Error(), string(coded.Code)+": "))
	}
	return r.badData(t, "%v", err)
}

// badData is the error that the state's query language has for it.
func (r *run) badData(t *thread, format string, args ...any) *failure {
	if r.States[t.state].JSONata {
		return named(queryError, format, args...)
	}
	return named(runtimeError, format, args...)
}

func (f *failure) matches(errorEquals []string) bool {
	name, hasName := f.name.Text()
	return name != runtimeError && slices.ContainsFunc(errorEquals, func(listed string) bool {
		return listed == anyError || hasName && listed == name ||
			listed == taskFailed && name != timeoutError || listed == heartbeatTimeout && f.silent
	})
}

var errorOutput = value.NewShape("Error", "Cause")

func (f *failure) output() value.Value { return errorOutput.Of(f.name.OrNull(), f.cause.OrNull()) }

func (f *failure) named() *fault.Named {
	name, _ := f.name.Text()
	cause, _ := f.cause.Text()
	return &fault.Named{Name: name, Cause: cause, Err: f.err}
}

// raise gives the error of a Fail state.
func (r *run) raise(ctx context.Context, t *thread, state *State) *failure {
	var (
		raised  failure
		trouble *failure
	)
	if raised.name, trouble = r.text(ctx, t, "Error", state.Error); trouble == nil {
		raised.cause, trouble = r.text(ctx, t, "Cause", state.Cause)
	}
	if trouble != nil {
		return trouble
	}
	return &raised
}
