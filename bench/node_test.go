package bench

import (
	"bytes"
	"encoding/json"
	"flag"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/internal/npm"
)

// nodePeer is a contender that a module in the node folder exports; see node/measure.js.
// Its observe function must give want.
func nodePeer(tb testing.TB, module, export string, job, want any) timed {
	npm.Need(tb, "node")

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

func benchtime() time.Duration {
	const least = 100 * time.Millisecond
	length, err := time.ParseDuration(flag.Lookup("test.benchtime").Value.String())
	if err != nil { // a count, such as 1x
		return least
	}
	return max(length, least)
}
