package asl

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// jsonata lowers the fields of a JSONata state, each of which is one piece of data with expressions in it.
type jsonata struct{ s *stateChecker }

func (j jsonata) around(outcome aslexpr.Outcome) aslexpr.Surroundings {
	return aslexpr.Surroundings{Outcome: outcome, Assigned: j.s.scope.reaches}
}

func (j jsonata) data(n doc.Node, outcome aslexpr.Outcome) expr.Expr {
	if !n.Exists() {
		return nil
	}
	return j.s.lower.JSONata(n, j.around(outcome))
}

func (j jsonata) template(n doc.Node) expr.Expr { return j.data(n, aslexpr.NoOutcome) }

func (j jsonata) arguments() expr.Expr {
	return j.template(j.s.atMostOne(j.s.fields, "Arguments", "Items"))
}

func (j jsonata) exit(way doc.Node) (output, assign expr.Expr) {
	if kind := j.s.state.Type; kind == model.TaskState || kind == model.ParallelState || kind == model.MapState {
		return j.leave(way, aslexpr.Result)
	}
	return j.leave(way, aslexpr.NoOutcome)
}

func (j jsonata) catch(catcher doc.Node) (output, assign expr.Expr) {
	return j.leave(catcher, aslexpr.ErrorOutput)
}

func (j jsonata) leave(way doc.Node, outcome aslexpr.Outcome) (output, assign expr.Expr) {
	if variables := way.Member("Assign"); variables.Value.Len() > 0 {
		assign = j.data(variables, outcome)
	}
	return j.data(way.Member("Output"), outcome), assign
}

func (j jsonata) test(rule doc.Node) expr.Expr {
	allowed := []string{"Condition", "Next", "Assign", "Output", "Comment"}
	for name, field := range rule.Members() {
		if !slices.Contains(allowed, name) {
			j.s.failName(field, codeField, "a rule in JSONata cannot have the member %q%s", name, j.s.suggest(name, allowed))
		}
	}
	switch condition := rule.Member("Condition"); {
	case !condition.Exists():
		j.s.fail(rule, codeField, `a rule in JSONata needs "Condition"`)
	case aslexpr.IsMarked(condition) || condition.Value.Kind() == value.KindBool:
		return j.s.lower.Condition(condition, j.around(aslexpr.NoOutcome))
	case j.s.fixed(condition, `"Condition"`):
		j.s.fail(condition, codeValue, `"Condition" must be true, false or an expression`)
	}
	return nil
}

func (j jsonata) given(n doc.Node, kind fieldKind) expr.Expr {
	if aslexpr.IsMarked(n) {
		return j.template(n)
	}
	return j.s.spelt(n, kind)
}

// computed has nothing to do: JSONata has no twins, and they have been refused.
func (jsonata) computed(doc.Node, fieldKind) expr.Expr { return nil }
