package main

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/jarengen/jarengen/gen"
)

func stubsCommand(flags *flag.FlagSet) action {
	effects := flags.String("effects", "", "the Go `type` that is to run the effects of the charts")
	resolve := targetFlags(flags)
	return func(ctx context.Context, out streams, operands []string) error {
		found, err := resolve(ctx, operands)
		if err != nil {
			return err
		}
		all := slices.Concat(found.runs...)
		if *effects == "" && !slices.ContainsFunc(all, func(d gen.Document) bool { return d.Tasks != "" }) {
			return usageError("no type is named to hold the methods: give -tasks for a workflow or DAG, or -effects for a chart")
		}
		source, diagnostics, err := gen.Stubs(ctx, *effects, all...)
		if err := out.report(diagnostics, err); err != nil {
			return err
		}
		if len(source) == 0 {
			fmt.Fprintln(out.stderr, "no method is missing")
		}
		_, err = out.stdout.Write(source)
		return err
	}
}
