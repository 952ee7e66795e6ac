package differential

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
)

// perMachine keeps each package small enough to compile quickly, and beside the others.
const perMachine = 150

// machine evaluates the expression that its input's member of that name numbers, on the member data.
func machine(t *testing.T, expressions []string) []byte {
	var rules []object
	states := object{}
	for i, e := range expressions {
		name := strconv.Itoa(i)
		rules = append(rules, object{"Variable": "$.expression", "NumericEquals": i, "Next": name})
		states[name] = object{"Type": "Succeed", "QueryLanguage": "JSONata", "Output": "{% " + e + " %}"}
	}
	states["pick"] = object{"Type": "Choice", "Choices": rules, "OutputPath": "$.data"}
	return marshal(t, object{"StartAt": "pick", "States": states})
}

// generate returns a machine's Go. An expression that is refused becomes one that fails for that reason.
func generate(t *testing.T, path string, expressions []string) []byte {
	expressions = slices.Clone(expressions)
	for {
		result, err := gen.Generate(t.Context(), gen.Document{Path: path, Package: "part", Text: machine(t, expressions)})
		require.NoError(t, err)
		if !gen.Failed(result.Diagnostics) {
			return result.Files[0].Content
		}
		for _, d := range slices.DeleteFunc(result.Diagnostics, func(d gen.Diagnostic) bool { return d.Warning }) {
			var i int
			_, err := fmt.Sscanf(d.Pointer, "/States/%d/Output", &i)
			require.NoError(t, err, d.String())
			require.NotContains(t, expressions[i], "refused: ", d.String())
			expressions[i] = fmt.Sprintf("$error(%s)", marshal(t, "refused: "+d.Message))
		}
	}
}

// compiledOutcomes builds one program of all the expressions, and runs it.
func compiledOutcomes(t *testing.T, expressions []string, inputs []object) []outcome {
	dir := t.TempDir()
	write := func(name string, content []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	for _, path := range []string{"../go.mod", "../go.sum", "testdata/player.go"} {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		write(filepath.Base(path), content)
	}
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	run(t, dir, nil, "go", "mod", "edit", "-module=example.com/app", "-replace=github.com/jarengen/jarengen="+root)

	var imports, calls strings.Builder
	for i, part := range slices.Collect(slices.Chunk(expressions, perMachine)) {
		name := fmt.Sprint("part", i)
		require.NoError(t, os.Mkdir(filepath.Join(dir, name), 0o750))
		write(name+"/part.go", generate(t, filepath.Join(dir, name, "part.json"), part))
		fmt.Fprintf(&imports, "%s \"example.com/app/%[1]s\"\n", name)
		fmt.Fprintf(&calls, playPart, len(part), name)
	}
	write("main.go", fmt.Appendf(nil, mainFile, &imports, &calls))
	// Optimizing takes most of a build's time.
	return outcomes(t, run(t, dir, nil, "go", "run", "-gcflags=example.com/app/...=-N -l", ".", string(marshal(t, inputs))))
}

const (
	mainFile = `package main

import (
	"context"

	"github.com/jarengen/jarengen/runtime/value"
	%s)

func main() {%s}
`
	playPart = `
	play(%d, func(ctx context.Context, input value.Value) (value.Value, error) {
		result, err := %s.NewPart().Run(ctx, "run", input)
		return result.Value, err
	})
`
)

func marshal(t *testing.T, v any) []byte {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return text
}
