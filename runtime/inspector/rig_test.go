package inspector_test

import (
	"context"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/inspector"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

var operator = inspector.Config{Retry: true, Cancel: true, Send: true}

// rig is an engine on an SQLite file, and its inspector.
type rig struct {
	*testing.T
	ctx     context.Context
	store   store.Store
	engine  *engine.Engine
	handler http.Handler
}

func newRig(t *testing.T) *rig {
	file, err := sqlite.Open(filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, file.Close()) })
	return &rig{T: t, ctx: t.Context(), store: file}
}

func bubble(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) { test(newRig(t)) })
}

func (r *rig) serve(workflows ...workflow.Revision) {
	e, err := engine.Config{Logger: slog.New(slog.DiscardHandler)}.New(r.store, workflows...)
	require.NoError(r, err)
	r.Cleanup(func() { _ = e.Shutdown(r.ctx) }) // the context has ended, which cancels the tasks
	r.engine, r.handler = e, inspector.New(e)
}

// start returns the query of the run's page, once the run has gone as far as it can.
func (r *rig) start(name, id, input string) string {
	require.NoError(r, r.engine.Start(r.ctx, workflow.Key{Workflow: name, RunID: id}, value.MustParse(input)))
	synctest.Wait()
	return "?" + url.Values{"workflow": {name}, "run": {id}}.Encode()
}

func (r *rig) send(id, event, payload string) {
	message := workflow.Message{Event: workflow.Event{Type: event, Payload: value.MustParse(payload)}}
	require.NoError(r, r.engine.Send(r.ctx, workflow.Key{Workflow: "review", RunID: id}, message))
	synctest.Wait()
}

func (r *rig) request(method, query string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	query, _, _ = strings.Cut(query, "#")
	request := httptest.NewRequestWithContext(r.ctx, method, "/any/prefix"+query, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	r.handler.ServeHTTP(response, request)
	synctest.Wait()
	return response
}

// page is the body of a response.
type page string

func (r *rig) get(query string) page {
	r.Helper()
	response := r.request(http.MethodGet, query, nil)
	if response.Code == http.StatusSeeOther {
		return r.get(response.Header().Get("Location"))
	}
	require.Equal(r, http.StatusOK, response.Code, response.Body.String())
	return page(response.Body.String())
}

var (
	markup = regexp.MustCompile(`(?s)<style>.*</style>|<[^>]*>`)
	anchor = regexp.MustCompile(`(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`)
)

// text returns what a visitor reads, with single spaces.
func (p page) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(string(p), " "))), " ")
}

// links returns the targets of the links with this text, or of all links.
func (p page) links(text string) (targets []string) {
	for _, match := range anchor.FindAllStringSubmatch(string(p), -1) {
		if text == "" || html.UnescapeString(match[2]) == text {
			targets = append(targets, html.UnescapeString(match[1]))
		}
	}
	return targets
}

// leaf returns a page and those that follow it by the link with this text.
func (r *rig) leaf(query, next string) []page {
	pages := []page{r.get(query)}
	for links := pages[0].links(next); len(links) > 0; links = pages[len(pages)-1].links(next) {
		pages = append(pages, r.get(links[0]))
	}
	return pages
}

// crawl returns all that links lead to.
func (r *rig) crawl() string {
	var all strings.Builder
	seen := map[string]bool{}
	for pending := []string{"?"}; len(pending) > 0; pending = pending[1:] {
		if !seen[pending[0]] {
			p := r.get(pending[0])
			seen[pending[0]], pending = true, append(pending, p.links("")...)
			all.WriteString(string(p))
		}
	}
	return all.String()
}

func (r *rig) reads(p page, phrases ...string) {
	r.Helper()
	for _, phrase := range phrases {
		require.Contains(r, p.text(), phrase)
	}
}
