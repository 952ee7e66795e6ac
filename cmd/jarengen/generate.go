package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/jarengen/jarengen/gen"
)

func generateCommand(flags *flag.FlagSet) action {
	options := documentFlags(flags)
	return func(ctx context.Context, out streams, paths []string) error {
		if len(paths) > 0 && !strings.ContainsAny(paths[0], `./\`) && !isFile(paths[0]) {
			return usageError(fmt.Sprintf("%q is neither a command nor a document", paths[0]))
		}
		flagged := false
		flags.Visit(func(f *flag.Flag) { flagged = flagged || f.Name != strictFlag })
		all, err := namedDocuments(options, paths, flagged)
		if err != nil {
			return err
		}
		result, err := gen.Generate(ctx, all...)
		if err := out.report(result.Diagnostics, err); err != nil {
			return err
		}
		return writeFiles(result.Files)
	}
}

// report prints diagnostics. It returns err, or else errReported if any was a fault.
func (s streams) report(diagnostics []gen.Diagnostic, err error) error {
	for _, d := range diagnostics {
		fmt.Fprintln(s.stderr, d)
	}
	return outcome(diagnostics, err)
}

func outcome(diagnostics []gen.Diagnostic, err error) error {
	if err == nil && gen.Failed(diagnostics) {
		return errReported
	}
	return err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
