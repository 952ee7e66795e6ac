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

// Check reports a name that is no versioned task.
func (n Nested) Check(tasks []Task) error {
	for _, name := range slices.Sorted(maps.Keys(n)) {
		if !slices.ContainsFunc(tasks, func(task Task) bool { return task.Name == name && task.Version != "" }) {
			return fmt.Errorf("nested versions were given for %q, which is no versioned task of the document", name)
		}
	}
	return nil
}

// TaskVersions maps the path of each task node that declares a version to that version.
// The versions of a nested DAG or workflow stand below the node's path.
func (g *Graph) TaskVersions(nested Nested) map[string]string {
	versions := map[string]string{}
	for _, node := range g.Nodes {
		if node.Task == nil || node.Task.Version == "" || node.Unpinned {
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

// NewProvenance returns that of a canonical document at a revision.
func NewProvenance(document, revision string, taskVersions map[string]string) Provenance {
	return Provenance{value.String(document), value.String(revision), VersionsValue(taskVersions)}
}

// Identity returns the exact identity of a run on a canonical input.
func (p Provenance) Identity(input value.Value) value.Value {
	return identityShape.Of(p.document, value.String(input.String()), p.revision, p.taskVersions)
}
