package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/internal/fixture"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
)

// A run that one engine began is finished by the next, as after a restart.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "runs")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	store, err := sqlite.Open(filepath.Join(dir, "runs.db"))
	check(err)
	defer func() { check(store.Close()) }()
	review := fixture.NewReview(&fixture.Tasks{})

	first, err := engine.New(store, review)
	check(err)
	_, err = review.Start(ctx, first, "essay-7", value.String("Dear all"))
	check(err)
	check(first.Shutdown(ctx))

	second, err := engine.New(store, review)
	check(err)
	defer func() { check(second.Shutdown(ctx)) }()
	run := review.Handle(second, "essay-7")
	check(run.SendApprove(ctx, value.MustParse(`{"accept": true}`)))
	result, err := run.Wait(ctx)
	check(err)
	fmt.Println(result.Member("text"))
	// Output: "Dear all"
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
