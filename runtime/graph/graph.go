// Package graph holds the tables of a generated DAG and decides which of its nodes may run.
// It has no clock and starts no goroutine. Generated code calls it; applications use package dag.
package graph

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/value"
)

// Graph is a compiled DAG.
type Graph struct {
	Nodes  []Node // in topological order
	Output int

	once      sync.Once
	next      [][]int // each node's dependants, once for each edge
	inbound   []int32
	portCells int // the room that the port objects of all its tasks take
	index     map[string]int
}

// Node is a node of a [Graph].
type Node struct {
	ID         string
	Pointer    string
	From       []int // the source of each inbound edge
	Task       *Task // nil unless the node calls one
	Computed   bool  // the graph's Evaluator has a case for it
	Checkpoint bool
	Unpinned   bool                    // it calls its task without declaring the version
	Check      func(value.Value) error // tells whether a stored value still fits its Go type
}

// Task is a method of the application.
type Task struct {
	Index   int // what the generated Performer switches on
	Name    string
	Version string
}

// Evaluator gives a node's value, or for a task its input and `with`, from the values of earlier nodes.
type Evaluator func(ctx context.Context, node int, run *Frame) (input, with value.Value, err error)

// Performer calls a task.
type Performer func(ctx context.Context, task int, input, with value.Value) (value.Value, error)

// ErrUnknownTask is what a Performer answers to an index that is not in its table.
var ErrUnknownTask = errors.New("no such task")

// ErrNilTasks is what a Performer answers if it has nothing to call. The constructor cannot refuse that,
// for a test that scripts every task needs none.
var ErrNilTasks = errors.New("the constructor was given nil for its tasks")

// Text is canonical JSON with line breaks and tabs added, so that a change to it reads well in a diff.
type Text string

var layout = strings.NewReplacer("\n", "", "\t", "")

// Canonical returns the text without its layout.
func (t Text) Canonical() string { return layout.Replace(string(t)) }

func (g *Graph) link() {
	g.next = make([][]int, len(g.Nodes))
	g.inbound = make([]int32, len(g.Nodes))
	g.index = make(map[string]int, len(g.Nodes))
	for i, node := range g.Nodes {
		g.index[node.ID] = i
		if node.Task != nil && len(node.From) > 1 {
			g.portCells += len(node.From) + 1
		}
		g.inbound[i] = int32(len(node.From))
		for _, from := range node.From {
			g.next[from] = append(g.next[from], i)
		}
	}
}

// Find returns the index of the node with this id, or -1.
func (g *Graph) Find(id string) int {
	g.once.Do(g.link)
	if i, ok := g.index[id]; ok {
		return i
	}
	return -1
}

// Failure returns the error of a run in which the node's task or query gave err.
func (n *Node) Failure(err error) *fault.Error {
	failure := fault.Wrap(err, FailureCode(err), n.Pointer, "%s failed", n.subject())
	failure.Node = n.ID
	return failure
}

// subject names the node in an error. The format calls the one task of a work state "task", which tells nothing.
func (n *Node) subject() string {
	if n.ID == "task" && n.Task != nil {
		return "task '" + n.Task.Name + "'"
	}
	return "node '" + n.ID + "'"
}

// FailureCode is [fault.NodeFailed], unless a task's or query's error is one that nothing may catch or retry.
func FailureCode(err error) fault.Code {
	for _, code := range []fault.Code{fault.TypeMismatch, fault.TooLarge} {
		if errors.Is(err, code) {
			return code
		}
	}
	return fault.NodeFailed
}

// Storable returns the node's value as it is stored.
func (n *Node) Storable(v value.Value) (value.Value, error) {
	stored, err := value.Canonical(v)
	if err != nil {
		failure := fault.Wrap(err, fault.NotJSON, n.Pointer, "the value of %s cannot be stored", n.subject())
		failure.Node = n.ID
		return stored, failure
	}
	return stored, nil
}

// Encoded passes on the conversion of a task's result. No catch handles its error,
// since the task itself has succeeded.
func Encoded(result value.Value, err error) (value.Value, error) {
	if err != nil {
		return result, fault.Wrap(err, fault.TypeMismatch, "", "the task's result has no JSON form")
	}
	return result, nil
}

// Canceled returns the error of a run whose context has ended.
func Canceled(ctx context.Context) error {
	cause := context.Cause(ctx)
	if !errors.Is(cause, ctx.Err()) {
		cause = errors.Join(ctx.Err(), cause)
	}
	return fault.Wrap(cause, fault.Canceled, "", "the run was canceled")
}

// Fits reports whether a stored value of the node still fits its Go type.
func (n *Node) Fits(stored value.Value) error {
	if n.Check != nil {
		if err := n.Check(stored); err != nil {
			return n.Failure(err)
		}
	}
	return nil
}
