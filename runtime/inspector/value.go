package inspector

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/value"
)

var errNoValue = &refusal{http.StatusNotFound, errors.New("the run has no such value, or has it no longer")}

// showValue answers with the whole of what a page has cut, as plain text.
func (h *handler) showValue(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	run, err := h.open(r.Context(), query)
	if err != nil {
		return err
	}
	text, err := valueAt(r.Context(), run, query["value"][0], query["value"][1:])
	switch {
	case err != nil:
		return err
	case text == "":
		return errNoValue
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, machine.HideTokens(text)) // it fails only when the visitor has left
	return nil
}

// valueAt returns "" if the run has nothing there.
func valueAt(ctx context.Context, run *engine.Inspection, part string, path []string) (string, error) {
	switch {
	case part == "state":
		state, err := run.Data(ctx)
		return whole(member(viewable(state), path...)), err
	case part == "result":
		result, err := run.Result()
		return whole(result), err
	case part == "error" && run.Err != nil:
		return run.Err.Error(), nil
	case part == "detail" && len(path) == 2:
		entries, err := run.History(ctx, ordinal(path[0]), ordinal(path[0]))
		if n := ordinal(path[1]); n > 0 && n <= int64(len(entries)) {
			return entries[n-1].Detail, err
		}
		return "", err
	case (part == "payload" || part == "reason") && len(path) == 1 && ordinal(path[0]) > 0:
		events, err := run.Events(ctx, ordinal(path[0])-1, 1)
		if len(events) == 0 {
			return "", err
		}
		if part == "reason" {
			return events[0].Reason, nil
		}
		return whole(events[0].Payload), nil
	}
	return "", nil
}

// ordinal returns 0 for a text that is no number.
func ordinal(text string) int64 {
	n, _ := strconv.ParseUint(text, 10, 62)
	return int64(n)
}

// whole indents a value, unless it is so deep that the margins would dwarf it.
func whole(v value.Value) string {
	if !v.Exists() {
		return ""
	}
	limit := int(8*v.Size()) + 4096
	if text := indent(nil, v, 0, limit); len(text) <= limit {
		return string(text)
	}
	return v.String()
}
