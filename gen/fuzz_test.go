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

var golden = filepath.Join("..", "testdata", "golden")

func FuzzGenerate(f *testing.F) {
	var documents []gen.Document
	path := filepath.Join(f.TempDir(), "damaged.json")
	for _, name := range []string{"fsm/turnstile", "statechart/oven", "dag/quote", "workflow/refund", "stylesheet/card", "state-machine/bakery", "jsonata/order"} {
		text, err := os.ReadFile(filepath.Join(golden, name+".json"))
		require.NoError(f, err)
		documents = append(documents, gen.Document{Path: path, Text: text, Package: "damaged"})
	}
	fuzzGeneration(f, documents)
}

func FuzzGenerateTyped(f *testing.F) {
	documents := []gen.Document{
		{Path: "typed-chart/cart.json", Context: "Cart", Events: map[string]string{"pay": "Payment"}},
		{Path: "typed-queries/revenue.json", Input: "Ledger", Funcs: "Taxes"},
		{Path: "typed-workflow/checkout.json", Input: "Order", Tasks: "Services", Events: map[string]string{"approve": "Approval"}},
		{Path: "typed-machine/order.json", Input: "Order", Tasks: "Services", Methods: map[string][]string{"Charge": {"Charge", "Recharge"}}},
	}
	for i := range documents {
		d := &documents[i]
		d.Path = filepath.Join(golden, d.Path)
		var err error
		d.Text, err = os.ReadFile(d.Path)
		require.NoError(f, err)
	}
	fuzzGeneration(f, documents)
}

// fuzzGeneration checks that a damaged document is refused, or gives Go without a type error.
func fuzzGeneration(f *testing.F, documents []gen.Document) {
	f.Helper()
	for i := range documents {
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), []byte{0, 29, 1, 0, 31})
	}
	files := token.NewFileSet()
	config := types.Config{Importer: runtimeImporter(f, files)}
	f.Fuzz(func(t *testing.T, which uint8, script []byte) {
		d := documents[int(which)%len(documents)]
		text := mutate.JSON(t, string(d.Text), script)
		d.Text = []byte(text)
		result, err := gen.Generate(t.Context(), d)
		require.NoError(t, err, text)
		if gen.Failed(result.Diagnostics) {
			require.NotEmpty(t, script, "a whole document is refused: %v", result.Diagnostics)
			return
		}
		require.Len(t, result.Files, 1)
		var parsed []*ast.File
		parse := func(path string, content any) {
			file, err := parser.ParseFile(files, path, content, parser.SkipObjectResolution)
			require.NoError(t, err, text)
			t.Cleanup(func() { files.RemoveFile(files.File(file.Pos())) })
			parsed = append(parsed, file)
		}
		parse(result.Files[0].Path, result.Files[0].Content)
		written, _ := filepath.Glob(filepath.Join(filepath.Dir(d.Path), "*.go"))
		for _, path := range written {
			if !strings.HasSuffix(path, ".gen.go") {
				parse(path, nil)
			}
		}
		_, err = config.Check("damaged", files, parsed, nil)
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
