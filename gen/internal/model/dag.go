package model

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// DAG is an acyclic dataflow, standalone or the work of a workflow's state.
type DAG struct {
	Nodes    []*Node // in topological order; ties keep the document's order
	Output   *Node
	Document value.Value // as lowered, for a run's identity
}

// NodeKind is a node's kind.
type NodeKind uint8

// The kinds of node.
const (
	InputNode NodeKind = iota
	ConstNode
	QueryNode // a query or a stylesheet
	TaskNode
	OutputNode
)

// Node is a node of a DAG.
type Node struct {
	ID         string
	Pointer    string // in the source document; a shorthand's nodes point at its `work`
	Index      int    // in DAG.Nodes
	Kind       NodeKind
	Checkpoint bool
	Const      value.Value
	Query      *expr.Query // a query node's query, or a task's `with`; nil for none
	Task       *Task
	Versioned  bool    // the node itself declares its task's version
	Inbound    []*Edge // in document order
}

// Edge carries a node's value to another node.
type Edge struct {
	Pointer string
	From    *Node
	Port    string      // empty for none
	Select  *expr.Query // nil for none
}
