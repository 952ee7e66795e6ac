// Package npm installs the JavaScript peers for the tests and benchmarks that run them.
package npm

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

var (
	once       sync.Once
	errInstall error
)

// Need installs the packages that folder lists. It skips without Node.js, and skips a test while nothing
// has been installed yet, unless JARENGEN_TEST_NODE is set.
func Need(tb testing.TB, folder string) {
	tb.Helper()
	if os.Getenv("JARENGEN_TEST_NODE") == "" {
		skipUnlessReady(tb, folder)
	}
	once.Do(func() { errInstall = install(folder) })
	require.NoError(tb, errInstall)
}

func skipUnlessReady(tb testing.TB, folder string) {
	for _, program := range []string{"node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			tb.Skipf("%s is not on the PATH; install Node.js to run the JavaScript peers", program)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		if _, isTest := tb.(*testing.T); isTest {
			tb.Skip("the JavaScript peers are installed by their first benchmark, or with JARENGEN_TEST_NODE=1")
		}
	}
}

func install(folder string) (err error) {
	// The tests of several packages run at once, and two installs would undo each other.
	lock := flock.New(filepath.Join(folder, "install.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	npm := func(args ...string) ([]byte, error) {
		cmd := exec.Command("npm", args...)
		cmd.Dir = folder
		return cmd.CombinedOutput()
	}
	if _, err := npm("ls"); err == nil {
		return nil
	}
	if output, err := npm("install", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return nil
}
