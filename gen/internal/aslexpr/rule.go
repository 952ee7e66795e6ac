package aslexpr

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

// comparison is an operator that compares two values of one family: String, Numeric, Timestamp or Boolean.
type comparison struct {
	family   string
	relation expr.Relation
	toPath   bool
}

const (
	isPresent     = "IsPresent"
	stringMatches = "StringMatches"
)

var (
	connectives = []string{"And", "Or", "Not"}
	comparisons = allComparisons()
	// typeTests are the rows behind the operators that are named Is and a family, or Null.
	typeTests = map[string]string{
		"IsNull": "$is-null", "IsString": "$is-string", "IsNumeric": "$is-number", "IsBoolean": "$is-boolean", "IsTimestamp": "is-timestamp",
	}
	operatorNames = slices.Concat(slices.Collect(maps.Keys(comparisons)), slices.Collect(maps.Keys(typeTests)), []string{isPresent, stringMatches})
)

func allComparisons() map[string]comparison {
	relations := map[string]expr.Relation{
		"Equals": expr.Equal, "LessThan": expr.Less, "GreaterThan": expr.Greater,
		"LessThanEquals": expr.LessOrEqual, "GreaterThanEquals": expr.GreaterOrEqual,
	}
	table := map[string]comparison{}
	for _, family := range []string{"String", "Numeric", "Timestamp", "Boolean"} {
		for name, relation := range relations {
			if family != "Boolean" || relation == expr.Equal {
				table[family+name], table[family+name+"Path"] = comparison{family, relation, false}, comparison{family, relation, true}
			}
		}
	}
	return table
}

// Rule lowers a Choice rule to a boolean, and checks all of its members and those of the rules inside it.
// The members named in others, such as Next, may stand in the outermost rule and are the caller's to check.
func (l *Lowerer) Rule(node doc.Node, data expr.Expr, others ...string) expr.Expr {
	return Let(node.Pointer, data, func(data expr.Expr) expr.Expr { return l.rule(node, data, others, 1) })
}

func (l *Lowerer) rule(node doc.Node, data expr.Expr, others []string, depth int) expr.Expr {
	switch {
	case node.Value.Kind() != value.KindObject:
		return l.refuse(BadRule, node, "a rule is an object, not %s", describe(node))
	case depth > expr.MaxNesting:
		return l.refuse(BadRule, node, "rules nest more than %d deep", expr.MaxNesting)
	}
	tests, understood := l.testsOf(node, others, depth > 1)
	if tests == nil && !understood {
		return standIn(node)
	}
	if tests == nil {
		return l.refuse(BadRule, node, "a rule needs And, Or, Not, or a Variable with an operator such as StringEquals")
	}
	for _, extra := range tests[1:] {
		l.refuseName(BadRule, node.Member(extra), "a rule has one test, and this one has %s already; join several with And or Or", tests[0])
	}
	name, operand, variable := tests[0], node.Member(tests[0]), node.Member("Variable")
	switch connects := slices.Contains(connectives, name); {
	case connects && variable.Exists() && len(tests) == 1:
		return l.refuseName(BadRule, variable, "a rule with %s has no Variable of its own", name)
	case !connects && !variable.Exists() && !understood:
		return standIn(node)
	case !connects && !variable.Exists():
		return l.refuse(BadRule, node, "a rule with %s needs a Variable", name)
	case !connects:
		return l.test(name, variable, operand, data)
	case name == "Not":
		return not(node.Pointer, l.rule(operand, data, nil, depth+1))
	case len(operand.Items()) == 0:
		return l.refuse(BadRule, operand, "%s takes an array of one or more rules, not %s", name, describe(operand))
	}
	var operands []expr.Expr
	for _, inner := range operand.Items() {
		operands = append(operands, l.rule(inner, data, nil, depth+1))
	}
	return logic(node.Pointer, name == "Or", operands...)
}

// testsOf returns the names of a rule's connectives and operators, and whether it knows all the other members.
func (l *Lowerer) testsOf(rule doc.Node, others []string, nested bool) (tests []string, understood bool) {
	understood = true
	for name, node := range rule.Members() {
		switch {
		case slices.Contains(connectives, name), slices.Contains(operatorNames, name):
			tests = append(tests, name)
		case name == "Variable", slices.Contains(others, name):
		case name == "Comment" && l.Only2016:
			l.refuseName(NotIn2016, node, "in the 2016 grammar a rule has no Comment")
		case name == "Comment":
			if node.Value.Kind() != value.KindString {
				l.refuse(BadRule, node, "a Comment is a string, not %s", describe(node))
			}
		case nested && (name == "Next" || name == "Assign"):
			l.refuseName(BadRule, node, "only the outermost rule has %s", name)
		case name == "Condition":
			understood = false
			l.refuseName(BadRule, node, "Condition belongs to JSONata, and this state uses JSONPath")
		default:
			understood = false
			known := slices.Concat(connectives, operatorNames, others, []string{"Variable", "Comment"})
			l.refuseName(BadRule, node, "a rule has no field %q%s", name, doc.Suggest(name, known))
		}
	}
	return tests, understood
}

// test lowers an operator with its Variable.
func (l *Lowerer) test(name string, variable, operand doc.Node, data expr.Expr) expr.Expr {
	read, pointer := l.readPath, operand.Pointer
	c, compares := comparisons[name]
	if l.Only2016 {
		if read = l.readReference; !compares || c.toPath {
			l.refuseName(NotIn2016, operand, "the 2016 grammar has no operator %s", name)
		}
	}
	subject := read(variable, data)
	switch {
	case c.toPath:
		return c.between(pointer, subject.value(), l.Path(operand, data))
	case compares:
		return c.with(pointer, subject.value(), l.operand(name, c.family, operand))
	case name == stringMatches:
		return expr.NewCall(pointer, "string-matches", subject.value(), l.operand(name, "String", operand))
	}
	var answer expr.Expr
	if name == isPresent {
		found, _ := subject.lookUp()
		answer = expr.NewCall(pointer, "$exists", found)
	} else {
		answer = expr.NewCall(pointer, typeTests[name], subject.value())
	}
	if wanted, _ := expr.Constant(l.operand(name, "Boolean", operand)).Bool(); !wanted {
		return not(pointer, answer)
	}
	return answer
}

// operand lowers the literal operand of an operator.
func (l *Lowerer) operand(name, family string, node doc.Node) expr.Expr {
	kind, want := node.Value.Kind(), "a "+strings.ToLower(family)
	switch family {
	case "Numeric":
		if want = "a number"; kind == value.KindNumber || l.HasPlaceholder(node) {
			return l.Number(node)
		}
	case "Timestamp":
		if want += ` such as "2016-03-14T01:59:00Z"`; aslfunc.IsTimestamp(node.Value) || l.HasPlaceholder(node) {
			return l.Data(node)
		}
	default:
		if family == "String" && kind == value.KindString || family == "Boolean" && kind == value.KindBool {
			return l.Data(node)
		}
	}
	l.Report.Add(doc.Diagnostic{
		Code: BadOperand, Pointer: node.Pointer, WantsText: family == "String",
		Message: fmt.Sprintf("%s takes %s, not %s", name, want, describe(node)),
	})
	return standIn(node)
}

// with compares left to a value that is known to be of the family.
func (c comparison) with(pointer string, left, right expr.Expr) expr.Expr {
	if c.family == "Timestamp" {
		left, right = expr.NewCall(pointer, "compare-timestamps", left, right), literal(pointer, value.Int(0))
	}
	return compare(pointer, left, c.relation, right)
}

// between compares two values of any types. Both are looked up, even if the first settles the matter.
func (c comparison) between(pointer string, left, right expr.Expr) expr.Expr {
	if c.family == "Timestamp" {
		return c.with(pointer, left, right)
	}
	return Let(pointer, left, func(left expr.Expr) expr.Expr {
		return Let(pointer, right, func(right expr.Expr) expr.Expr {
			return all(pointer, expr.NewCall(pointer, typeTests["Is"+c.family], right), c.with(pointer, left, right))
		})
	})
}
