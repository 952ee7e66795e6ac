package inspector

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const eventsPerPage = 20

type runPage struct {
	*engine.Inspection
	Title, Find  string
	Self, Others link
	Failure      *excerpt
	Trouble      []string // why parts of the run cannot be shown

	Timeline paged[timelineEntry]
	Inbox    paged[event]
	Work     paged[work]
	Values   []excerpt

	CanRetry, CanCancel, CanSend bool
	SendTo                       link   // names the wait that the page shows, so that a stale page cannot answer a later one
	EventID                      string // makes the form safe to submit twice
}

// paged is part of a list, with links to its start and to the next part if there are such.
type paged[T any] struct {
	Items       []T
	First, Next link
}

type event struct {
	engine.Event
	Number          int64
	Content, Remark *excerpt
}

func (h *handler) showRun(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	run, err := h.open(ctx, query)
	if err != nil {
		return err
	}
	write, writeErr := number(query, "write")
	entry, entryErr := number(query, "entry")
	events, eventsErr := number(query, "events")
	branch, branchErr := number(query, "branch")
	if err := errors.Join(writeErr, entryErr, eventsErr, branchErr); err != nil {
		return err
	}
	page := &runPage{
		Inspection: run, Title: run.RunID, Self: linkTo(run), Others: root.With("workflow", run.Workflow),
		CanRetry:  h.config.Retry && !run.Ended && run.Status == workflow.Failed,
		CanCancel: h.config.Cancel && !run.Ended,
		CanSend:   h.config.Send && !run.Ended && run.Registered,
		EventID:   rand.Text(),
		SendTo:    linkTo(run).With("do", "send"),
	}
	if run.Err != nil {
		page.Failure = page.text(run.Err.Error(), "error")
	}
	// A run with a corrupt part is the very one that somebody needs to look at.
	for _, err := range []error{
		page.addTimeline(ctx, position{write, entry}), page.addEvents(ctx, events), page.addResult(), page.addData(ctx, branch),
	} {
		if err != nil {
			page.Trouble = append(page.Trouble, brief(err.Error()))
		}
	}
	render(w, http.StatusOK, "run", page)
	return nil
}

// addEvents adds events from the one with this number back, or from the last.
func (p *runPage) addEvents(ctx context.Context, newest int64) error {
	if newest != 0 {
		p.Inbox.First = p.Self
	}
	if newest = min(cmp.Or(newest, p.Received), p.Received); newest == 0 {
		return nil
	}
	skip := max(newest-eventsPerPage, 0)
	if skip > 0 {
		p.Inbox.Next = p.Self.withNumber("events", skip)
	}
	events, err := p.Events(ctx, skip, int(newest-skip))
	for i, e := range slices.Backward(events) {
		n := skip + int64(i) + 1
		name := strconv.FormatInt(n, 10)
		p.Inbox.Items = append(p.Inbox.Items, event{e, n, p.json("", e.Payload, "payload", name), p.text(e.Reason, "reason", name)})
	}
	return err
}

func (p *runPage) addResult() error {
	result, err := p.Result()
	p.Values = appendExcerpt(p.Values, p.json("Result", result, "result"))
	return err
}
