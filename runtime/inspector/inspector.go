// Package inspector shows an engine's runs in a browser.
//
// Its handler works under any path, uses no script and no outside asset, and opens no port.
// It knows no users: whoever reaches it sees every run's data, so mount it behind your own login.
package inspector

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/jarengen/jarengen/runtime/engine"
)

// Config says what a visitor may do. The zero value is read-only.
type Config struct {
	Retry  bool // make a failed run go on
	Cancel bool // end a run for good
	Send   bool // send a run any event
	// CrossOrigin refuses other sites' requests to do those. By default it trusts no other origin.
	CrossOrigin *http.CrossOriginProtection
}

// New returns a read-only inspector.
func New(e *engine.Engine) http.Handler { return Config{}.New(e) }

// New returns an inspector that allows what the config does.
func (c Config) New(e *engine.Engine) http.Handler {
	return cmp.Or(c.CrossOrigin, http.NewCrossOriginProtection()).Handler(&handler{engine: e, config: c})
}

// handler goes by the query alone, and each link is only a query. So it need not know
// where it is mounted, and no router or proxy cleans the slashes and dots out of an id.
type handler struct {
	engine *engine.Engine
	config Config
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if err := h.serve(w, r); err != nil {
		showError(w, err)
	}
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	switch {
	case r.Method == http.MethodPost:
		return h.act(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD, POST")
		return &refusal{http.StatusMethodNotAllowed, errors.New("the inspector takes GET and POST")}
	case query.Has("value"):
		return h.showValue(w, r)
	case query.Has("run"), query.Has("serial"):
		return h.showRun(w, r)
	case query.Get("find") != "":
		return h.find(w, r)
	}
	return h.showList(w, r)
}
