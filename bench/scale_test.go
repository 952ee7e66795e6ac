//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// scaleWorkload is a kind of document that comes in any size.
type scaleWorkload struct {
	name     string
	size     int
	document func(size int) object
}

var scaleWorkloads = []scaleWorkload{
	{"flat", 5000, flatChart},
	{"deep", 5000, deepChart},
	{"regions", 5000, regionsChart},
	{"timers", 5000, timersChart},
	{"dag", 5000, ladderDAG},
	{"workflow", 1000, resultsWorkflow},
	{"machine", 1000, variablesMachine},
}

// BenchmarkScale reports the CPU time of generating and building a large document,
// and each of its costs beside that of a document a tenth the size.
func BenchmarkScale(b *testing.B) {
	shop := newWorkshop(b)
	for _, w := range scaleWorkloads {
		for _, contender := range []string{"jarengen", "jarengen-typed"} {
			b.Run(w.name+"/"+contender, func(b *testing.B) {
				typed := contender != "jarengen"
				// The smaller one is built before and after, in case the machine's speed drifts.
				small, large, again := shop.build(b, w, w.size/10, typed), shop.build(b, w, w.size, typed), shop.build(b, w, w.size/10, typed)
				for unit, cost := range again.costs {
					small.costs[unit] = (small.costs[unit] + cost) / 2
				}
				if large.isChart {
					tiny := shop.build(b, w, 50, typed)
					timeCalls(b, "10ms", 9, tiny, small, large)
					b.ReportMetric(large.costs["step-ns"]/tiny.costs["step-ns"], "×step-of-50-states")
					b.ReportMetric(large.costs["session-ns"]/tiny.costs["session-ns"], "×session-of-50-states")
				}
				for unit, cost := range large.costs {
					b.ReportMetric(cost, unit)
					b.ReportMetric(cost/small.costs[unit], "×"+unit)
				}
				b.ReportMetric((large.costs["generate-s"]+large.costs["build-s"])*1e9, "ns/op")
			})
		}
	}
}

func TestScale(t *testing.T) {
	shop := newWorkshop(t)
	for _, w := range scaleWorkloads {
		t.Run(w.name, func(t *testing.T) {
			if w.name == "timers" {
				chart := shop.build(t, w, 120, true)
				timeCalls(t, "1x", 1, chart)
				require.Contains(t, chart.costs, "step-ns")
				return
			}
			dir := newLargePackage(t)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "large.json"), []byte(marshal(t, w.document(20))), 0o600))
			runIn(t, dir, shop.tool("jarengen"), "check", "large.json")
		})
	}
}

const jarengenModule = "github.com/jarengen/jarengen"

// workshop is a temporary folder with the generator and the meter.
type workshop string

func newWorkshop(tb testing.TB) workshop {
	dir := tb.TempDir()
	runIn(tb, ".", "go", "build", "-o", dir, jarengenModule+"/cmd/jarengen", "./testdata/scale/meter")
	return workshop(dir)
}

func (s workshop) tool(name string) string { return filepath.Join(string(s), name) }

// newLargePackage returns a package that the build cache has never seen, in a module that uses this checkout.
func newLargePackage(tb testing.TB) string {
	parent := tb.TempDir()
	root, err := filepath.Abs("..")
	require.NoError(tb, err)
	mod := fmt.Sprintf("module example.com/scale\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", jarengenModule, root)
	require.NoError(tb, os.WriteFile(filepath.Join(parent, "go.mod"), []byte(mod), 0o600))
	dir := filepath.Join(parent, "large")
	require.NoError(tb, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "scale", "large"))))
	return dir
}

var callTime = regexp.MustCompile(`BenchmarkCalls/([a-z]+)\S*\s+\d+\s+(\S+) ns/op`)

// builtPackage is a generated package and its figures by unit.
type builtPackage struct {
	dir     string
	isChart bool
	costs   map[string]float64
}

// build generates and builds a document.
func (s workshop) build(tb testing.TB, w scaleWorkload, size int, typed bool) builtPackage {
	dir, document, costs := newLargePackage(tb), w.document(size), map[string]float64{}
	meter := func(stage string, command ...string) {
		var nanoseconds, bytes float64
		_, err := fmt.Sscan(runIn(tb, dir, s.tool("meter"), command...), &nanoseconds, &bytes)
		require.NoError(tb, err)
		costs[stage+"-s"], costs[stage+"-MB"] = nanoseconds/1e9, bytes/1e6
	}
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "large.json"), []byte(marshal(tb, document)), 0o600))
	meter("generate", append(append([]string{s.tool("jarengen")}, scaleFlags(document, typed)...), "large.json")...)
	imports := strings.Fields(runIn(tb, dir, "go", "list", "-f", `{{join .Imports " "}}`))
	runIn(tb, dir, "go", append([]string{"build"}, imports...)...)
	meter("build", "go", "build")
	return builtPackage{dir, document["$fsm"] != nil, costs}
}

// timeCalls times the calls of charts by turns, and keeps the least of each: other work only ever adds time.
func timeCalls(tb testing.TB, benchtime string, rounds int, charts ...builtPackage) {
	for _, chart := range charts {
		runIn(tb, chart.dir, "go", "test", "-c", "-vet=off", "-o", "calls")
	}
	for range rounds {
		for _, chart := range charts {
			times := runIn(tb, chart.dir, "./calls", "-test.bench=.", "-test.benchtime="+benchtime)
			for _, match := range callTime.FindAllStringSubmatch(times, -1) {
				nanoseconds, err := strconv.ParseFloat(match[2], 64)
				require.NoError(tb, err)
				if least, seen := chart.costs[match[1]+"-ns"]; !seen || nanoseconds < least {
					chart.costs[match[1]+"-ns"] = nanoseconds
				}
			}
		}
	}
}

func scaleFlags(document object, typed bool) (flags []string) {
	if states, ok := document["States"].(object); ok {
		var tasks []string
		for i := 1; states[numbered("s", i+1)] != nil; i++ {
			tasks = append(tasks, numbered("s", i))
		}
		flags = []string{"-task=EchoV1=" + strings.Join(tasks, ",")}
	}
	switch {
	case !typed:
		return flags
	case document["$fsm"] != nil:
		return []string{"-context=Order"}
	}
	return append(flags, "-input=Order", "-tasks=Echoer")
}

func runIn(tb testing.TB, dir, name string, args ...string) string {
	var stderr strings.Builder
	cmd := exec.CommandContext(tb.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	require.NoError(tb, err, "%.2000s%.2000s", out, stderr.String())
	return string(out)
}
