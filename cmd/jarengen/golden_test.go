package main

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata/golden")

const diagnosticsFile = "diagnostics.txt"

// TestGolden generates each folder of testdata/golden, as its README describes.
func TestGolden(t *testing.T) {
	root, err := filepath.Abs("../../testdata/golden")
	require.NoError(t, err)
	cases, err := os.ReadDir(root)
	require.NoError(t, err)
	vet := []string{"vet"}
	for _, entry := range cases {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Chdir(filepath.Join(root, entry.Name()))
			got := generateGolden(t)
			if _, reported := got[diagnosticsFile]; !reported || len(got) > 1 {
				vet = append(vet, "./"+entry.Name())
			}
			compareGolden(t, got)
		})
	}
	if len(vet) > 1 {
		cmd := exec.CommandContext(t.Context(), "go", vet...)
		cmd.Dir = root
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "the goldens must compile and pass go vet:\n%s", output)
	}
}

// generateGolden returns the files that the current folder should hold, by name.
func generateGolden(t *testing.T) map[string]string {
	t.Helper()
	args, err := os.ReadFile("flags")
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	flags := newFlagSet()
	options := documentFlags(flags)
	require.NoError(t, flags.Parse(strings.Fields(string(args))))
	all, err := documents(options, append(glob(t, "*.json"), glob(t, "*.yaml")...), ".", "golden")
	require.NoError(t, err)
	result, err := gen.Generate(t.Context(), all...)
	require.NoError(t, err)
	files := map[string]string{}
	for _, file := range result.Files {
		files[file.Path] = string(file.Content)
	}
	for _, d := range result.Diagnostics {
		files[diagnosticsFile] += d.String() + "\n"
		if d.Pointer != "" {
			files[diagnosticsFile] += "\tat " + d.Pointer + "\n"
		}
	}
	return files
}

func compareGolden(t *testing.T, got map[string]string) {
	t.Helper()
	for _, name := range append(glob(t, "*.gen.go"), glob(t, diagnosticsFile)...) {
		if *update {
			require.NoError(t, os.Remove(name))
		} else {
			assert.Contains(t, got, name, "this file is no longer produced")
		}
	}
	for name, text := range got {
		if *update {
			require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
		}
		want, _ := os.ReadFile(name)
		assert.Equal(t, string(want), text, "%s differs; if that is right, run the test with -update", name)
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	require.NoError(t, err)
	return names
}
