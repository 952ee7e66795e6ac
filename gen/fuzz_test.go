package gen_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/testdata/mutate"
)

// FuzzGenerate checks that a damaged document is refused, or gives Go without a type error.
func FuzzGenerate(f *testing.F) {
	var documents []string
	for i, name := range []string{"fsm/turnstile", "statechart/oven", "dag/quote", "workflow/refund", "stylesheet/card", "typed-queries/revenue", "state-machine/bakery", "jsonata/order"} {
		text, err := os.ReadFile(filepath.Join("..", "testdata", "golden", name+".json"))
		require.NoError(f, err)
		documents = append(documents, string(text))
		f.Add(uint8(i), []byte{0, 29, 1, 0, 31})
	}
	files := token.NewFileSet()
	config := types.Config{Importer: runtimeImporter(f, files)}
	path := filepath.Join(f.TempDir(), "damaged.json")
	f.Fuzz(func(t *testing.T, which uint8, script []byte) {
		text := mutate.JSON(t, documents[int(which)%len(documents)], script)
		result, err := gen.Generate(t.Context(), gen.Document{Path: path, Text: []byte(text), Package: "damaged"})
		require.NoError(t, err, text)
		if gen.Failed(result.Diagnostics) {
			return
		}
		require.Len(t, result.Files, 1)
		file, err := parser.ParseFile(files, "damaged.gen.go", result.Files[0].Content, parser.SkipObjectResolution)
		require.NoError(t, err, text)
		defer files.RemoveFile(files.File(file.Pos()))
		_, err = config.Check("damaged", files, []*ast.File{file}, nil)
		require.NoError(t, err, text)
	})
}

// runtimeImporter reads the compiled packages that generated code may import.
func runtimeImporter(f *testing.F, files *token.FileSet) types.Importer {
	f.Helper()
	listing, err := exec.CommandContext(f.Context(), "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		"../runtime/asl/...", "../runtime/chart/...", "../runtime/query/...", "../runtime/convert", "../runtime/dag", "../runtime/jaren", "../runtime/version", "../runtime/workflow").Output()
	require.NoError(f, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	return importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
}
