package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/jarengen/jarengen/gen"
)

func checkCommand(flags *flag.FlagSet) action {
	resolve := targetFlags(flags)
	return func(ctx context.Context, out streams, operands []string) error {
		found, err := resolve(ctx, operands)
		var diagnostics []gen.Diagnostic
		for i := 0; i < len(found.runs) && err == nil; i++ {
			var more []gen.Diagnostic
			more, err = gen.Check(ctx, found.runs[i]...)
			diagnostics = append(diagnostics, more...)
		}
		return out.report(diagnostics, err)
	}
}

func lowerCommand(flags *flag.FlagSet) action {
	funcs := flags.String("funcs", "", funcsUsage)
	return func(_ context.Context, out streams, paths []string) error {
		if len(paths) != 1 {
			return usageError("name one workflow document")
		}
		lowered, diagnostics := gen.Lower(gen.Document{Path: paths[0], Funcs: *funcs})
		_, err := out.stdout.Write(lowered)
		return out.report(diagnostics, err)
	}
}

func schemaCommand(*flag.FlagSet) action {
	return func(_ context.Context, out streams, formats []string) error {
		if len(formats) != 1 {
			return usageError("name one format: " + strings.Join(gen.Formats(), ", "))
		}
		schema, err := gen.Schema(formats[0])
		if err != nil {
			return usageError(err.Error())
		}
		_, err = out.stdout.Write(schema)
		return err
	}
}

func versionCommand(*flag.FlagSet) action {
	return func(_ context.Context, out streams, operands []string) error {
		if len(operands) > 0 {
			return usageError("version takes no arguments")
		}
		info, ok := debug.ReadBuildInfo()
		if !ok {
			info = &debug.BuildInfo{}
		}
		_, err := fmt.Fprintln(out.stdout, "jarengen", cmp.Or(info.Main.Version, "(devel)"), info.GoVersion)
		return err
	}
}
