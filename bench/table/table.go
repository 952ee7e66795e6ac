package main

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// row is every measurement of one contender on one workload.
type row struct {
	workload, contender string
	samples             map[string][]float64 // by unit
}

var resultLine = regexp.MustCompile(`(?m)^Benchmark(\S+)/(\S+?)(?:-\d+)?[ \t]+\d+[ \t]+(.+)$`)

// parse collects the results in the output of go test, in the order of their first appearance.
func parse(output string) []row {
	var rows []row
	for _, match := range resultLine.FindAllStringSubmatch(output, -1) {
		i := find(rows, match[1], match[2])
		if i < 0 {
			i, rows = len(rows), append(rows, row{match[1], match[2], map[string][]float64{}})
		}
		for pair := range slices.Chunk(strings.Fields(match[3]), 2) {
			if sample, err := strconv.ParseFloat(pair[0], 64); err == nil && len(pair) == 2 {
				rows[i].samples[pair[1]] = append(rows[i].samples[pair[1]], sample)
			}
		}
	}
	return rows
}

func find(rows []row, workload, contender string) int {
	return slices.IndexFunc(rows, func(r row) bool { return r.workload == workload && r.contender == contender })
}

// median is NaN for a unit that was not measured.
func (r row) median(unit string) float64 {
	sorted := slices.Sorted(slices.Values(r.samples[unit]))
	if len(sorted) == 0 {
		return math.NaN()
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// extras lists the benchmark's own metrics.
func (r row) extras() string {
	var extras []string
	for _, unit := range slices.Sorted(maps.Keys(r.samples)) {
		if unit != "ns/op" && unit != "allocs/op" && unit != "B/op" {
			extras = append(extras, figure(r.median(unit))+" "+unit)
		}
	}
	return strings.Join(extras, ", ")
}

func markdown(rows []row) string {
	var table strings.Builder
	table.WriteString("| Workload | Contender | Time | Allocations | Time ÷ jarengen | Time ÷ limit | Also |\n")
	table.WriteString("|---|---|--:|--:|--:|--:|---|\n")
	for _, r := range rows {
		ratio := func(contender string) string {
			i := find(rows, r.workload, contender)
			if i < 0 {
				return ""
			}
			return figure(r.median("ns/op") / rows[i].median("ns/op"))
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s | %s | %s | %s |\n", r.workload, r.contender,
			duration(r.median("ns/op")), figure(r.median("allocs/op")), ratio("jarengen"), ratio("limit"), r.extras())
	}
	return table.String()
}

// figure rounds to three significant digits.
func figure(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func duration(x float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if x < 999.5 {
			return figure(x) + " " + unit
		}
		x /= 1000
	}
	return figure(x) + " s"
}
