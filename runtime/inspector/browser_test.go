package inspector_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestABrowserFindsARunUnderAPrefixAndObjectsToNothing(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("it needs chromium on the PATH, and a few seconds")
	}
	r, review := newRig(t), fixture.NewReview(&fixture.Tasks{})
	r.serve(review)
	run, err := review.Start(r.ctx, r.engine, "essay", value.String(hostile))
	require.NoError(t, err)
	_, err = run.Settled(r.ctx)
	require.NoError(t, err)

	mux := http.NewServeMux()
	mux.Handle("/admin/runs/", http.StripPrefix("/admin/runs", operator.New(r.engine)))
	mux.HandleFunc("/", func(_ http.ResponseWriter, stray *http.Request) { t.Errorf("the browser asked for %s", stray.URL) })
	server := httptest.NewServer(mux)
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(r.ctx, 2*time.Minute)
	defer cancel()
	var log strings.Builder
	browser := exec.CommandContext(ctx, chromium, append(args, server.URL+"/admin/runs/?find=essay")...)
	browser.Stderr = &log
	dom, err := browser.Output()
	require.NoError(t, err, log.String())
	r.reads(page(dom), "essay · Run inspector", "essay waiting", quoted(hostile))
	assert.NotRegexp(t, `<script|<img`, string(dom))
	assert.NotContains(t, log.String(), ":CONSOLE", "a violation of the Content-Security-Policy is logged there")
}
