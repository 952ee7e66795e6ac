package aslexpr

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/jsonata"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	openingMark = "{%"
	closingMark = "%}"
	statesName  = "states"
)

// Outcome is the member of `$states` that tells how a state's work ended. Most fields have none.
type Outcome string

// The outcomes.
const (
	NoOutcome   Outcome = ""
	Result      Outcome = "result"
	ErrorOutput Outcome = "errorOutput"
)

// Surroundings are what the JSONata in a field can read, beside the input and the context.
type Surroundings struct {
	Outcome Outcome
	// Assigned reports whether a state in reach sets a variable, which then hides a function of its name, but for calls.
	Assigned func(name string) bool
}

var problemCodes = map[jsonata.ProblemKind]string{
	jsonata.Syntax: BadJSONata, jsonata.Unsupported: UnsupportedJSONata, jsonata.NoInput: NoInput, jsonata.Unresolved: NoOutcomeHere,
}

// IsMarked reports whether a node is a string with the mark of an expression at either end.
func IsMarked(node doc.Node) bool {
	text, _ := node.Value.Text()
	return strings.HasPrefix(text, openingMark) || strings.HasSuffix(text, closingMark)
}

// JSONata lowers data in which any string may be an expression.
func (l *Lowerer) JSONata(node doc.Node, around Surroundings) expr.Expr {
	switch {
	case IsMarked(node):
		return l.expression(node, around)
	case node.Value.Kind() == value.KindArray:
		var parts []expr.Expr
		for _, item := range node.Items() {
			parts = append(parts, l.JSONata(item, around))
		}
		return array(node.Pointer, parts...)
	case node.Value.Kind() == value.KindObject:
		var pairs []expr.Pair
		for name, member := range node.Members() {
			pairs = append(pairs, expr.Pair{Key: l.name(name, member), Value: l.JSONata(member, around)})
		}
		return object(node.Pointer, pairs)
	}
	return l.Data(node)
}

// Condition lowers a boolean, or an expression that has to give one.
func (l *Lowerer) Condition(node doc.Node, around Surroundings) expr.Expr {
	e := l.JSONata(node, around)
	if expr.Constant(e).Kind() == value.KindBool {
		return e
	}
	return expr.NewCall(node.Pointer, "condition", e)
}

func (l *Lowerer) expression(node doc.Node, around Surroundings) expr.Expr {
	text, _ := node.Value.Text()
	source, opened := strings.CutPrefix(text, openingMark)
	source, closed := strings.CutSuffix(source, closingMark)
	if !opened || !closed {
		hint := ""
		if strings.HasSuffix(text, closingMark+"\n") {
			hint = `; it ends in a line break, which YAML leaves out after "|-" or ">-"`
		}
		return l.refuse(OneMark, node, "an expression must start with %q and end with %q, and this string does only one%s", openingMark, closingMark, hint)
	}
	names := resolver{l, around, node.Pointer}
	e, problem := jsonata.Lower(source, jsonata.Options{
		Pointer: node.Pointer, Variable: names.variable, Member: names.member, Placeholder: names.placeholder,
	})
	if problem != nil {
		before := text[:len(openingMark)+problem.Offset]
		l.Report.Add(doc.Diagnostic{Code: problemCodes[problem.Kind], Pointer: node.Pointer, After: before, Message: problem.Message})
		return standIn(node)
	}
	narrowContext(e)
	return orRaise(node.Pointer, e, aslfunc.QueryEvaluationError, "the expression's result is undefined")
}

// narrowContext makes `$states.context.Name` read only that member, so that the run builds no more
// of the object, and so that it shows whether a task is handed its token.
func narrowContext(e expr.Expr) {
	for _, call := range expr.Find[*expr.Call](e) {
		if call.Op.Name != "jsonata field" {
			continue
		}
		context, ok := call.Args[0].(*expr.Path)
		if ok && len(context.Segments) == 1 && context.Segments[0].Selectors[0] == expr.Name(model.RootContext) {
			name, _ := expr.Constant(call.Args[1]).Text()
			call.Args[0] = object(call.Pointer, []expr.Pair{{Key: call.Args[1], Value: member(call.Pointer, context, name)}})
		}
	}
}

// resolver gives meaning to the names that one expression does not bind.
type resolver struct {
	*Lowerer
	Surroundings
	pointer string
}

func (r resolver) variable(name string) (expr.Expr, error) {
	if name == statesName {
		states := &expr.Object{Info: expr.At(r.pointer)}
		for _, name := range []string{model.RootInput, model.RootContext, string(r.Outcome)} {
			if e, _ := r.member(statesName, name); e != nil {
				states.Members = append(states.Members, expr.Member{Name: name, Value: e})
			}
		}
		return states, nil
	}
	if (jsonata.InLibrary(name) || name == "eval") && !r.Assigned(name) {
		return nil, nil
	}
	return member(r.pointer, Root(r.pointer, model.RootVariables), name), nil
}

func (r resolver) member(variable, name string) (expr.Expr, error) {
	switch outcome := Outcome(name); {
	case variable != statesName || name == "":
	case name == model.RootInput || name == model.RootContext:
		return Root(r.pointer, name), nil
	case outcome == r.Outcome:
		return Root(r.pointer, model.RootResult), nil
	case outcome == Result:
		return nil, errors.New(`$states.result exists only in the "Output" and "Assign" of a Task, Parallel or Map, and not in its catchers`)
	case outcome == ErrorOutput:
		return nil, errors.New(`$states.errorOutput exists only in the "Output" and "Assign" of a catcher`)
	}
	return nil, nil
}

// bareName tells a placeholder from `${key: value}`, which groups the context.
var bareName = regexp.MustCompile(`^[\pL\pN_.-]+(::\w+)*$`)

func (r resolver) placeholder(name string, inString bool) expr.Expr {
	if slices.Contains(r.Literal, name) || !inString && !bareName.MatchString(name) {
		return nil
	}
	if inString {
		return r.setting(r.pointer, name)
	}
	return numberIn(r.pointer, r.setting(r.pointer, name), "${"+name+"}")
}
