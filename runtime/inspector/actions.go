package inspector

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// act does what a form on a run's page asks for, and leads back there.
func (h *handler) act(w http.ResponseWriter, r *http.Request) error {
	var do func(context.Context, workflow.Key) error
	switch action := r.URL.Query().Get("do"); {
	case action == "retry" && h.config.Retry:
		do = h.engine.Retry
	case action == "cancel" && h.config.Cancel:
		do = h.engine.Cancel
	case action == "send" && h.config.Send:
		if err := r.ParseForm(); err != nil {
			return badRequest("the form cannot be read: %w", err)
		}
		do = func(ctx context.Context, key workflow.Key) error { return h.send(ctx, key, r.Form) }
	default:
		return &refusal{http.StatusForbidden, fmt.Errorf("this inspector does not allow %q", action)}
	}
	run, err := h.open(r.Context(), r.URL.Query())
	if err != nil {
		return err
	}
	if err := do(r.Context(), run.Key); err != nil {
		return err
	}
	redirect(w, linkTo(run))
	return nil
}

func (h *handler) send(ctx context.Context, key workflow.Key, form url.Values) (err error) {
	message := workflow.Message{ID: form.Get("id"), Event: workflow.Event{Type: form.Get("type")}, Wait: form.Get("wait")}
	if message.Visit, err = number(form, "visit"); err != nil {
		return err
	}
	if payload := form.Get("payload"); strings.TrimSpace(payload) != "" {
		if message.Payload, err = value.Parse(payload); err != nil {
			return badRequest("the payload is not JSON: %w", err)
		}
	}
	return h.engine.Send(ctx, key, message)
}
