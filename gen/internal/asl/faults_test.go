package asl_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/asl"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

var update = flag.Bool("update", false, "rewrite the faults in testdata/faults.txt")

// check returns a document's model, and its faults as "  line:column code message" in the text's order.
func check(t *testing.T, text string, options asl.Options) (*model.Document, []string) {
	t.Helper()
	source, unread := doc.Read("machine.json", []byte(text))
	require.Empty(t, unread)
	var report doc.Report
	checked := asl.Document(source.Root, &report, options)
	require.Equal(t, report.Failed(), checked == nil)
	faults := make([]doc.Fault, len(report.Diagnostics))
	for i, d := range report.Diagnostics {
		if faults[i].Diagnostic = d; !d.OfFlag {
			faults[i] = source.Locate(d)
		}
	}
	slices.SortStableFunc(faults, func(a, b doc.Fault) int { return a.Column - b.Column })
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = fmt.Sprintf("  %d:%d %s %s", f.Line, f.Column, f.Code, f.Message)
	}
	return checked, lines
}

// A case of the golden file is a title, perhaps "with" and options, a document on one line, and its faults.
func TestFaults(t *testing.T) {
	const path = "testdata/faults.txt"
	golden, err := os.ReadFile(path)
	require.NoError(t, err)
	var cases []string
	for text := range strings.SplitSeq(strings.TrimSpace(string(golden)), "\n\n") {
		given := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, " ") })
		var options asl.Options
		if with, ok := strings.CutPrefix(given[1], "with "); ok {
			require.NoError(t, json.Unmarshal([]byte(with), &options))
		}
		_, faults := check(t, given[len(given)-1], options)
		got := strings.Join(append(given, faults...), "\n")
		if cases = append(cases, got); !*update {
			assert.Equal(t, text, got)
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644))
	}
}
