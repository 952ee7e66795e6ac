package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/jarengen/jarengen/gen"
)

func verifyCommand(flags *flag.FlagSet) action {
	resolve := targetFlags(flags)
	return func(ctx context.Context, out streams, operands []string) error {
		found, err := resolve(ctx, operands)
		if err != nil {
			return err
		}
		failed := false
		// Each run is repeated by itself, to see what it sees under go generate.
		for _, run := range found.runs {
			result, err := gen.Generate(ctx, run...)
			if out.report(result.Diagnostics, err) != nil {
				failed = true
			}
			if err != nil {
				return err
			}
			for _, file := range result.Files {
				failed = !out.compare(file) || failed
			}
		}
		for _, path := range orphans(ctx, found) {
			fmt.Fprintf(out.stderr, "%s is orphaned: no //go:generate directive writes it; delete it\n", path)
			failed = true
		}
		if failed {
			return errReported
		}
		return nil
	}
}

// compare reports whether a file is up to date, and shows the difference if not.
func (s streams) compare(file gen.File) bool {
	data, err := os.ReadFile(file.Path)
	existing := strings.ReplaceAll(string(data), "\r\n", "\n") // as a checkout on Windows may have it
	switch name := filepath.ToSlash(file.Path); {
	case errors.Is(err, fs.ErrNotExist):
		fmt.Fprintf(s.stderr, "%s is missing; run go generate\n", file.Path)
	case err != nil:
		fmt.Fprintln(s.stderr, err)
	case existing != string(file.Content):
		fmt.Fprint(s.stdout, udiff.Unified("a/"+name, "b/"+name, existing, string(file.Content)))
		fmt.Fprintf(s.stderr, "%s is stale; run go generate\n", file.Path)
	default:
		return true
	}
	return false
}

// orphans returns the generated files that no directive of their module writes.
func orphans(ctx context.Context, found targets) []string {
	left := withoutOutputs(found.generated, found)
	for _, module := range found.modules {
		if len(left) == 0 {
			break
		}
		// A fault elsewhere in the module is not this run's business; what was found before it counts.
		elsewhere, _ := scanPackages(ctx, module, "./...")
		left = withoutOutputs(left, elsewhere)
	}
	return left
}

func withoutOutputs(paths []string, found targets) []string {
	written := map[string]bool{}
	for _, d := range slices.Concat(found.runs...) {
		written[relative(d.OutputPath())] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return written[path] })
}
