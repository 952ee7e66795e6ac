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
func New(t testing.TB, files map[string]string) Module {
	t.Helper()
	out, err := exec.Command("go", "env", "GOMOD").Output()
	require.NoError(t, err)
	root := Module(filepath.Dir(strings.TrimSpace(string(out))))

	// The same requirements keep the go command off the network.
	mod, err := modfile.Parse("go.mod", []byte(root.Read(t, "go.mod")), nil)
	require.NoError(t, err)
	jarengen := mod.Module.Mod.Path
	require.NoError(t, mod.AddModuleStmt(Path))
	require.NoError(t, mod.AddRequire(jarengen, "v0.0.0"))
	require.NoError(t, mod.AddReplace(jarengen, "", string(root), ""))

	m := Module(t.TempDir())
	m.Write(t, "go.mod", string(modfile.Format(mod.Syntax)))
	m.Write(t, "go.sum", root.Read(t, "go.sum"))
	for name, text := range files {
		m.Write(t, name, text)
	}
	return m
}

// File returns where a file or folder of the module is.
func (m Module) File(name string) string { return filepath.Join(string(m), filepath.FromSlash(name)) }

// Read returns a file's text.
func (m Module) Read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(m.File(name))
	require.NoError(t, err)
	return string(data)
}

// Write makes or replaces a file.
func (m Module) Write(t testing.TB, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(m.File(name)), 0o750))
	require.NoError(t, os.WriteFile(m.File(name), []byte(text), 0o600))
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
func (m Module) MustGo(t testing.TB, args ...string) string {
	t.Helper()
	out, err := m.Go(args...)
	require.NoError(t, err, "go %s:\n%s", strings.Join(args, " "), out)
	return out
}
