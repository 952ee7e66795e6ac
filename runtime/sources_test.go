package runtime

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSourcesImportOnlyEachOtherAndTheStandardLibrary(t *testing.T) {
	require.NoError(t, fs.WalkDir(Sources, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := Sources.ReadFile(name)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if dir, ours := strings.CutPrefix(imported, "github.com/jarengen/jarengen/runtime/"); ours {
				_, err := Sources.ReadDir(dir)
				require.NoError(t, err, "%s imports %s", name, imported)
			} else {
				first, _, _ := strings.Cut(imported, "/")
				assert.NotContains(t, first, ".", "%s imports %s", name, imported)
			}
		}
		return nil
	}))
}
