// Package release_test checks the project as its users get it: installed, and built for other platforms.
// The pattern ./... leaves it out, because it compiles much.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// shell runs commands in a folder, and fails the test when one fails.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func inCheckout(t *testing.T) shell {
	dir, err := filepath.Abs("../..")
	require.NoError(t, err)
	return shell{t, dir, []string{"GOWORK=off"}}
}

func (s shell) in(dir string) shell {
	s.dir = dir
	return s
}

func (s shell) with(variables ...string) shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = s.dir, &complaints
	cmd.Env = append(cmd.Environ(), s.env...)
	output, err := cmd.Output()
	require.NoError(s.t, err, "%s:\n%s%s", cmd, output, &complaints)
	return strings.TrimSpace(string(output))
}

func (s shell) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	require.NoError(s.t, err)
	return string(text)
}

func (s shell) write(name, text string) {
	s.t.Helper()
	require.NoError(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o750))
	require.NoError(s.t, os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s shell) replace(name, old, with string) {
	s.t.Helper()
	text := s.read(name)
	require.Contains(s.t, text, old)
	s.write(name, strings.ReplaceAll(text, old, with))
}
