package inspector

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// link is a URL that consists of a query.
type link string

// With adds a parameter, unless its value is empty.
func (l link) With(name, text string) link {
	switch {
	case text == "":
		return l
	case l != root:
		l += "&"
	}
	return l + link(name+"="+url.QueryEscape(text))
}

func (l link) withNumber(name string, n int64) link { return l.With(name, strconv.FormatInt(n, 10)) }

const root link = "?"

// hidesID reports whether a run's id holds a task token, and so must not be in a link.
func hidesID(key workflow.Key) bool { return machine.HideTokens(key.RunID) != key.RunID }

func linkByKey(key workflow.Key) link {
	return root.With("workflow", key.Workflow).With("run", key.RunID)
}

func linkTo(run *engine.Inspection) link {
	if hidesID(run.Key) {
		return root.withNumber("serial", run.Serial)
	}
	return linkByKey(run.Key)
}

// open returns the run that the query of a [linkTo] names.
func (h *handler) open(ctx context.Context, query url.Values) (*engine.Inspection, error) {
	if !query.Has("serial") {
		return h.engine.Inspect(ctx, workflow.Key{Workflow: query.Get("workflow"), RunID: query.Get("run")})
	}
	serial, err := number(query, "serial")
	if err != nil {
		return nil, err
	}
	page, err := h.engine.List(ctx, engine.Filter{After: serial + 1, Limit: 1})
	if err != nil {
		return nil, err
	}
	for _, info := range page.Runs {
		if run, err := h.engine.Inspect(ctx, info.Key); err != nil || run.Serial == serial {
			return run, err
		}
	}
	return nil, workflow.ErrUnknownRun
}

// number returns a parameter that counts something, or 0 if there is none.
func number(query url.Values, name string) (int64, error) {
	if !query.Has(name) {
		return 0, nil
	}
	n, err := strconv.ParseUint(query.Get(name), 10, 62)
	if err != nil {
		return 0, badRequest("%s must be a whole number, not %q", name, query.Get(name))
	}
	return int64(n), nil
}

// redirect leaves the link for the browser to resolve, since the request's path may have been stripped.
func redirect(w http.ResponseWriter, to link) {
	w.Header().Set("Location", string(to))
	w.WriteHeader(http.StatusSeeOther)
}
