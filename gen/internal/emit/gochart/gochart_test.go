package gochart_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/gochart"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/runtime/value"
)

// What generated charts do is tested by testdata/scenarios and by package chart.
func TestOutputGrowsLinearly(t *testing.T) {
	// In these patterns # is the number of the copy and + that of the next.
	for name, test := range map[string]struct{ first, states, transitions string }{
		"regions": {
			first:       `{"id": "top", "type": "parallel"}`,
			states:      `{"id": "r#", "parent": "top", "initial": "a#"}, {"id": "a#", "parent": "r#"}, {"id": "b#", "parent": "r#"}`,
			transitions: `{"from": "a#", "event": "go", "to": "b#"}, {"from": "b#", "event": "e#", "to": "a0"}`,
		},
		"events and wildcards": {
			first:       `"top"`,
			states:      `"s#"`,
			transitions: `{"from": "s#", "event": "e#", "to": "top"}, {"from": "s#", "to": "s0"}`,
		},
		"depth": {
			first:       `{"id": "top", "initial": "s0"}, {"id": "s0", "parent": "top", "initial": "s1"}`,
			states:      `{"id": "s+", "parent": "s#", "initial": "x+"}, {"id": "x+", "parent": "s+"}, {"id": "h#", "parent": "s#", "history": "deep"}`,
			transitions: `{"from": "top", "event": "e#", "to": "h#"}, {"from": "s#", "guard": "$.payload", "to": "x+"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			lines := func(n int) int {
				source := emitted(t, fmt.Sprintf(`{"$fsm": "0.2", "initial": "top", "states": [%s, %s], "transitions": [%s]}`,
					test.first, copies(test.states, n), copies(test.transitions, n)))
				return bytes.Count(source, []byte("\n"))
			}
			small, medium, large := lines(130), lines(195), lines(260)
			assert.InEpsilon(t, medium-small, large-medium, 0.05)
		})
	}
}

func TestOnlyLargeChartsKeepHelpersOutOfLine(t *testing.T) {
	for transitions, want := range map[int]bool{256: false, 257: true} {
		source := emitted(t, fmt.Sprintf(`{"$fsm": "0.2", "initial": "s0", "states": [%s], "transitions": [%s]}`,
			copies(`{"id": "s#", "entry": [{"run": "note"}]}`, transitions), copies(`{"from": "s#", "event": "go", "to": "s0", "guard": {"$gt": ["$.payload", #]}}`, transitions)))
		assert.Equal(t, want, bytes.Contains(source, []byte("//go:noinline\nfunc (m *bigStep) took(")), transitions)
		assert.Equal(t, want, bytes.Contains(source, []byte("//go:noinline\nfunc bigNumber(")), transitions)
	}
}

func copies(pattern string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(pattern)
	}
	return strings.Join(items, ",")
}

func emitted(t *testing.T, text string) []byte {
	t.Helper()
	var report doc.Report
	document := check.Document(doc.Node{Value: value.MustParse(text)}, "", &report)
	require.Empty(t, report.Diagnostics)
	source, err := gofile.Build(gofile.Options{Name: "Big", Source: "big.json", Package: "big"}, func(file *gofile.File) {
		gochart.Emit(file, document.Chart, shape.Bindings{})
	})
	require.NoError(t, err)
	return source
}
