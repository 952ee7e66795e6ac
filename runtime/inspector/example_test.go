package inspector_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/inspector"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
)

func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "runs"))
	defer func() { _ = os.RemoveAll(dir) }()
	store := must(sqlite.Open(filepath.Join(dir, "runs.db")))
	defer func() { _ = store.Close() }()
	review := fixture.NewReview(&fixture.Tasks{})
	eng := must(engine.New(store, review))
	defer func() { _ = eng.Shutdown(ctx) }()
	must(review.Start(ctx, eng, "essay-7", value.String("text")))

	mux := http.NewServeMux()
	mux.Handle("/runs", inspector.New(eng))
	mux.Handle("/admin/runs", inspector.Config{Retry: true, Cancel: true, Send: true}.New(eng))

	for _, path := range []string{"/runs", "/admin/runs"} {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path+"?workflow=review&run=essay-7", nil))
		fmt.Println(path, response.Code, "can cancel:", strings.Contains(response.Body.String(), "Cancel the run"))
	}
	// Output:
	// /runs 200 can cancel: false
	// /admin/runs 200 can cancel: true
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
