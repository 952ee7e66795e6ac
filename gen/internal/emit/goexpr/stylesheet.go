package goexpr

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/names"
)

const jsltPackage = gofile.Query + "/jslt"

// The parameters of a stylesheet's functions.
var theRun, theNode = primary("run"), primary("node")

func jsltName(name string) *code { return qualified(jsltPackage, name) }

// sheet writes the functions of one stylesheet: a matcher, and one for each mode and rule that can be reached.
type sheet struct {
	*expr.Stylesheet
	compiler *Compiler
	marks    *markTable
}

func (b *builder) stylesheet(e *expr.Stylesheet) item {
	s, ctx := &sheet{e, b.Compiler, newMarkTable(e)}, call(qualified("context", "Background"))
	if b.env.Context != nil {
		ctx = lazy(func() jen.Code { return b.env.Context })
	}
	result := maybeValue(b.try("result", call(jsltName("Transform"), ctx, b.value(b.root), s.mode(e.Modes[0]), s.matcher())))
	result.built = true
	return result
}

// function returns the name of a function of a run and a node. It is declared once the name is used.
func (s *sheet) function(key any, hint, about string, results jen.Code, body func() []jen.Code) *code {
	return lazy(func() *jen.Statement {
		return jen.Id(s.compiler.file.Hoist(fmt.Sprintf("stylesheet %T %[1]p", key), hint, func(name string) jen.Code {
			return gofile.Doc("%s %s.", name, about).Func().Id(name).Params(
				jen.Id("run").Op("*").Qual(jsltPackage, "Run"), jen.Id("node").Op("*").Qual(jsltPackage, "Node"),
			).Add(results).Block(body()...)
		}))
	})
}

func templateResults() jen.Code { return jen.Params(jen.Qual(jsltPackage, "Items"), jen.Error()) }

// begin starts the body of a function in which `$` is root. A failure returns results and then the error.
func (s *sheet) begin(root *code, results ...jen.Code) *builder {
	b := New(s.compiler.file, s.compiler.conv).begin(Binding{}, Env{
		Context: jen.Id("run").Dot("Context"),
		Fail:    func(err jen.Code) jen.Code { return jen.Return(jen.List(results...), err) },
	})
	b.root = nodeValue(root)
	return b
}

func nodeValue(node *code) item { return newItem(asValue, primary("%s.Value", node)) }

func rootNode() *code { return primary("%s.Root", theRun) }

func (s *sheet) mode(mode *expr.Mode) *code {
	about := fmt.Sprintf("dispatches a value in the mode %q of the stylesheet at %s", mode.Name, s.Pointer)
	hint := "Mode" + names.Part(mode.Name)
	if mode.Name == "" {
		hint, about = "Mode", "dispatches a value in the unnamed mode of the stylesheet at "+s.Pointer
	}
	return s.function(mode, hint, about, templateResults(), func() []jen.Code { return s.dispatch(mode) })
}

// dispatch tries the mode's rules by rank.
func (s *sheet) dispatch(mode *expr.Mode) []jen.Code {
	render := renderer{namer{}}.code
	var cases []jen.Code
	when := func(cond *code, comment string, result *code) {
		cases = append(cases, jen.Case(render(cond)).Block(gofile.Comment("%s", comment), jen.Return(render(result))))
	}
	otherwise := func(result *code) []jen.Code {
		if cases == nil {
			return []jen.Code{jen.Return(render(result))}
		}
		return []jen.Code{jen.Switch().Block(cases...), jen.Return(render(result))}
	}
	taken := map[*mark]bool{}
	for i := range mode.Rules {
		rule := &mode.Rules[i]
		fire := theRun.method("Fire", quote(rule.Pointer), s.rule(rule), theNode)
		if rule.Match == nil {
			return otherwise(fire)
		}
		if m := s.marks.of[rule.Match]; !taken[m] {
			taken[m] = true
			when(m.on(theNode), "Matches "+rule.Pattern, fire)
		}
	}
	switch mode.Unmatched {
	case expr.Strict:
		return otherwise(theRun.method("Refuse", quote(mode.Pointer), quote(mode.Name), theNode))
	case expr.Fresh:
		return otherwise(theRun.method("Fresh", quote(mode.Pointer), s.mode(mode), theNode))
	default:
	}
	unchanged, deeper := commas(call(jsltName("One"), nodeValue(theNode).code), null), s.marks.mayMatchInside(mode)
	if deeper != no {
		when(deeper, "A rule may match further in.", theRun.method("Share", quote(mode.Pointer), s.mode(mode), theNode))
	}
	return otherwise(unchanged)
}

func (s *sheet) rule(rule *expr.Rule) *code {
	about := "is the body of the rule at " + rule.Pointer
	return s.function(rule, "Rule"+strconv.Itoa(rule.Number), about, templateResults(), func() []jen.Code {
		b := s.begin(theNode, jen.Qual(jsltPackage, "Items").Values())
		if expr.Find[*expr.Apply](rule.Body) != nil {
			b.rule = &applyingRule{sheet: s}
		}
		b.set(s.Input, sequence{item: nodeValue(rootNode())})
		b.set(s.Location, sequence{item: newItem(asValue, theNode.method("Path"))})
		var result *code
		if isMany(rule.Body) {
			result = call(jsltName("Many"), b.values(b.evaluate(rule.Body)))
		} else {
			result = call(jsltName("One"), b.value(b.item(rule.Body)))
		}
		body := b.finish(result)
		return append(body.Stmts, jen.Return(body.Code, jen.Nil()))
	})
}
