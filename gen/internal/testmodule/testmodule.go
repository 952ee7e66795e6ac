// Package testmodule gives tests a temporary Go module that uses this checkout of jarengen.
package testmodule

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"
)

// Path is the module path of every test module.
const Path = "example.com/app"

// Module is the folder of a test module.
type Module string

// New returns a module that holds files, given by their slash-separated paths.
func New(tb testing.TB, files map[string]string) Module {
	tb.Helper()
	out, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(tb, err)
	root := Module(filepath.Dir(strings.TrimSpace(string(out))))

	// The same requirements keep the go command off the network.
	mod, err := modfile.Parse("go.mod", []byte(root.Read(tb, "go.mod")), nil)
	require.NoError(tb, err)
	jarengen := mod.Module.Mod.Path
	require.NoError(tb, mod.AddModuleStmt(Path))
	require.NoError(tb, mod.AddRequire(jarengen, "v0.0.0"))
	require.NoError(tb, mod.AddReplace(jarengen, "", string(root), ""))

	m := Module(tb.TempDir())
	m.Write(tb, "go.mod", string(modfile.Format(mod.Syntax)))
	m.Write(tb, "go.sum", root.Read(tb, "go.sum"))
	for name, text := range files {
		m.Write(tb, name, text)
	}
	return m
}

// File returns where a file or folder of the module is.
func (m Module) File(name string) string { return filepath.Join(string(m), filepath.FromSlash(name)) }

// Read returns a file's text.
func (m Module) Read(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(m.File(name))
	require.NoError(tb, err)
	return string(data)
}

// Write makes or replaces a file.
func (m Module) Write(tb testing.TB, name, text string) {
	tb.Helper()
	require.NoError(tb, os.MkdirAll(filepath.Dir(m.File(name)), 0o750))
	require.NoError(tb, os.WriteFile(m.File(name), []byte(text), 0o600))
}

// Go runs the go command in the module and returns all that it printed.
func (m Module) Go(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = string(m)
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// MustGo is like [Module.Go], and fails the test if the command fails.
func (m Module) MustGo(tb testing.TB, args ...string) string {
	tb.Helper()
	out, err := m.Go(args...)
	require.NoError(tb, err, "go %s:\n%s", strings.Join(args, " "), out)
	return out
}
