// Package bench measures generated code beside hand-written Go and other libraries.
// Its benchmarks are named BenchmarkGroup/workload/contender; "go run ./table" compares them.
package bench
