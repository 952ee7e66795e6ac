// Package model holds checked documents in the form that binding and emitting work on.
// Every reference in a model is resolved.
package model

import "github.com/jarengen/jarengen/gen/internal/expr"

// Document is one checked document. Exactly one of Chart, DAG, Workflow and Machine is set.
type Document struct {
	Chart    *Chart
	DAG      *DAG
	Workflow *Workflow
	Machine  *Machine
	Tasks    []*Task          // sorted by name
	Calls    []*expr.HostCall // every `$call` in its queries
}

// Task is a host function that a document calls. All uses of one name share a Task.
type Task struct {
	Name    string
	Version string // empty when the document declares none
	Method  string // its name in Go
	HasWith bool   // some use has a `with` query
	Pointer string // its first use
}
