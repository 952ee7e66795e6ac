//go:build unix

package bench

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/workloads/durable"
	"github.com/jarengen/jarengen/runtime/workflow"
)

// runCalls are those of a workflow without the engine.
func runCalls(tb testing.TB, n sizes) []call {
	tasks := taskFunc(echoOrFail)
	inMemory, onDisk := workflow.WithStore(new(workflow.MemoryStore)), workflow.WithStore(newSQLite(tb).store(tb).(workflow.Store))
	runMap := func(name string, items, concurrency int, options ...workflow.Option) call {
		each, input := durable.NewEach(tasks, options...), mapInput(tb, items, concurrency)
		return ready(name, func(tb testing.TB) {
			require.Equal(tb, items, succeeded(each.Run(tb.Context(), rand.Text(), input))(tb).Value.Len())
		})
	}
	send := func(name string, store workflow.Option) call {
		rounds := durable.NewRounds(tasks, store)
		succeeded(rounds.Run(tb.Context(), "wide", mapInput(tb, n.items, 0)))(tb)
		return ready(name, func(tb testing.TB) { require.True(tb, succeeded(rounds.SendNext(tb.Context(), "wide"))(tb).Accepted) })
	}
	return []call{
		runMap("map", n.items, 0),
		runMap("map-memory", n.items, 0, inMemory),
		runMap("map-serial-memory", n.items/5, 1, inMemory),
		send("send-wide-memory", inMemory),
		send("send-wide-sqlite", onDisk),
	}
}

// commandCalls work on a chart with a timer in each region. The scenarios, one for each ten states, share one of 50 states.
func commandCalls(tb testing.TB, n sizes) []call {
	shop, dir, chart := newWorkshop(tb), tb.TempDir(), marshal(tb, timersChart(n.states))
	var scenarios strings.Builder
	for i := range n.states / 10 {
		fmt.Fprintf(&scenarios, `{"name": "%d", "document": "small.json", "steps": [{"start": {}, "expect": {"final": false}}]}`+"\n", i)
	}
	for name, text := range map[string]string{
		"chart.json": chart, "edited.json": strings.Replace(chart, `"after":1000`, `"after":999`, 1),
		"small.json": marshal(tb, timersChart(50)), "scenarios.jsonl": scenarios.String(),
	} {
		require.NoError(tb, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	command := func(status int, text string, args ...string) call {
		return ready(args[0], func(tb testing.TB) {
			cmd := exec.CommandContext(tb.Context(), shop.tool("jarengen"), args...)
			cmd.Dir = dir
			output, err := cmd.CombinedOutput()
			if _, exited := errors.AsType[*exec.ExitError](err); !exited {
				require.NoError(tb, err)
			}
			require.Equal(tb, status, cmd.ProcessState.ExitCode(), "%s", output)
			require.Contains(tb, string(output), text)
		})
	}
	return []call{
		command(0, "", "check", "chart.json"),
		command(0, "r0s0", "graph", "chart.json"),
		command(3, "keeps its old deadline", "diff", "chart.json", "edited.json"),
		command(0, fmt.Sprint(n.states/10, " passed"), "test", "scenarios.jsonl"),
	}
}
