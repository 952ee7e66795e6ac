package goflow

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// graphEmitter writes one DAG: its table, and the function that computes its nodes.
type graphEmitter struct {
	*emitter
	dag   *model.DAG
	index []string // each node's constant
	// native is the type of an input that queries read in place, as `g.input`.
	native *shape.Go
	whole  map[*model.Node]bool // the nodes whose value is needed as JSON
}

func (e *emitter) newGraph(dag *model.DAG, hint string, native *shape.Go) *graphEmitter {
	g := &graphEmitter{emitter: e, dag: dag, native: native, whole: map[*model.Node]bool{}}
	ids := make([]string, len(dag.Nodes))
	for i, node := range dag.Nodes {
		ids[i] = node.ID
		for _, edge := range node.Inbound {
			if edge.Select == nil && node.Kind != model.QueryNode {
				g.whole[edge.From] = true
			}
		}
	}
	parts := names.Distinct(ids, names.Part)
	for _, id := range ids {
		g.index = append(g.index, e.file.Private(hint+"Node"+parts[id]))
	}
	return g
}

// inPlace reports whether queries read the node from the caller's own Go value.
// A checkpoint has to be read as JSON, since it may have been restored.
func (g *graphEmitter) inPlace(node *model.Node) bool {
	return g.native != nil && node.Kind == model.InputNode && !node.Checkpoint
}

// computed reports whether the node does more than pass a value on.
func (g *graphEmitter) computed(node *model.Node) bool {
	if node.Kind == model.InputNode {
		return g.native != nil && (node.Checkpoint || g.whole[node])
	}
	return node.Kind == model.ConstNode || node.Query != nil || node.Inbound[0].Port != "" || node.Inbound[0].Select != nil
}

func (g *graphEmitter) hasEvaluator() bool { return slices.ContainsFunc(g.dag.Nodes, g.computed) }

func (g *graphEmitter) declareTable(name, about string) {
	g.file.Add(indexes(0, g.index))
	rows := make([]jen.Code, len(g.dag.Nodes))
	for i, node := range g.dag.Nodes {
		rows[i] = jen.Id(g.index[i]).Op(":").Values(g.row(node)...)
	}
	var table fields
	table.set("Output", jen.Id(g.index[g.dag.Output.Index]))
	table.set("Nodes", jen.Index().Qual(gofile.Graph, "Node").Add(gofile.Lines(rows...)))
	g.file.Add(gofile.Doc("%s is the graph of %s.", name, about)).
		Var().Id(name).Op("=").Qual(gofile.Graph, "Graph").Add(gofile.Lines(table...)).Line()
}

func (g *graphEmitter) row(node *model.Node) fields {
	var row fields
	row.set("ID", jen.Lit(node.ID))
	row.set("Pointer", jen.Lit(node.Pointer))
	if len(node.Inbound) > 0 {
		row.set("From", jen.Index().Int().ValuesFunc(func(list *jen.Group) {
			for _, edge := range node.Inbound {
				list.Id(g.index[edge.From.Index])
			}
		}))
	}
	if node.Task != nil {
		row.set("Task", g.tasks.ref(node.Task))
		row.flag("Unpinned", node.Task.Version != "" && !node.Versioned)
	}
	row.flag("Computed", g.computed(node))
	row.flag("Checkpoint", node.Checkpoint)
	if node.Checkpoint {
		row.set("Check", g.conv.Conforms(g.types.Nodes[node]))
	}
	return row
}

// declareEvaluator writes the graph's graph.Evaluator, as a method if there is a receiver.
func (g *graphEmitter) declareEvaluator(receiver *gofile.Param, name, about string) {
	var cases []gofile.Case
	for i, node := range g.dag.Nodes {
		if g.computed(node) {
			cases = append(cases, gofile.Case{Value: i, Label: jen.Id(g.index[i]), Comment: node.Pointer, Body: g.compute(node)})
		}
	}
	g.file.Add(gofile.Switch{
		Doc:      name + " gives the value of a node of " + about + ", or what its task is called with.",
		Receiver: receiver,
		Name:     name,
		Params: []gofile.Param{
			ctxParam(), {Name: "node", Type: jen.Int()}, {Name: "r", Type: jen.Op("*").Qual(gofile.Graph, "Frame")},
		},
		Results: []jen.Code{jen.List(jen.Id("input"), jen.Id("with")).Add(gofile.ValueType()), jen.Id("_").Error()},
		Subject: jen.Id("node"),
		Cases:   cases,
		After:   []jen.Code{jen.Return(jen.Id("input"), jen.Id("with"), jen.Nil())},
	}.Declare())
}

func nodeEnv() goexpr.Env { return env(jen.Id("input"), jen.Id("with")) }

func assign(name string, fragment goexpr.Fragment) []jen.Code {
	return append(fragment.Stmts, jen.Id(name).Op("=").Add(fragment.Code))
}

func (g *graphEmitter) compute(node *model.Node) []jen.Code {
	switch node.Kind {
	case model.InputNode:
		return assign("input", g.queries.Whole(g.nativeInput(), nodeEnv()))
	case model.ConstNode:
		return []jen.Code{jen.Id("input").Op("=").Add(g.file.Constant(node.Const))}
	default:
	}
	scope, selections := g.scope(node)
	var body []jen.Code
	if node.Kind == model.QueryNode {
		body = assign("input", g.queries.Value(node.Query, scope, nodeEnv()))
	} else if body = assign("input", g.queries.Whole(scope, nodeEnv())); node.Query != nil {
		body = append(body, assign("with", g.queries.Value(node.Query, dynamic(jen.Id("input")), nodeEnv()))...)
	}
	var selects []jen.Code
	for _, selection := range selections {
		selects = append(selects, selection.statements()...)
	}
	return append(selects, body...)
}

func (g *graphEmitter) nativeInput() goexpr.Binding {
	return goexpr.Binding{Code: func() jen.Code { return jen.Id("g").Dot("input") }, Native: g.native, Pointer: true}
}

// selection is the `select` of an edge, which is evaluated even if nothing reads it, since it may fail.
type selection struct {
	name     string
	fragment goexpr.Fragment
	read     bool
}

func (s *selection) statements() []jen.Code {
	switch {
	case s.read:
		return append(s.fragment.Stmts, jen.Id(s.name).Op(":=").Add(s.fragment.Code).Dot("OrNull").Call())
	case s.fragment.CanFail:
		return append(s.fragment.Stmts, jen.Id("_").Op("=").Add(s.fragment.Code))
	}
	return nil
}

// scope binds a node's `$` to what its edges deliver.
func (g *graphEmitter) scope(node *model.Node) (goexpr.Binding, []*selection) {
	var (
		ports      []goexpr.Member
		selections []*selection
	)
	for i, edge := range node.Inbound {
		delivered := dynamic(jen.Id("r").Dot("Values").Index(jen.Id(g.index[edge.From.Index])))
		if g.inPlace(edge.From) && (edge.Select != nil || node.Kind == model.QueryNode) {
			delivered = g.nativeInput()
		}
		if edge.Select != nil {
			s := &selection{name: "edge" + strconv.Itoa(i), fragment: g.queries.Value(edge.Select, delivered, nodeEnv())}
			selections = append(selections, s)
			delivered = goexpr.Binding{Code: func() jen.Code {
				s.read = true
				return jen.Id(s.name)
			}}
		}
		if edge.Port == "" {
			return delivered, selections
		}
		ports = append(ports, goexpr.Member{Name: edge.Port, Binding: delivered})
	}
	if node.Kind == model.TaskNode {
		return g.taskPorts(ports), selections
	}
	return goexpr.Object(ports...), selections
}

// taskPorts binds the input of a task, which is always needed whole, and never in place.
func (g *graphEmitter) taskPorts(ports []goexpr.Member) goexpr.Binding {
	names, values := make([]string, len(ports)), make([]jen.Code, len(ports))
	for i, port := range ports {
		names[i], values[i] = port.Name, port.Binding.Code()
	}
	return dynamic(jen.Id("r").Dot("Ports").Dot("Object").Call(g.file.Shape(names), jen.List(values...)))
}
