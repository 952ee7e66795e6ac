// Command table runs the benchmarks and prints their medians and ratios as Markdown.
//
// Usage, in the bench folder:
//
//	go run ./table [-count N] [-benchtime D] [GROUP[/workload[/contender]]...]
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"
)

const benchmarks = "github.com/jarengen/jarengen/bench"

func main() {
	log.SetFlags(0)
	count := flag.Int("count", 5, "how many measurements to take the median of")
	benchtime := flag.Duration("benchtime", 500*time.Millisecond, "the length of one measurement")
	flag.Parse()
	if err := run(flag.Args(), *count, *benchtime); err != nil {
		log.Fatal("table: ", err)
	}
}

func run(selection []string, count int, benchtime time.Duration) error {
	var output bytes.Buffer
	// Whole rounds, unlike go test's -count, spread a passing disturbance over all contenders.
	for range count {
		// Only -v shows why a contender was skipped.
		cmd := exec.Command("go", "test", "-v", "-run=^$", "-timeout=0",
			"-bench="+pattern(selection), "-benchtime="+benchtime.String(), benchmarks)
		cmd.Stdout, cmd.Stderr = io.MultiWriter(&output, os.Stderr), os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("running the benchmarks: %w", err)
		}
	}
	rows := parse(output.String())
	if len(rows) == 0 {
		return errors.New("no benchmark ran; name a group such as Chart, or a workload such as Chart/ring")
	}
	fmt.Print(markdown(rows))
	return nil
}

// pattern returns the -bench expression for names such as Chart and DAG/fanout.
func pattern(selection []string) string {
	if len(selection) == 0 {
		return "."
	}
	alternatives := make([]string, len(selection))
	for i, name := range selection {
		alternatives[i] = "^Benchmark" + strings.ReplaceAll(name, "/", "$/^") + "$"
	}
	return strings.Join(alternatives, "|")
}
