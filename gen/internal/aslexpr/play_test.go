package aslexpr_test

import (
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/internal/testmodule"
	"github.com/jarengen/jarengen/runtime/value"
)

//go:embed testdata/player.go
var player string

// example is an expression, a rule or a state's fields, with its JSON or the name of its error.
type example struct{ source, input, want string }

var (
	exampleRow  = regexp.MustCompile("(?m)\\| `([^`]+)` \\| (?:`([^`]+)`|(States\\.\\w+)) \\|$")
	examplePart = regexp.MustCompile("(?s)(```json.*?)(?:## What is refused|$)")
	jsonBlock   = regexp.MustCompile("(?s)```json\n(.*?)```")
)

// readExamples takes the rows of a page's tables. Each has as its input the last JSON block above it.
func readExamples(t *testing.T, page string) (examples []example) {
	whole, err := os.ReadFile(page)
	require.NoError(t, err)
	text := examplePart.FindStringSubmatch(string(whole))[1]
	parts := jsonBlock.Split(text, -1)[1:]
	for i, block := range jsonBlock.FindAllStringSubmatch(text, -1) {
		for _, row := range exampleRow.FindAllStringSubmatch(parts[i], -1) {
			examples = append(examples, example{strings.ReplaceAll(row[1], `\|`, "|"), block[1], row[2] + row[3]})
		}
	}
	rows := strings.Count(text, "\n|") - 2*strings.Count(text, "\n|---")
	require.Len(t, examples, rows, "%s has a row that is no example", page)
	return examples
}

// state leads to the end of the run, with the example's result.
func (e example) state() string {
	switch {
	case strings.HasPrefix(e.source, `"`):
		return `{"Type": "Pass", "End": true, ` + e.source + "}"
	case strings.HasPrefix(e.source, "{%"):
		return fmt.Sprintf(`{"Type": "Succeed", "QueryLanguage": "JSONata", "Output": %s}`, value.String(e.source))
	case strings.HasPrefix(e.source, `{"Condition"`):
		return `{"Type": "Choice", "QueryLanguage": "JSONata", "Default": "false", "Choices": [{"Next": "true", ` + e.source[1:] + "]}"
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
		"set": {"Type": "Pass", "Assign": {"limit": 5, "count": 7, "größe": {"a": 1}}, "OutputPath": "$.data", "Next": "pick"},
		"pick": {"Type": "Choice", "Choices": [` + strings.Join(rules, ",") + `]},
		"true": {"Type": "Pass", "Result": true, "End": true},
		"false": {"Type": "Pass", "Result": false, "End": true},` + strings.Join(states, ",") + "}}"
}

func TestExamples(t *testing.T) {
	var examples []example
	for _, page := range []string{"../../../docs/states-expressions.md", "../../../docs/jsonata.md", "testdata/examples.md"} {
		examples = append(examples, readExamples(t, page)...)
	}
	inputs := make([]string, len(examples))
	for i, e := range examples {
		inputs[i] = fmt.Sprintf(`{"example": %d, "data": %s}`, i, e.input)
	}
	module := testmodule.New(t, map[string]string{"main.go": player, "inputs.json": "[" + strings.Join(inputs, ",") + "]"})
	result, err := gen.Generate(t.Context(), gen.Document{
		Path: module.File("examples.json"), Text: []byte(machine(examples)), Literals: []string{"Kept"},
	})
	require.NoError(t, err)
	require.False(t, gen.Failed(result.Diagnostics), result.Diagnostics) // some read a variable that is unset, and are warned of
	module.Write(t, "examples.gen.go", string(result.Files[0].Content))
	module.MustGo(t, "vet", ".")
	outcomes := strings.Split(module.MustGo(t, "run", "."), "\n")
	require.Len(t, outcomes, len(examples)+1)
	for i, e := range examples {
		if want, err := value.Parse(e.want); err == nil {
			e.want = want.String()
		}
		assert.Equal(t, e.want, outcomes[i], e.source)
	}
}
