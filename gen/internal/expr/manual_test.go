package expr_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/scenario"
	"github.com/jarengen/jarengen/runtime/value"
)

const manual = "../../../docs/queries.md"

// example is a row of a table whose last columns are Example and Result.
type example struct {
	line   int
	query  value.Value
	input  value.Value // the last JSON block above the row
	expect string      // the outcome of a scenario's step
}

var (
	exampleRow = regexp.MustCompile("\\| `([^`]+)` \\| (?:`([^`]+)`|(JQ2[0-9]{3})|none) \\|$")
	jsonBlock  = regexp.MustCompile("(?s)^```json\n(.*?)```")
)

func readManual(t *testing.T) (page string, examples []example) {
	text, err := os.ReadFile(manual)
	require.NoError(t, err)
	lines := strings.Split(string(text), "\n")
	input, inTable := value.Null(), false
	for i, line := range lines {
		parse := func(text string) value.Value {
			v, err := value.Parse(text)
			require.NoError(t, err, "queries.md:%d", i+1)
			return v
		}
		switch {
		case line == "```json":
			input = parse(jsonBlock.FindStringSubmatch(strings.Join(lines[i:], "\n"))[1])
		case strings.HasSuffix(line, "| Example | Result |"):
			inTable = true
		case !strings.HasPrefix(line, "|"):
			inTable = false
		case inTable && !strings.HasPrefix(line, "|---"):
			cells := exampleRow.FindStringSubmatch(line)
			require.NotNil(t, cells, "queries.md:%d: a row ends with a `query`, and then `items`, none or a JQ2 code", i+1)
			expect := fmt.Sprintf(`{"result":%s}`, parse("["+cells[2]+"]"))
			if cells[3] != "" {
				expect = fmt.Sprintf(`{"error":{"cause":%q}}`, cells[3])
			}
			examples = append(examples, example{i + 1, parse(cells[1]), input, expect})
		}
	}
	return string(text), examples
}

func TestManualExamples(t *testing.T) {
	const (
		nodes = `"nodes":{"in":{"kind":"input"},"q":{"kind":"query","query":[%s]},"out":{"kind":"output"}}`
		dag   = `{"$dag":"0.1",` + nodes + `,"edges":[{"from":"in","to":"q"},{"from":"q","to":"out"}]}`
		line  = `{"name":%q,"document":` + dag + `,"steps":[{"run":{"input":%s},"expect":%s}]}` + "\n"
	)
	_, examples := readManual(t)
	require.NotEmpty(t, examples)
	var text []byte
	for _, e := range examples {
		text = fmt.Appendf(text, line, "queries.md:"+strconv.Itoa(e.line), e.query, e.input, e.expect)
	}
	file := filepath.Join(t.TempDir(), "examples.jsonl")
	require.NoError(t, os.WriteFile(file, text, 0o644))
	scenarios, err := scenario.Read(file)
	require.NoError(t, err)
	results, err := scenario.Play(t.Context(), scenarios)
	require.NoError(t, err)
	for _, result := range results {
		assert.Empty(t, result.Differences(), result.Scenario.Name)
	}
}

func TestManualHasEveryOperator(t *testing.T) {
	withoutExample := []string{"$call", "$valid", "$assert", "$as", "$lexical"} // a scenario cannot play these
	page, examples := readManual(t)
	for _, name := range expr.Vocabulary() {
		if slices.Contains(withoutExample, name) {
			assert.Regexp(t, regexp.QuoteMeta(name)+"[`\"]", page)
			continue
		}
		uses := func(e example) bool { return strings.Contains(e.query.String(), strconv.Quote(name)+":") }
		assert.True(t, slices.ContainsFunc(examples, uses), "docs/queries.md has no example of %s", name)
	}
}
