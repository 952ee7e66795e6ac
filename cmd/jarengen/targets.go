package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/directive"
)

// targets are the documents that verify and check work on.
type targets struct {
	runs      [][]gen.Document // those of each run of the generator
	generated []string         // the generated files in the packages, if packages were named
	modules   []string         // the folders of those packages' modules
}

// targetFlags declares the flags for documents that are named directly, and returns the function
// that resolves operands: documents, and package patterns whose directives name documents.
func targetFlags(flags *flag.FlagSet) func(context.Context, []string) (targets, error) {
	own := map[string]bool{strictFlag: true} // the flags that the command has already declared apply to packages too
	flags.VisitAll(func(f *flag.Flag) { own[f.Name] = true })
	options := documentFlags(flags)
	return func(ctx context.Context, operands []string) (found targets, err error) {
		var paths, patterns []string
		for _, operand := range operands {
			if isFile(operand) || slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(operand))) {
				paths = append(paths, operand)
			} else {
				patterns = append(patterns, operand)
			}
		}
		forDocuments := false
		flags.Visit(func(f *flag.Flag) { forDocuments = forDocuments || !own[f.Name] })
		if len(paths) == 0 && forDocuments {
			return found, usageError("flags are for documents; in packages each directive has its own")
		}
		if len(patterns) > 0 || len(paths) == 0 {
			found, err = scanPackages(ctx, ".", patterns...)
		}
		for _, run := range found.runs {
			for i := range run {
				run[i].Strict = run[i].Strict || options.Strict
			}
		}
		if err == nil && len(paths) > 0 {
			var named []gen.Document
			named, err = namedDocuments(options, paths, forDocuments)
			found.runs = append(found.runs, named)
		}
		return found, err
	}
}

// namedDocuments returns the documents of a command line. If it has no flags for them, each takes those of its
// directive: otherwise a check would skip the Go types, and generation would replace typed code with dynamic.
func namedDocuments(options *gen.Document, paths []string, flagged bool) ([]gen.Document, error) {
	named, err := documents(options, paths, ".", os.Getenv("GOPACKAGE"))
	if flagged {
		return named, err
	}
	for i, d := range named {
		named[i] = asDirected(d)
		named[i].Strict = named[i].Strict || d.Strict
	}
	return named, err
}

// asDirected returns a document as the directive beside it has it, if that writes the same file.
// Directives that cannot be read are left for a check of their package to report.
func asDirected(d gen.Document) gen.Document {
	folder, _ := directive.Scan(filepath.Dir(d.Path))
	for _, line := range folder.Directives {
		run, _ := directiveDocuments(line)
		for _, other := range run {
			if relative(other.Path) == relative(d.Path) && relative(other.OutputPath()) == relative(d.OutputPath()) {
				return other
			}
		}
	}
	return d
}

func scanPackages(ctx context.Context, dir string, patterns ...string) (targets, error) {
	var found targets
	packages, err := directive.List(ctx, dir, patterns...)
	if err != nil {
		return found, err
	}
	for _, pkg := range packages {
		folder, err := directive.Scan(relative(pkg.Dir))
		if err != nil {
			return found, err
		}
		found.generated = append(found.generated, folder.Generated...)
		if module := pkg.Module.Dir; module != "" && !slices.Contains(found.modules, module) {
			found.modules = append(found.modules, module)
		}
		for _, d := range folder.Directives {
			run, err := directiveDocuments(d)
			if err != nil {
				// Not wrapped: the mistake is the directive's, not that of this command line.
				return found, fmt.Errorf("%s:%d: %s", d.File, d.Line, err.Error())
			}
			found.runs = append(found.runs, run)
		}
	}
	return found, nil
}

// directiveDocuments returns the documents that a directive generates: none if it runs a subcommand.
func directiveDocuments(d directive.Directive) ([]gen.Document, error) {
	if cmd, _ := selectCommand(d.Args); cmd.name != "" {
		return nil, nil
	}
	flags := newFlagSet()
	options := documentFlags(flags)
	paths, err := parseFlags(flags, d.Args)
	if err != nil {
		return nil, err
	}
	return documents(options, paths, filepath.Dir(d.File), d.Package)
}

// relative returns a path from the working directory, which is how messages show it
// and what makes paths comparable.
func relative(path string) string {
	workDir, _ := os.Getwd()
	if short, err := filepath.Rel(workDir, within(workDir, path)); err == nil {
		return short
	}
	return path
}
