package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// Versioned is a generated DAG or workflow.
type Versioned interface {
	TaskVersions() map[string]string
}

// Nested maps a task's name to the DAG or workflow that the task runs.
type Nested map[string]Versioned

// Check reports a name that is no versioned task of the graphs.
func (n Nested) Check(graphs ...*Graph) error {
	for _, name := range slices.Sorted(maps.Keys(n)) {
		calls := func(node Node) bool { return node.pinned() && node.Task.Name == name }
		if !slices.ContainsFunc(graphs, func(g *Graph) bool { return slices.ContainsFunc(g.Nodes, calls) }) {
			return fmt.Errorf("nested versions were given for %q, which is no versioned task of the document", name)
		}
	}
	return nil
}

func (n *Node) pinned() bool { return n.Task != nil && n.Task.Version != "" && !n.Unpinned }

// TaskVersions maps the path of each task node that declares a version to that version.
// The versions of a nested DAG or workflow stand below the node's path.
func (g *Graph) TaskVersions(nested Nested) map[string]string {
	versions := map[string]string{}
	for _, node := range g.Nodes {
		if !node.pinned() {
			continue
		}
		path := value.EscapePointer(node.ID)
		versions[path] = node.Task.Version
		if inner := nested[node.Task.Name]; inner != nil {
			for innerPath, version := range inner.TaskVersions() {
				versions[path+"/"+innerPath] = version
			}
		}
	}
	return versions
}

// VersionsValue returns task versions as a canonical object.
func VersionsValue(versions map[string]string) value.Value {
	var object value.ObjectBuilder
	for _, path := range slices.SortedFunc(maps.Keys(versions), value.CompareNames) {
		object.Set(path, value.String(versions[path]))
	}
	return object.Value()
}

var identityShape = value.NewShape("document", "input", "revision", "taskVersions")

// Provenance is what a graph's checkpoints depend on, apart from the input.
type Provenance struct{ document, revision, taskVersions value.Value }

// Provenance returns that of the graph at a revision.
func (g *Graph) Provenance(revision string, nested Nested) Provenance {
	return Provenance{value.String(g.Document.Canonical()), value.String(revision), VersionsValue(g.TaskVersions(nested))}
}

// Identity returns the exact identity of a run on a canonical input.
func (p Provenance) Identity(input value.Value) value.Value {
	return identityShape.Of(p.document, value.String(input.String()), p.revision, p.taskVersions)
}
