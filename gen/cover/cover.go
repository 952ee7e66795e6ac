// Package cover reports the transitions of a document that tests never took.
//
// It reads the document itself, so generated code carries nothing for it. Import it only in tests.
package cover

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/runtime/dag"
	"github.com/jarengen/jarengen/runtime/stepper"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// Coverage collects the transitions that are taken in one document. It is safe for concurrent use.
type Coverage struct {
	document gen.Document
	except   []string

	mu    sync.Mutex
	taken map[stepper.Transition]bool
}

// New returns the coverage of the document at path. Transitions at or below the JSON Pointers
// in except do not count.
func New(path string, except ...string) *Coverage { return Of(gen.Document{Path: path}, except...) }

// Of is like [New], for a document that cannot be checked without its flags, such as -define.
func Of(document gen.Document, except ...string) *Coverage {
	return &Coverage{document: document, except: except, taken: map[stepper.Transition]bool{}}
}

// Add counts a transition as taken.
func (c *Coverage) Add(transition stepper.Transition) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taken[transition] = true
}

// Watch counts what the runs of a workflow or state machine take from now on, wherever they run.
// Call it before the first run. It replaces any other coverage of that value.
func (c *Coverage) Watch(flow workflow.Revision) {
	deployment, _ := flow.Program() // its first run reports a mistake in the options
	deployment.Watch(c.Add)
}

// Took counts the Transitions of a chart's result.
func (c *Coverage) Took(transitions []int) {
	for _, index := range transitions {
		c.Add(stepper.Transition{Index: index})
	}
}

// Node counts the edges into a node of a DAG. Pass it to [dag.OnNode].
func (c *Coverage) Node(record dag.Record) { c.Add(stepper.Transition{State: record.Node}) }

// Report reads the document, and tells what has not been taken so far.
func (c *Coverage) Report() (Report, error) {
	all, faults := gen.Transitions(c.document)
	var errs []error
	for _, fault := range faults {
		errs = append(errs, errors.New(fault.String()))
	}
	for _, pointer := range c.except {
		below := func(t gen.Transition) bool { return strings.HasPrefix(t.Pointer+"/", pointer+"/") }
		if faults == nil && !slices.ContainsFunc(all, below) {
			errs = append(errs, fmt.Errorf("%s: there is no transition at %q to leave out", c.document.Path, pointer))
		}
		all = slices.DeleteFunc(all, below)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	report := Report{Document: c.document.Path, Total: len(all)}
	report.Missed = slices.DeleteFunc(all, func(t gen.Transition) bool { return c.taken[t.ID] })
	return report, errors.Join(errs...)
}

func (c *Coverage) check() error {
	report, err := c.Report()
	if err == nil && len(report.Missed) > 0 {
		return errors.New(report.String())
	}
	return err
}

// Require fails a test if, when it and its subtests have ended, some transition has not been taken.
// It does nothing if the test has failed or was skipped, or if flags leave out subtests.
func (c *Coverage) Require(tb testing.TB) {
	tb.Helper()
	tb.Cleanup(func() {
		tb.Helper()
		if tb.Failed() || tb.Skipped() || strings.Contains(testFlag("run"), "/") || testFlag("skip") != "" {
			return
		}
		if err := c.check(); err != nil {
			tb.Error(err)
		}
	})
}

// Main is the body of a TestMain. It runs the tests, and fails if together they miss a transition,
// unless -run, -skip, -short or -list leaves some out.
func Main(m *testing.M, all ...*Coverage) {
	status := m.Run()
	if status != 0 || testFlag("run")+testFlag("skip")+testFlag("list")+testFlag("fuzz") != "" || testing.Short() {
		os.Exit(status)
	}
	for _, c := range all {
		if err := c.check(); err != nil {
			fmt.Fprintln(os.Stderr, "FAIL", err)
			status = 1
		}
	}
	os.Exit(status)
}

func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}
