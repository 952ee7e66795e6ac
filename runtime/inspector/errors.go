package inspector

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// refusal is an error that knows its HTTP status.
type refusal struct {
	status int
	error
}

func badRequest(format string, args ...any) error {
	return &refusal{http.StatusBadRequest, fmt.Errorf(format, args...)}
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	switch {
	case errors.Is(err, workflow.ErrUnknownRun):
		return http.StatusNotFound
	case errors.Is(err, fault.StoreFailed), errors.Is(err, fault.Canceled):
		return http.StatusServiceUnavailable
	case errors.Is(err, fault.BadRun):
		return http.StatusInternalServerError
	case errors.Is(err, workflow.ErrFinished), errors.Is(err, workflow.ErrLate),
		errors.Is(err, workflow.ErrUnknownRevision), errors.Is(err, fault.Conflict):
		return http.StatusConflict
	}
	return http.StatusBadRequest // the engine has refused a name or an event
}

type errorPage struct{ Title, Text string }

func showError(w http.ResponseWriter, err error) {
	status := statusOf(err)
	render(w, status, "error", errorPage{http.StatusText(status), brief(err.Error())})
}
