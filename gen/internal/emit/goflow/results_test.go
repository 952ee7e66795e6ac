package goflow

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

func TestResultsRead(t *testing.T) {
	for query, want := range map[string][2]bool{
		`"$.context.data.a"`:                   {false, false},
		`{"x": ["$.context.results.a.total"]}`: {true, false},
		`"$.*.*['b', 'c']"`:                    {false, true},
		`"$.context.results"`:                  {true, true},
		`"$.context.results.*.total"`:          {true, true},
		`"$..total"`:                           {true, true},
	} {
		var report doc.Report
		document := check.Document(doc.Node{Value: value.MustParse(`{"$workflow": "0.2", "revision": "1", "initial": "s", "states": {
			"s": {"work": {"task": "t", "version": "1"}, "input": ` + query + `, "then": "end"}, "end": {"final": true}}}`)}, "", &report)
		require.Empty(t, report.Diagnostics)
		read := findResultsRead([]*expr.Query{document.Workflow.Initial.Input})
		assert.Equal(t, want, [2]bool{read.has("a"), read.has("b")}, query)
	}
}
