package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jarengen/jarengen/gen"
)

func newFlagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("jarengen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// parseFlags returns the operands. Flags may stand before, between and after them.
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	var operands []string
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
		rest := flags.Args()
		if taken := len(args) - len(rest); len(rest) == 0 || taken > 0 && args[taken-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
}

const strictFlag = "strict"

const funcsUsage = "the Go `type` whose methods $call reaches"

// documentFlags declares the flags that say what to make of documents.
func documentFlags(flags *flag.FlagSet) *gen.Document {
	d := &gen.Document{Events: map[string]string{}}
	flags.StringVar(&d.Name, "name", "", "the `prefix` of the generated names (default: from the document's file name)")
	flags.StringVar(&d.Package, "package", "", "the output's package `name` (default: that of its folder, or $GOPACKAGE)")
	flags.StringVar(&d.Output, "o", "", "the output `file` (default: NAME.gen.go beside the document)")
	flags.StringVar(&d.ID, "id", "", "the `name` under which a workflow's runs are stored (default: the document's file name)")
	formatFlag(flags, d)
	flags.BoolVar(&d.Strict, strictFlag, false, "make warnings faults")
	flags.StringVar(&d.Context, "context", "", "the Go `type` of a chart's context")
	flags.StringVar(&d.Input, "input", "", "the Go `type` of a workflow's or DAG's input")
	flags.StringVar(&d.Tasks, "tasks", "", "the Go `type` whose methods are the tasks")
	flags.StringVar(&d.Funcs, "funcs", "", funcsUsage)
	flags.Func("event", "the Go type of an event's payload, as `NAME=TYPE`; repeatable", func(binding string) error {
		split := strings.LastIndexByte(binding, '=') // an event's name may have one too
		if split < 0 || split == len(binding)-1 {
			return errors.New("write it as NAME=TYPE")
		}
		name := binding[:split]
		if earlier, ok := d.Events[name]; ok {
			return fmt.Errorf("the event %q is already bound to %s", name, earlier)
		}
		d.Events[name] = binding[split+1:]
		return nil
	})
	statesLanguageFlags(flags, d)
	return d
}

func formatFlag(flags *flag.FlagSet, d *gen.Document) {
	flags.StringVar(&d.Format, "format", "", "the document's `format`: "+strings.Join(gen.Formats(), ", ")+" (default: detected)")
}

// listItem matches an item of a list with commas between, in which a backslash escapes.
var listItem, escape = regexp.MustCompile(`(\\.|[^,])+`), regexp.MustCompile(`\\([,\\])`)

func statesLanguageFlags(flags *flag.FlagSet, d *gen.Document) {
	d.Defines, d.Methods = map[string]string{}, map[string][]string{}
	flags.Func("asl", "the `edition` of the States Language: 2016 or current (default: current)", func(edition string) error {
		if d.ASL2016 = edition == "2016"; !d.ASL2016 && edition != "current" {
			return errors.New("the editions are 2016 and current")
		}
		return nil
	})
	flags.Func("define", "fill a state machine's ${NAME} placeholder, as `NAME=VALUE`; repeatable", func(definition string) error {
		name, text, ok := strings.Cut(definition, "=")
		if !ok || name == "" {
			return errors.New("write it as NAME=VALUE")
		}
		if earlier, ok := d.Defines[name]; ok {
			return fmt.Errorf("%s is already defined as %q", name, earlier)
		}
		d.Defines[name] = text
		return nil
	})
	flags.Func("literal", "keep a state machine's ${`NAME`} as text; repeatable", func(name string) error {
		d.Literals = append(d.Literals, name)
		return nil
	})
	flags.Func("task", "give Task states one Go method, as `METHOD=STATE,STATE`; repeatable", func(sharing string) error {
		method, list, _ := strings.Cut(sharing, "=")
		states := listItem.FindAllString(list, -1)
		if method == "" || len(states) == 0 {
			return errors.New("write it as METHOD=STATE,STATE")
		}
		for _, state := range states {
			d.Methods[method] = append(d.Methods[method], escape.ReplaceAllString(state, "$1"))
		}
		return nil
	})
}

// documents applies the flags to each path, for a command that runs in dir with $GOPACKAGE set to goPackage.
func documents(flags *gen.Document, paths []string, dir, goPackage string) ([]gen.Document, error) {
	if len(paths) == 0 {
		return nil, usageError("name a document")
	}
	if len(paths) > 1 && flags.Name+flags.Output+flags.ID != "" {
		return nil, usageError("-name, -o and -id are for one document, and there are several")
	}
	all := make([]gen.Document, len(paths))
	for i, path := range paths {
		d := *flags
		d.Path, d.Output = within(dir, path), within(dir, d.Output)
		// Another folder of package main would need a main function of its own.
		if goPackage != "main" || filepath.Dir(d.OutputPath()) == filepath.Clean(dir) {
			d.DefaultPackage = strings.TrimSuffix(goPackage, "_test")
		}
		all[i] = d
	}
	return all, nil
}

func within(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
