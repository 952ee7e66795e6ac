package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/jarengen/jarengen/gen/scenario"
)

func testCommand(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print each scenario's outcomes as a line of JSON, and compare nothing")
	return func(ctx context.Context, out streams, files []string) error {
		if len(files) == 0 {
			return usageError("no scenario file given")
		}
		scenarios, err := scenario.Read(files...)
		if err != nil {
			fmt.Fprintln(out.stderr, err)
			return errReported
		}
		results, err := scenario.Play(ctx, scenarios)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printOutcomes(out, results)
		default:
			return printDifferences(out.stdout, results)
		}
	}
}

func printOutcomes(out streams, results []scenario.Result) error {
	for _, result := range results {
		if result.Err != nil {
			fmt.Fprintf(out.stderr, "jarengen: %s: %v\n", result.Scenario.Name, result.Err)
		}
		if _, err := fmt.Fprintln(out.stdout, result.JSON()); err != nil {
			return err
		}
	}
	return nil
}

func printDifferences(out io.Writer, results []scenario.Result) error {
	failed := 0
	for _, result := range results {
		if differences := result.Differences(); len(differences) > 0 {
			failed++
			details := strings.ReplaceAll(strings.Join(differences, "\n"), "\n", "\n    ")
			fmt.Fprintf(out, "FAIL %s\n    %s\n", result.Scenario.Name, details)
		}
	}
	fmt.Fprintf(out, "%d passed, %d failed\n", len(results)-failed, failed)
	if failed > 0 {
		return errReported
	}
	return nil
}
