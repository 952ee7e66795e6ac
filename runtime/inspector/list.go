package inspector

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const runsPerPage = 50

var statuses = []string{string(workflow.Running), string(workflow.Waiting), string(workflow.Failed), string(workflow.Done), string(workflow.Canceled)}

type listPage struct {
	Title, Find         string
	Workflows, Statuses []choice
	Runs                []listedRun
	Newest, Older       link
}

// choice is one value of a filter.
type choice struct {
	Name   string
	Link   link
	Chosen bool
}

type listedRun struct {
	workflow.Info
	Link link
}

func choices(others link, parameter, chosen string, names []string) []choice {
	all := []choice{{"all", others, chosen == ""}}
	for _, name := range names {
		all = append(all, choice{name, others.With(parameter, name), name == chosen})
	}
	return all
}

func (h *handler) showList(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	name, status := query.Get("workflow"), query.Get("status")
	if status != "" && !slices.Contains(statuses, status) {
		return badRequest("the status must be one of %v, not %q", statuses, status)
	}
	after, err := number(query, "after")
	if err != nil {
		return err
	}
	found, err := h.engine.List(r.Context(), engine.Filter{Workflow: name, Status: workflow.Status(status), After: after, Limit: runsPerPage})
	if err != nil {
		return err
	}
	page, err := h.listPage(r.Context(), name, status, found.Runs)
	if err != nil {
		return err
	}
	self := root.With("workflow", name).With("status", status)
	if after != 0 {
		page.Newest = self
	}
	if found.Next != 0 {
		page.Older = self.withNumber("after", found.Next)
	}
	render(w, http.StatusOK, "list", page)
	return nil
}

func (h *handler) listPage(ctx context.Context, name, status string, runs []workflow.Info) (listPage, error) {
	page, names := listPage{Title: "Runs"}, h.engine.Workflows()
	if name != "" {
		names = append(names, name)
	}
	for _, info := range runs {
		listed := listedRun{info, linkByKey(info.Key)}
		if hidesID(info.Key) {
			run, err := h.engine.Inspect(ctx, info.Key)
			if err != nil {
				return page, err
			}
			listed.Link = linkTo(run)
		}
		page.Runs, names = append(page.Runs, listed), append(names, info.Workflow)
	}
	page.Workflows = choices(root.With("status", status), "workflow", name, distinct(names))
	page.Statuses = choices(root.With("workflow", name), "status", status, statuses)
	return page, nil
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// find looks for an id in each workflow that is registered, or has unfinished runs.
func (h *handler) find(w http.ResponseWriter, r *http.Request) error {
	ctx, id, names := r.Context(), r.URL.Query().Get("find"), h.engine.Workflows()
	stranded, err := h.engine.Stranded(ctx)
	if err != nil {
		return err
	}
	for _, revision := range stranded {
		names = append(names, revision.Workflow)
	}
	var runs []workflow.Info
	for _, name := range distinct(names) {
		switch info, err := h.engine.Get(ctx, workflow.Key{Workflow: name, RunID: id}); {
		case err == nil:
			runs = append(runs, info)
		case !errors.Is(err, workflow.ErrUnknownRun):
			return err
		}
	}
	page, err := h.listPage(ctx, "", "", runs)
	switch {
	case err != nil:
		return err
	case len(runs) == 1:
		redirect(w, page.Runs[0].Link)
	default:
		page.Find = id
		render(w, http.StatusOK, "list", page)
	}
	return nil
}
