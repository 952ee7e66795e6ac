// Package devserver starts a private Temporal server on loopback, for tests.
package devserver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
)

// Variable names the Temporal CLI. With it set, no test is skipped.
const Variable = "JARENGEN_TEST_TEMPORAL"

// ErrMissing is the reason to skip a test.
var ErrMissing = errors.New("this needs the Temporal CLI: put temporal on the PATH, or its path in " + Variable)

// Quiet is a logger that says nothing.
var Quiet = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

// Start returns a server that keeps its data in memory. Each setting is a key=value of its dynamic configuration.
func Start(ctx context.Context, settings ...string) (*testsuite.DevServer, error) {
	onPath, _ := exec.LookPath("temporal")
	cli := cmp.Or(os.Getenv(Variable), onPath)
	if cli == "" {
		return nil, ErrMissing
	}
	if err := os.Setenv("TEMPORAL_VERSION_CHECK_DISABLED", "1"); err != nil {
		return nil, err
	}
	var arguments []string
	for _, setting := range append(settings, "history.transferProcessorMaxPollRPS=10000", "system.enableActivityEagerExecution=true") {
		arguments = append(arguments, "--dynamic-config-value", setting)
	}
	return testsuite.StartDevServer(ctx, testsuite.DevServerOptions{
		ExistingPath: cli, ExtraArgs: arguments, ClientOptions: &client.Options{Logger: Quiet}, Stdout: io.Discard, Stderr: io.Discard,
	})
}
