package diagram

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// name returns a document's text as it is, or quoted if a part of it would not show.
func name(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, hidden) {
		return strconv.Quote(text)
	}
	return text
}

func hidden(r rune) bool { return !unicode.IsPrint(r) }

// brief cuts a query or a value short. Names are never cut.
func brief(text string) string {
	const longest = 120
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest-1]) + "…"
	}
	return name(text)
}

// wrap breaks a label's long lines at spaces.
func wrap(label []string) []string {
	const width = 36
	var wrapped []string
	for _, text := range label {
		line := ""
		for word := range strings.SplitAfterSeq(text, " ") {
			if line != "" && len(line)+len(word) > width {
				wrapped, line = append(wrapped, strings.TrimSuffix(line, " ")), ""
			}
			line += word
		}
		wrapped = append(wrapped, line)
	}
	return wrapped
}

// title is a group's label, for which Mermaid leaves one line.
func title(label []string) string { return strings.Join(label, " · ") }

// ranked numbers the rules of a choice, where there is an order to show.
func ranked(index, count int, label string) string {
	if count == 1 {
		return label
	}
	return fmt.Sprintf("(%d) %s", index+1, label)
}

func after(milliseconds float64) string { return "after " + duration(milliseconds) }

func duration(milliseconds float64) string {
	for _, unit := range []struct {
		name string
		size float64
	}{{"d", 86400000}, {"h", 3600000}, {"min", 60000}, {"s", 1000}} {
		if milliseconds > 0 && math.Mod(milliseconds, unit.size) == 0 {
			return value.Float(milliseconds/unit.size).String() + " " + unit.name
		}
	}
	return value.Float(milliseconds).String() + " ms"
}

func guard(q *expr.Query) string {
	if q == nil {
		return ""
	}
	return "[" + brief(formula(q.Source.Value)) + "]"
}

var infixes = map[string]string{
	"$and": "and", "$or": "or", "$eq": "=", "$ne": "≠", "$lt": "<", "$le": "≤", "$gt": ">", "$ge": "≥",
	"$add": "+", "$sub": "-", "$mul": "×", "$div": "÷",
}

// formula writes a Jaren query as one would say it. What has no such form stays JSON.
func formula(query value.Value) string {
	if text, _ := query.Text(); strings.HasPrefix(text, "$") {
		return text
	}
	operator, operands := operation(query)
	switch {
	case operator == "":
		return query.String()
	case operator == "$const":
		return operands.String()
	case infixes[operator] != "" && operands.Kind() == value.KindArray && operands.Len() > 1:
		return join(operands, " "+infixes[operator]+" ", func(operand value.Value) string {
			inner, _ := operation(operand)
			return enclose(formula(operand), infixes[inner] != "" && (isLogical(inner) || !isLogical(operator)))
		})
	case operands.Kind() == value.KindArray:
		return operator[1:] + "(" + join(operands, ", ", formula) + ")"
	default:
		return operator[1:] + "(" + formula(operands) + ")"
	}
}

func operation(query value.Value) (operator string, operands value.Value) {
	if query.Kind() == value.KindObject && query.Len() == 1 && strings.HasPrefix(query.Name(0), "$") {
		return query.Name(0), query.Child(0)
	}
	return "", value.Value{}
}

func isLogical(operator string) bool { return operator == "$and" || operator == "$or" }

// comparisons are the ends of the names of a Choice rule's operators. The first that fits counts.
var comparisons = [][2]string{{"LessThanEquals", "≤"}, {"GreaterThanEquals", "≥"}, {"LessThan", "<"}, {"GreaterThan", ">"}, {"Equals", "="}, {"Matches", "matches"}}

// rule is formula for a Choice rule.
func rule(r value.Value) string {
	for member, operand := range r.Members() {
		switch operator, isPath := strings.CutSuffix(member, "Path"); {
		case member == "Condition":
			return bare(operand)
		case member == "Not":
			return "not(" + rule(operand) + ")"
		case member == "And" || member == "Or":
			return join(operand, " "+strings.ToLower(member)+" ", func(inner value.Value) string {
				return enclose(rule(inner), inner.Member("And").Exists() || inner.Member("Or").Exists())
			})
		case strings.HasPrefix(member, "Is"):
			verb := " is "
			if holds, ok := operand.Bool(); ok && !holds {
				verb = " is not "
			}
			return bare(r.Member("Variable")) + verb + strings.ToLower(member[len("Is"):])
		default:
			right := operand.String()
			if isPath {
				right = bare(operand)
			}
			for _, c := range comparisons {
				if strings.HasSuffix(operator, c[0]) {
					return bare(r.Member("Variable")) + " " + c[1] + " " + right
				}
			}
		}
	}
	return bare(r)
}

// bare writes a string without its quotes, and JSONata without its marks.
func bare(v value.Value) string {
	if text, ok := v.Text(); ok {
		if source, opened := strings.CutPrefix(text, "{%"); opened && strings.HasSuffix(source, "%}") {
			return strings.TrimSpace(strings.TrimSuffix(source, "%}"))
		}
		return text
	}
	return v.String()
}

func join(list value.Value, separator string, write func(value.Value) string) string {
	var parts []string
	for _, item := range list.Items() {
		parts = append(parts, write(item))
	}
	return strings.Join(parts, separator)
}

func enclose(text string, needed bool) string {
	if needed {
		return "(" + text + ")"
	}
	return text
}
