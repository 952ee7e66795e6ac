// Package typecheck follows the application's Go types through a document,
// and refuses what can never work with them.
package typecheck

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Types is what is known of a document's values. Every node, work step and task has an entry,
// which is [shape.AnyType] where nothing is known. A type has Go set when the value is always
// the JSON of that one bound Go type.
type Types struct {
	Nodes     map[*model.Node]*shape.Type // what a node yields
	Inputs    map[*model.Step]*shape.Type // what a work step's DAG is given
	Results   map[*model.Step]*shape.Type // a work step's entry in `results`, a caught error included
	Arguments map[*model.Task]Arguments
	Result    *shape.Type // of the DAG, workflow or machine
}

// Arguments is what a task is given, over all its uses.
type Arguments struct {
	Input, With *shape.Type
}

// Check infers the document's types and reports its faults. Without bindings it refuses nothing.
func Check(d *model.Document, b shape.Bindings, r *doc.Report) *Types {
	if b.Context == nil && b.Input == nil && len(b.Events) == 0 && len(b.Tasks) == 0 && len(b.Funcs) == 0 {
		return unknownTypes(d)
	}
	return check(d, b, r)
}

// Infer is like [Check], but reports nothing, and works out what it can even without bindings.
func Infer(d *model.Document, b shape.Bindings) *Types { return check(d, b, &doc.Report{}) }

func check(d *model.Document, b shape.Bindings, r *doc.Report) *Types {
	c, types := &checker{bindings: b, report: r}, newTypes()
	switch {
	case d.Chart != nil:
		c.checkChart(d.Chart)
	case d.DAG != nil:
		c.checkDAG(d.DAG, types)
	case d.Workflow != nil:
		c.checkWorkflow(d.Workflow, types)
	case d.Machine != nil:
		c.checkMachine(d.Machine, types)
	}
	// No run ever ends, or the generated API could not spell the result's type.
	if result := types.Result; result.Form == shape.Never || result.Go != nil && !shape.CanSpell(result.Go.Type, result.Go.Home) {
		types.Result = shape.AnyType
	}
	return types
}

// The codes of the faults that types reveal.
const (
	codeNoPath     = "JG1101"
	codeNeverHolds = "JG1102"
	codeTimeAsText = "JG1103"
	codeBadOperand = "JG1104"
	codeMisfit     = "JG1105"
)

type checker struct {
	bindings shape.Bindings
	report   *doc.Report // nil while types are not final, or are those of only one way to a query
	faults   int

	definite         bool        // a query gives exactly one item or fails, as in the States Language
	variablesInScope *shape.Type // a machine's, in the query at hand
}

func (c *checker) refuse(code, pointer, message string) {
	if c.report != nil {
		c.faults++
		c.report.Add(doc.Diagnostic{Code: code, Pointer: pointer, Message: message})
	}
}

// quietly runs f without refusing anything.
func (c *checker) quietly(f func()) {
	report := c.report
	c.report = nil
	f()
	c.report = report
}

func (t *Types) record(dag *model.DAG, run dagRun) {
	for i, node := range dag.Nodes {
		t.Nodes[node] = run.nodes[i]
	}
	for _, use := range run.calls {
		all := use.Arguments
		if earlier, ok := t.Arguments[use.node.Task]; ok {
			all = Arguments{shape.Join(earlier.Input, use.Input), shape.Join(earlier.With, use.With)}
		}
		t.Arguments[use.node.Task] = all
	}
}

func newTypes() *Types {
	return &Types{
		Nodes:     map[*model.Node]*shape.Type{},
		Inputs:    map[*model.Step]*shape.Type{},
		Results:   map[*model.Step]*shape.Type{},
		Arguments: map[*model.Task]Arguments{},
		Result:    shape.AnyType,
	}
}

func unknownTypes(d *model.Document) *Types {
	t := newTypes()
	addNodes := func(dag *model.DAG) {
		for _, node := range dag.Nodes {
			t.Nodes[node] = shape.AnyType
		}
	}
	for _, task := range d.Tasks {
		t.Arguments[task] = Arguments{shape.AnyType, shape.AnyType}
	}
	switch {
	case d.DAG != nil:
		addNodes(d.DAG)
	case d.Workflow != nil:
		for _, step := range d.Workflow.Steps {
			if step.Kind == model.WorkStep {
				t.Inputs[step], t.Results[step] = shape.AnyType, shape.AnyType
				addNodes(step.Work)
			}
		}
	}
	return t
}
