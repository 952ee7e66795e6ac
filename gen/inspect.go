package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/schemas"
)

// Lower returns, as JSON, the statechart and the DAGs that a workflow stands for, or its faults.
func Lower(document Document) ([]byte, []Diagnostic) {
	j := read(document)
	if j.checked() && j.unit.Model.Workflow == nil {
		j.fail(codeOption, `only a workflow can be lowered, and this document has no "$workflow"`)
	}
	if j.failed() {
		return nil, diagnostics([]*job{j})
	}
	return indent(j.unit.Model.Workflow.Lowered), nil
}

// Formats returns the names of the document formats.
func Formats() []string {
	var formats []string
	for _, format := range check.Formats() {
		formats = append(formats, string(format))
	}
	return formats
}

// Schema returns a format's JSON Schema, as one file that refers to no other.
func Schema(format string) ([]byte, error) {
	if !slices.Contains(Formats(), format) {
		return nil, fmt.Errorf("there is no format %q (the formats are %s)%s", format, strings.Join(Formats(), ", "), doc.Suggest(format, Formats()))
	}
	schema, err := schemas.Bundle(check.Format(format).SchemaName())
	return indent(schema), err
}

func indent(v value.Value) []byte {
	var text bytes.Buffer
	if compact := v.Append(nil); json.Indent(&text, compact, "", "  ") != nil {
		return append(compact, '\n') // it is nested too deeply to indent
	}
	return append(text.Bytes(), '\n')
}
