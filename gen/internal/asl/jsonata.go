package asl

import (
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// jsonata checks where a JSONata state has expressions. It lowers none, for the document is refused.
type jsonata struct{ s *stateChecker }

// marks reports whether a string starts and ends as an expression does.
func marks(n doc.Node) (opened, closed bool) {
	return strings.HasPrefix(text(n), "{%"), strings.HasSuffix(text(n), "%}")
}

func (j jsonata) template(n doc.Node) expr.Expr {
	if opened, closed := marks(n); opened != closed {
		j.s.fail(n, codeValue, `an expression must start with "{%%" and end with "%%}", and this string does only one`)
	}
	for _, member := range n.Members() {
		j.template(member)
	}
	for _, item := range n.Items() {
		j.template(item)
	}
	return nil
}

func (j jsonata) arguments() expr.Expr {
	return j.template(j.s.atMostOne(j.s.fields, "Arguments", "Items"))
}

func (j jsonata) exit(way doc.Node) (output, assign expr.Expr) {
	return j.template(way.Member("Output")), j.template(way.Member("Assign"))
}

func (j jsonata) catch(catcher doc.Node) (output, assign expr.Expr) { return j.exit(catcher) }

func (j jsonata) test(rule doc.Node) expr.Expr {
	allowed := []string{"Condition", "Next", "Assign", "Output", "Comment"}
	for name, field := range rule.Members() {
		if !slices.Contains(allowed, name) {
			j.s.failName(field, codeField, "a rule in JSONata cannot have the member %q%s", name, j.s.suggest(name, allowed))
		}
	}
	condition := rule.Member("Condition")
	if opened, closed := marks(condition); !condition.Exists() {
		j.s.fail(rule, codeField, `a rule in JSONata needs "Condition"`)
	} else if !opened && !closed && condition.Value.Kind() != value.KindBool {
		j.s.fail(condition, codeValue, `"Condition" must be true, false or an expression`)
	}
	return j.template(condition)
}

func (j jsonata) given(n doc.Node, kind fieldKind) expr.Expr {
	if opened, closed := marks(n); kind == timestampField && !opened && !closed && !j.s.lower.HasPlaceholder(n) {
		j.s.checkTimestamp(n)
	}
	return j.template(n)
}

// computed has nothing to do: JSONata has no twins, and they have been refused.
func (jsonata) computed(doc.Node, fieldKind) expr.Expr { return nil }
