package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/jarengen/jarengen/gen"
)

func checkCommand(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print each fault and warning as a line of JSON, for editors")
	resolve := targetFlags(flags)
	return func(ctx context.Context, out streams, operands []string) error {
		found, err := resolve(ctx, operands)
		var diagnostics []gen.Diagnostic
		for i := 0; i < len(found.runs) && err == nil; i++ {
			var more []gen.Diagnostic
			more, err = gen.Check(ctx, found.runs[i]...)
			diagnostics = append(diagnostics, more...)
		}
		if *asJSON {
			return out.reportJSON(diagnostics, err)
		}
		return out.report(diagnostics, err)
	}
}

// reportJSON is like report, but prints a line of JSON for each diagnostic, to standard output.
func (s streams) reportJSON(diagnostics []gen.Diagnostic, err error) error {
	type line struct {
		Path     string `json:"path"`
		Line     int    `json:"line,omitempty"`
		Column   int    `json:"column,omitempty"`
		Severity string `json:"severity"`
		Code     string `json:"code"`
		Cause    string `json:"cause,omitempty"`
		Pointer  string `json:"pointer"`
		Message  string `json:"message"`
	}
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	for _, d := range diagnostics {
		severity := "error"
		if d.Warning {
			severity = "warning"
		}
		if err := encoder.Encode(line{d.Path, d.Line, d.Column, severity, d.Code, d.Cause, d.Pointer, d.Message}); err != nil {
			return err
		}
	}
	return outcome(diagnostics, err)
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
