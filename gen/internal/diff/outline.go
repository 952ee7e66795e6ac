package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// outline is a document of any format as a list of parts.
type outline struct {
	format, stored string
	identity       string // the text that decides a revision; a chart has none
	parts          []*part
}

// part is a state, a transition, a node, an edge, a task or the document's head.
type part struct {
	title  string      // several transitions may have one title
	fields value.Value // an object
	source string      // of a transition whose place among those of its state matters

	transition *model.Transition // in a chart
}

func outlineOf(document *model.Document) *outline {
	var o *outline
	switch {
	case document.Chart != nil:
		o = &outline{format: "statechart", stored: "snapshots"}
		if document.Chart.Flat {
			o.format = "flat machine"
		}
		o.chart(document.Chart)
	case document.DAG != nil:
		root := canonical(document.DAG.Document)
		o = &outline{format: "DAG", stored: "checkpoints", identity: root.String()}
		o.head(without(root, "nodes", "edges"))
		o.dag(root, "")
	case document.Workflow != nil:
		root := document.Workflow.Document
		o = &outline{format: "workflow", stored: "runs", identity: root.String()}
		o.head(without(root, "states"))
		o.steps(root.Member("states"), "")
	default:
		root := value.MustParse(document.Machine.Source)
		o = &outline{format: "state machine", stored: "runs", identity: document.Machine.Source}
		o.head(without(root, "States"))
		o.machineStates(root.Member("States"), value.Value{})
	}
	for _, task := range document.Tasks {
		o.add("task "+quote(task.Name), object().With("version", optional(task.Version)))
	}
	return o
}

func (o *outline) add(title string, fields value.Value) *part {
	p := &part{title: title, fields: canonical(fields)}
	o.parts = append(o.parts, p)
	return p
}

func (o *outline) head(fields value.Value) {
	o.add("document", fields.With("(format)", value.String(o.format)))
}

func (o *outline) transition(source, trigger string, fields value.Value) *part {
	p := o.add("transition "+source+" "+trigger, fields)
	p.source = source
	return p
}

var stateKinds = map[model.StateKind]string{
	model.Compound: "compound", model.Parallel: "parallel", model.Final: "final",
	model.ShallowHistory: "shallow history", model.DeepHistory: "deep history",
}

func (o *outline) chart(chart *model.Chart) {
	o.head(object().With("initial", stateID(chart.Initial)))
	for _, s := range chart.States {
		fields := object().With("type", optional(stateKinds[s.Kind])).With("parent", stateID(s.Parent)).
			With("initial", stateID(s.Initial)).With("entry", effects(s.Entry)).With("exit", effects(s.Exit))
		if s.Kind == model.Parallel { // their order is that of effects, and settles conflicts
			var regions value.ArrayBuilder
			for _, region := range s.Children {
				regions.Add(stateID(region))
			}
			fields = fields.With("regions", regions.Value())
		}
		o.add("state "+quote(s.ID), fields)
	}
	for _, t := range chart.Transitions {
		fields := object().With("to", stateID(t.To)).With("guard", source(t.Guard)).With("effects", effects(t.Effects))
		if t.Trigger == model.After {
			fields = fields.With("ms", value.Float(t.Delay))
		}
		if t.Internal && !chart.Flat {
			fields = fields.With("type", value.String("internal"))
		}
		trigger := map[model.Trigger]string{
			model.OnEvent: "on " + quote(t.Event), model.OnAnyEvent: "on any event", model.After: "after", model.Always: "always", model.Done: "when done",
		}[t.Trigger]
		o.transition(quote(t.From.ID), trigger, fields).transition = t
	}
}

func (o *outline) dag(dag value.Value, place string) {
	for id, node := range dag.Member("nodes").Members() {
		o.add("node "+quote(id)+place, node)
	}
	for _, edge := range dag.Member("edges").Items() {
		o.add(fmt.Sprintf("edge %s to %s%s", quoted(edge.Member("from")), quoted(edge.Member("to")), place), without(edge, "from", "to"))
	}
}

func (o *outline) steps(states value.Value, prefix string) {
	for id, step := range states.Members() {
		name, dag, flow := prefix+quote(id), step.Member("work").Member("dag"), step.Member("flow")
		fields := without(step, "then", "catch", "choose", "otherwise", "on", "after")
		if dag.Exists() {
			fields = fields.With("work", without(dag, "nodes", "edges"))
		}
		if flow.Exists() {
			fields = fields.With("flow", without(flow, "states"))
		}
		o.add("state "+name, fields)
		o.dag(dag, " in "+name)
		o.steps(flow.Member("states"), name+"/")
		for _, branch := range step.Member("choose").Items() {
			o.transition(name, "choose", branch)
		}
		for _, branch := range step.Member("on").Items() {
			o.transition(name, "on "+quoted(branch.Member("event")), without(branch, "event"))
		}
		if after := step.Member("after"); after.Exists() {
			o.transition(name, "after", after)
		}
		o.targets(name, step, "to", "otherwise", "then", "catch")
	}
}

func (o *outline) machineStates(states, parent value.Value) {
	for id, state := range states.Members() {
		name, fields := quote(id), without(state, "Next", "Default", "Choices", "Catch").With("(inside)", parent)
		var scopes []value.Value
		for _, member := range []string{"ItemProcessor", "Iterator"} {
			if processor := state.Member(member); processor.Exists() {
				scopes, fields = append(scopes, processor), fields.With(member, without(processor, "States"))
			}
		}
		if branches := state.Member("Branches"); branches.Exists() {
			var heads value.ArrayBuilder
			for _, branch := range branches.Items() {
				scopes = append(scopes, branch)
				heads.Add(without(branch, "States"))
			}
			fields = fields.With("Branches", heads.Value())
		}
		o.add("state "+name, fields)
		for _, scope := range scopes {
			o.machineStates(scope.Member("States"), value.String(id))
		}
		for _, rule := range state.Member("Choices").Items() {
			o.transition(name, "Choice", rule)
		}
		o.targets(name, state, "Next", "Next", "Default")
		for _, catcher := range state.Member("Catch").Items() {
			o.transition(name, "Catch", catcher)
		}
	}
}

// targets adds the transitions that a state writes as just the name of their target.
func (o *outline) targets(name string, state value.Value, field string, members ...string) {
	for _, member := range members {
		if target := state.Member(member); target.Exists() {
			o.transition(name, member, object().With(field, target))
		}
	}
}

func object() value.Value { return value.Object() }

func without(v value.Value, names ...string) value.Value {
	var rest value.ObjectBuilder
	for name, member := range v.Members() {
		if !slices.Contains(names, name) {
			rest.Set(name, member)
		}
	}
	return rest.Value()
}

func optional(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.String(text)
}

func stateID(s *model.State) value.Value {
	if s == nil {
		return value.Value{}
	}
	return value.String(s.ID)
}

func source(q *expr.Query) value.Value {
	if q == nil {
		return value.Value{}
	}
	return q.Source.Value
}

func effects(list []*model.Effect) value.Value {
	if len(list) == 0 {
		return value.Value{}
	}
	var all value.ArrayBuilder
	for _, effect := range list {
		all.Add(object().With("run", value.String(effect.Run)).With("with", source(effect.With)))
	}
	return all.Value()
}

func quote(text string) string { return strconv.Quote(text) }

func quoted(v value.Value) string {
	text, _ := v.Text()
	return quote(text)
}

func quoteAll(texts []string) string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = quote(text)
	}
	return strings.Join(all, ", ")
}
