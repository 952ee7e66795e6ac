package aslexpr_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/scenario"
	"github.com/jarengen/jarengen/runtime/value"
)

// example is an expression, a rule or a state's fields, with its JSON or the name of its error.
type example struct{ source, input, want string }

var (
	exampleRow = regexp.MustCompile("(?m)\\| `([^`]+)` \\| (?:`([^`]+)`|(States\\.\\w+)) \\|$")
	jsonBlock  = regexp.MustCompile("(?s)```json\n(.*?)```")
)

// readExamples takes the rows of a page's tables. Each has as its input the last JSON block above it.
func readExamples(t *testing.T, page string) (examples []example) {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	parts := jsonBlock.Split(string(text), -1)[1:]
	for i, block := range jsonBlock.FindAllStringSubmatch(string(text), -1) {
		for _, row := range exampleRow.FindAllStringSubmatch(parts[i], -1) {
			examples = append(examples, example{strings.ReplaceAll(row[1], `\|`, "|"), block[1], row[2] + row[3]})
		}
	}
	rows := strings.Count(string(text), "\n|") - 2*strings.Count(string(text), "\n|---")
	require.Len(t, examples, rows, "%s has a row that is no example", page)
	return examples
}

// state reads the member data of the machine's input, and ends with the example's result.
func (e example) state() string {
	switch {
	case strings.HasPrefix(e.source, `"`):
		return `{"Type": "Pass", "End": true, ` + e.source + "}"
	case strings.HasPrefix(e.source, "{"):
		return `{"Type": "Choice", "Default": "false", "Choices": [{"Next": "true", ` + e.source[1:] + "]}"
	}
	return fmt.Sprintf(`{"Type": "Pass", "End": true, "Parameters": {"v.$": %s}, "OutputPath": "$.v"}`, value.String(e.source))
}

// machine goes to the example that its input names, with the member data as the input there.
func machine(examples []example) string {
	var rules, states []string
	for i, e := range examples {
		rules = append(rules, fmt.Sprintf(`{"Variable": "$$.Execution.Input.example", "NumericEquals": %d, "Next": "%[1]d"}`, i))
		states = append(states, fmt.Sprintf(`"%d": %s`, i, e.state()))
	}
	return `{"StartAt": "set", "States": {
		"set": {"Type": "Pass", "Assign": {"limit": 5, "größe": {"a": 1}}, "OutputPath": "$.data", "Next": "pick"},
		"pick": {"Type": "Choice", "Choices": [` + strings.Join(rules, ",") + `]},
		"true": {"Type": "Pass", "Result": true, "End": true},
		"false": {"Type": "Pass", "Result": false, "End": true},` + strings.Join(states, ",") + "}}"
}

func TestExamples(t *testing.T) {
	examples := append(readExamples(t, "../../../docs/states-expressions.md"), readExamples(t, "testdata/examples.md")...)
	steps := make([]string, len(examples))
	for i, e := range examples {
		steps[i] = fmt.Sprintf(`{"run": {"input": {"example": %d, "data": %s}}}`, i, e.input)
	}
	file := filepath.Join(t.TempDir(), "examples.json")
	text := `{"name": "examples", "document": ` + machine(examples) + `, "steps": [` + strings.Join(steps, ",") + "]}"
	require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	scenarios, err := scenario.Read(file)
	require.NoError(t, err)
	results, err := scenario.Play(t.Context(), scenarios)
	require.NoError(t, err)
	require.Empty(t, results[0].Differences())
	for i, e := range examples {
		outcome := results[0].JSON().Member("outcomes").Index(i)
		if strings.HasPrefix(e.want, "States.") {
			assert.Equal(t, strconv.Quote(e.want), outcome.Member("failure").Member("error").String(), "%s gives %s", e.source, outcome)
		} else {
			assert.True(t, value.Equal(value.MustParse(e.want), outcome.Member("result")), "%s gives %s, not %s", e.source, outcome, e.want)
		}
	}
}
