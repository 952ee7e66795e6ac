package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jarengen/jarengen/gen"
)

func initCommand(flags *flag.FlagSet) action {
	format := flags.String("format", "workflow", "the document's `format`: workflow, statechart or asl")
	return func(_ context.Context, out streams, operands []string) error {
		if len(operands) > 1 {
			return usageError("give one name")
		}
		files, err := gen.Starter(append(operands, "order")[0], *format)
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := create(file); err != nil {
				return err
			}
			fmt.Fprintln(out.stdout, "wrote", file.Path)
		}
		fmt.Fprintln(out.stdout, "Next: go generate ./... && go test ./...")
		return nil
	}
}

// create writes a file that must not exist.
func create(file gen.File) error {
	if err := os.MkdirAll(filepath.Dir(file.Path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(file.Content)
	return errors.Join(err, f.Close())
}
