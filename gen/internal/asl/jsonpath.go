package asl

import (
	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// jsonPath composes a state's input and output processing out of paths and templates.
type jsonPath struct {
	s        *stateChecker
	lower    *aslexpr.Lowerer
	input    expr.Expr // the raw input
	result   expr.Expr
	selected expr.Expr // what InputPath selects
	passed   expr.Expr // the output of a state that has no result
}

func newJSONPath(s *stateChecker) *jsonPath {
	pointer := s.state.Pointer
	p := &jsonPath{s: s, lower: s.lower, input: aslexpr.Root(pointer, model.RootInput), result: aslexpr.Root(pointer, model.RootResult)}
	p.selected = p.selectFrom("InputPath", p.input)
	if !p.hasResult() {
		p.passed = p.selectFrom("OutputPath", p.selected)
		p.put(s.fields, p.result) // the founding grammar allows one here, and gives it no meaning
	}
	return p
}

func (p *jsonPath) hasResult() bool {
	kind := p.s.state.Type
	return kind == model.PassState || kind == model.TaskState || kind == model.ParallelState || kind == model.MapState
}

func isDefault(path doc.Node) bool { return !path.Exists() || text(path) == "$" }

// unless is nil for an expression that only says what the default does.
func unless(byDefault, e expr.Expr) expr.Expr {
	if e == byDefault {
		return nil
	}
	return e
}

func (p *jsonPath) selectFrom(field string, data expr.Expr) expr.Expr {
	if path := p.s.fields.Member(field); !isDefault(path) {
		return p.lower.Select(path, data)
	}
	return data
}

func (p *jsonPath) put(way doc.Node, result expr.Expr) expr.Expr {
	if path := way.Member("ResultPath"); !isDefault(path) {
		return p.lower.Put(path, p.input, result)
	}
	return result
}

// build applies a template, if there is one.
func (p *jsonPath) build(template doc.Node, data expr.Expr) expr.Expr {
	if template.Exists() {
		return p.lower.Template(template, data)
	}
	return data
}

func (p *jsonPath) assign(way doc.Node, data expr.Expr) expr.Expr {
	if assign := way.Member("Assign"); assign.Value.Len() > 0 {
		return p.lower.Template(assign, data)
	}
	return nil
}

func (p *jsonPath) arguments() expr.Expr {
	fields := p.s.fields
	if p.s.state.Type == model.MapState {
		if path := fields.Member("ItemsPath"); !isDefault(path) {
			return p.lower.Reference(path, p.selected)
		}
		return unless(p.input, p.selected)
	}
	effective := p.build(fields.Member("Parameters"), p.selected)
	if result := fields.Member("Result"); result.Exists() {
		return aslexpr.Let(result.Pointer, effective, func(expr.Expr) expr.Expr { return p.lower.Data(result) })
	}
	return unless(p.input, effective)
}

func (p *jsonPath) exit(way doc.Node) (output, assign expr.Expr) {
	if !p.hasResult() {
		return unless(p.input, p.passed), p.assign(way, p.selected)
	}
	output = p.selectFrom("OutputPath", p.put(way, p.build(way.Member("ResultSelector"), p.result)))
	return unless(p.result, output), p.assign(way, p.result)
}

func (p *jsonPath) catch(catcher doc.Node) (output, assign expr.Expr) {
	return unless(p.result, p.put(catcher, p.result)), p.assign(catcher, p.result)
}

func (p *jsonPath) test(rule doc.Node) expr.Expr {
	if p.s.Only2016 {
		return p.lower.Rule(rule, p.selected, "Next")
	}
	return p.lower.Rule(rule, p.selected, "Next", "Assign")
}

func (p *jsonPath) template(n doc.Node) expr.Expr {
	if _, isText := n.Value.Text(); isText {
		p.s.fail(n, codeLanguage, "in JSONPath this must be an object, not an expression of JSONata")
		return nil
	}
	return unless(p.selected, p.build(n, p.selected))
}

func (p *jsonPath) given(n doc.Node, kind fieldKind) expr.Expr {
	if p.s.state.Type != model.WaitState {
		return p.s.spelt(n, kind)
	}
	// An InputPath that finds nothing fails the state before it waits.
	return aslexpr.Let(n.Pointer, p.selected, func(expr.Expr) expr.Expr { return p.s.spelt(n, kind) })
}

func (p *jsonPath) computed(n doc.Node, kind fieldKind) expr.Expr {
	if kind == textField {
		return p.lower.ReferenceOrCall(n, p.selected)
	}
	return p.lower.Reference(n, p.selected)
}
