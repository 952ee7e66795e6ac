package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/jarengen/jarengen/gen"
)

func graphCommand(flags *flag.FlagSet) action {
	dot := flags.Bool("dot", false, "print DOT, for Graphviz (default: Mermaid)")
	at := readingFlags(flags)
	return func(_ context.Context, out streams, paths []string) error {
		if len(paths) != 1 {
			return usageError("name one document")
		}
		notation := gen.Mermaid
		if *dot {
			notation = gen.DOT
		}
		diagram, diagnostics := gen.Graph(at(paths[0]), notation)
		_, err := out.stdout.Write(diagram)
		return out.report(diagnostics, err)
	}
}

// The outcomes of diff, besides 0 for no change.
const (
	errChanged statusError = 3
	errUnsafe  statusError = 4
)

func diffCommand(flags *flag.FlagSet) action {
	at := readingFlags(flags)
	return func(_ context.Context, out streams, paths []string) error {
		if len(paths) != 2 {
			return usageError("name the old document and the new one")
		}
		difference, diagnostics := gen.Diff(at(paths[0]), at(paths[1]))
		if err := out.report(diagnostics, nil); err != nil {
			return err
		}
		switch _, err := fmt.Fprint(out.stdout, difference); {
		case err != nil:
			return err
		case len(difference.Breaks) > 0:
			return errUnsafe
		case len(difference.Changes) > 0:
			return errChanged
		}
		return nil
	}
}

// readingFlags declares the flags that say how to read a document, and returns what applies them to a path.
func readingFlags(flags *flag.FlagSet) func(path string) gen.Document {
	options := &gen.Document{}
	formatFlag(flags, options)
	statesLanguageFlags(flags, options)
	return func(path string) gen.Document {
		document := *options
		document.Path = path
		return document
	}
}
