package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/jarengen/jarengen/gen/scenario"
)

func testCommand(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print each scenario's outcomes as a line of JSON, and compare nothing")
	covering := flags.Bool("cover", false, "list the transitions that no scenario took")
	minimum := flags.Float64("min-cover", 0, "as -cover, and fail if a document has less than this `percent` of its transitions taken")
	return func(ctx context.Context, out streams, files []string) error {
		if len(files) == 0 {
			return usageError("no scenario file given")
		}
		if !(*minimum >= 0 && *minimum <= 100) {
			return usageError("-min-cover is a percentage, from 0 to 100")
		}
		if *covering = *covering || *minimum > 0; *covering && *asJSON {
			return usageError("-json prints no coverage")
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
		case *covering:
			return errors.Join(printDifferences(out.stdout, results), printCoverage(out.stdout, results, *minimum))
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

func printCoverage(out io.Writer, results []scenario.Result, minimum float64) error {
	reports, err := scenario.Coverage(results)
	for _, report := range reports {
		fmt.Fprintln(out, report)
		if report.Percent() < minimum {
			fmt.Fprintf(out, "FAIL %s: coverage is below %v%%\n", report.Document, minimum)
			err = errReported
		}
	}
	return err
}
