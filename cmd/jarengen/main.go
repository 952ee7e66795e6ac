// Jarengen turns statechart, DAG and workflow documents into Go.
//
//	//go:generate go tool jarengen order.json
//
// Run "jarengen -h" for its commands and flags.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"text/tabwriter"
)

// command is one thing that jarengen does.
type command struct {
	name     string
	operands string
	summary  string
	// setup declares the command's flags, and returns what runs once they are parsed.
	setup func(flags *flag.FlagSet) action
}

type action func(ctx context.Context, out streams, operands []string) error

type streams struct{ stdout, stderr io.Writer }

// commands returns the subcommands, in the order that the help lists them.
func commands() []command {
	return []command{
		{"init", "[[FOLDER/]NAME]", "start a document, its Go types and a test", initCommand},
		{"verify", "[PACKAGE...|DOC...]", "show a diff and fail when generated files are stale, missing or orphaned", verifyCommand},
		{"check", "[PACKAGE...|DOC...]", "report the faults and likely mistakes of documents, and write nothing", checkCommand},
		{"test", "FILE...", "play scenarios on the Go generated for their documents", testCommand},
		{"stubs", "[PACKAGE...|DOC...]", "print the task and effect methods that a type still lacks", stubsCommand},
		{"graph", "DOC", "print a diagram, in Mermaid or DOT", graphCommand},
		{"diff", "OLD NEW", "show what changed, and whether stored runs and snapshots still resume", diffCommand},
		{"lower", "DOC", "print the statechart and DAGs that a workflow stands for", lowerCommand},
		{"schema", "FORMAT", "print a format's JSON Schema, for editors", schemaCommand},
		{"version", "", "print the version", versionCommand},
	}
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError is a command line that makes no sense.
type usageError string

func (e usageError) Error() string { return string(e) }

// statusError ends a command whose exit status is a part of its answer.
type statusError int

func (e statusError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	os.Exit(run(ctx, os.Args[1:], streams{os.Stdout, os.Stderr}))
}

// run returns the exit status: 1 for a failure, 2 for a bad command line.
func run(ctx context.Context, args []string, out streams) int {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "-h")
	}
	cmd, args := selectCommand(args)
	flags := newFlagSet()
	act := cmd.setup(flags)
	operands, err := parseFlags(flags, args)
	if err == nil {
		err = act(ctx, out, operands)
	}
	if status, ok := errors.AsType[statusError](err); ok {
		return int(status)
	}
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(out.stdout, help(cmd, flags))
		return 0
	case errors.Is(err, errReported):
		return 1
	case misused:
		fmt.Fprintf(out.stderr, "jarengen: %v\nusage: %s\nRun \"%s -h\" for help.\n", err, cmd.usage(), cmd.invocation())
		return 2
	default:
		fmt.Fprintf(out.stderr, "jarengen: %v\n", err)
		return 1
	}
}

// selectCommand returns the command that args begin with, or else generation, and its arguments.
func selectCommand(args []string) (command, []string) {
	for _, cmd := range commands() {
		if len(args) > 0 && args[0] == cmd.name {
			return cmd, args[1:]
		}
	}
	return command{"", "DOC...", "write the Go file of each document: order.json gives order.gen.go", generateCommand}, args
}

func (c command) invocation() string { return strings.TrimSpace("jarengen " + c.name) }

func (c command) usage() string { return strings.TrimSpace(c.invocation() + " [flags] " + c.operands) }

const introduction = `Jarengen turns statechart, DAG and workflow documents into Go. In a Go file, write

  //go:generate go tool jarengen order.json

and run "go generate ./...".

`

func help(cmd command, flags *flag.FlagSet) string {
	var text, defaults strings.Builder
	listed := []command{cmd}
	if cmd.name == "" {
		text.WriteString(introduction)
		listed = append(listed, commands()...)
	}
	text.WriteString("Usage:\n")
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, c := range listed {
		fmt.Fprintf(table, "  %s %s\t%s\n", c.invocation(), c.operands, c.summary)
	}
	_ = table.Flush() // a strings.Builder takes everything
	flags.SetOutput(&defaults)
	if flags.PrintDefaults(); defaults.Len() > 0 {
		text.WriteString("\nFlags:\n" + defaults.String())
	}
	return text.String()
}
