// Deploy plays two releases of a program on one database. The first leaves a sign-up waiting.
// The second has a new revision of the workflow, and finishes that run on the old one.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/store"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "deploy")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	db, err := sqlite.Open(filepath.Join(dir, "runs.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	if err := firstRelease(ctx, db); err != nil {
		return err
	}
	return secondRelease(ctx, db)
}

func firstRelease(ctx context.Context, db store.Store) error {
	signup := NewSignupV1(Services{})
	eng, err := engine.New(db, signup)
	if err != nil {
		return err
	}
	_, err = signup.Start(ctx, eng, "early", Account{Email: "early@example.com"})
	return errors.Join(err, eng.Shutdown(ctx))
}

func secondRelease(ctx context.Context, db store.Store) (err error) {
	signup, previous := NewSignup(Services{}), NewSignupV1(Services{})
	eng, err := engine.New(db, signup, workflow.Previous(previous))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, eng.Shutdown(ctx)) }()

	if _, err := signup.Start(ctx, eng, "late", Account{Email: "late@example.com"}); err != nil {
		return err
	}
	for _, id := range []string{"early", "late"} {
		waiting, err := eng.List(ctx, engine.Filter{Revision: previous.Revision(), Status: workflow.Waiting})
		if err != nil {
			return err
		}
		fmt.Println("waiting on signup/1:", len(waiting.Runs))

		run := signup.Handle(eng, id) // a handle reaches a run of any revision
		if err := run.SendConfirm(ctx); err != nil {
			return err
		}
		greeting, err := run.Wait(ctx)
		if err != nil {
			return err
		}
		fmt.Println(greeting)
	}
	return nil
}
