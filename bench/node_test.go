package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// nodePeer is a contender that a module in the node folder exports; see node/measure.js.
// Its observe function must give want.
func nodePeer(tb testing.TB, module, export string, job, want any) timed {
	for _, program := range []string{"node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			tb.Skipf("%s is not on the PATH; install Node.js to measure the JavaScript peers", program)
		}
	}
	if _, err := os.Stat("node/node_modules"); err != nil {
		if _, isTest := tb.(*testing.T); isTest {
			tb.Skip("the JavaScript peers are installed by their first benchmark")
		}
	}
	require.NoError(tb, installPeers())

	run := func(tb testing.TB, budget time.Duration) float64 {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(tb.Context(), "node", "node/measure.js", module, export, strconv.FormatInt(budget.Milliseconds(), 10))
		cmd.Stdin, cmd.Stderr = strings.NewReader(marshal(tb, job)), &stderr
		output, err := cmd.Output()
		require.NoError(tb, err, stderr.String())
		var report struct {
			Observed    json.RawMessage
			Nanoseconds float64
		}
		require.NoError(tb, json.Unmarshal(output, &report))
		require.JSONEq(tb, marshal(tb, want), string(report.Observed))
		return report.Nanoseconds
	}
	run(tb, 0)
	// The process outlasts -benchtime, so the testing package does not ask for a larger b.N.
	return func(b *testing.B) { b.ReportMetric(run(b, benchtime()), "ns/op") }
}

var installPeers = sync.OnceValue(func() error {
	npm := func(args ...string) ([]byte, error) {
		cmd := exec.Command("npm", args...)
		cmd.Dir = "node"
		return cmd.CombinedOutput()
	}
	if _, err := npm("ls"); err == nil {
		return nil
	}
	if output, err := npm("install", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, output)
	}
	return nil
})

func benchtime() time.Duration {
	const least = 100 * time.Millisecond
	length, err := time.ParseDuration(flag.Lookup("test.benchtime").Value.String())
	if err != nil { // a count, such as 1x
		return least
	}
	return max(length, least)
}
