package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/jarengen/jarengen/"

// implied are the packages that the manual uses without an import line.
var implied = []string{
	"context", "errors", "log", "log/slog", "net/http", "time",
	"github.com/jackc/pgx/v5", "github.com/jackc/pgx/v5/pgxpool", "go.opentelemetry.io/otel/metric", "go.opentelemetry.io/otel/trace",
	module + "gen", module + "runtime/asl", module + "runtime/chart", module + "runtime/engine", module + "runtime/inspector",
	module + "runtime/store/postgres", module + "runtime/store/sqlite", module + "runtime/telemetry", module + "runtime/value", module + "runtime/workflow",
}

// compiler checks the types of Go text against packages that were built once.
type compiler struct {
	files    *token.FileSet
	packages map[string]*packages.Package
	importer types.Importer
}

func loadSubjects(t *testing.T) compiler {
	patterns := append(slices.Clone(implied), module+"runtime/dag", module+"runtime/query/...")
	for _, about := range subjects {
		if about.folder != "" {
			patterns = append(patterns, module+about.folder)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadImports | packages.NeedDeps | packages.NeedExportFile, Context: t.Context()}, patterns...)
	require.NoError(t, err)
	c := compiler{files: token.NewFileSet(), packages: map[string]*packages.Package{}}
	for pkg := range packages.Postorder(loaded) {
		require.Empty(t, pkg.Errors)
		c.packages[pkg.PkgPath] = pkg
	}
	c.importer = importer.ForCompiler(c.files, "gc", func(path string) (io.ReadCloser, error) {
		if pkg := c.packages[path]; pkg != nil {
			return os.Open(pkg.ExportFile)
		}
		return nil, errors.New("the test has not loaded it")
	})
	return c
}

var importLine = regexp.MustCompile(`(?m)^import "(.*)"`)

// statementFaults compiles a block as the body of a function in its page's package.
func (c compiler) statementFaults(t *testing.T, b block) []string {
	about := subjects[b.page]
	pkg := c.packages[module+about.folder]
	source := "package " + pkg.Name + "\n"
	for _, path := range implied {
		source += fmt.Sprintf("import %q\n", path)
	}
	for _, line := range importLine.FindAllStringSubmatch(b.text, -1) {
		assert.Contains(t, implied, line[1])
	}
	source += fmt.Sprintf("func _(ctx context.Context, %s) (string, error) {{\n//line %s:%d\n%s}\npanic(0)}",
		about.given, b.page, b.line, importLine.ReplaceAllString(b.text, ""))
	return c.faults(t, pkg.CompiledGoFiles, source)
}

// faults compiles a source beside the files of a package. Names may go unused, as they do in an excerpt.
func (c compiler) faults(t *testing.T, beside []string, source string) (faults []string) {
	var files []*ast.File
	parse := func(name, text string) {
		file, err := parser.ParseFile(c.files, name, text, 0)
		require.NoError(t, err)
		files = append(files, file)
	}
	for _, path := range beside {
		parse(path, fileText(t, path))
	}
	parse("block.go", source)
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if !strings.Contains(err.Error(), " and not used") {
			faults = append(faults, err.Error())
		}
	}}
	_, _ = config.Check("page", c.files, files, nil) // Error has heard of each fault
	return faults
}
