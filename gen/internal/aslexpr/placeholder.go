package aslexpr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// Placeholder matches a `${Name}`, and captures the name.
var Placeholder = regexp.MustCompile(`\$\{([^{}]+)\}`)

// HasPlaceholder reports whether the node is a string with a placeholder that is filled at run time.
// It records neither a setting nor a fault.
func (l *Lowerer) HasPlaceholder(node doc.Node) bool {
	text, _ := node.Value.Text()
	return l.hasPlaceholder(text)
}

func (l *Lowerer) hasPlaceholder(text string) bool {
	return slices.ContainsFunc(Placeholder.FindAllStringSubmatch(text, -1), func(found []string) bool {
		return !slices.Contains(l.Literal, found[1])
	})
}

// Number lowers a number, or a string with placeholders that is to spell one. It refuses anything else.
func (l *Lowerer) Number(node doc.Node) expr.Expr {
	if node.Value.Kind() == value.KindNumber {
		return literal(node.Pointer, node.Value)
	}
	if !l.HasPlaceholder(node) {
		return l.refuse(BadOperand, node, "expected a number, found %s", describe(node))
	}
	text, _ := node.Value.Text()
	return numberIn(node.Pointer, l.Data(node), text)
}

func numberIn(pointer string, text expr.Expr, source string) expr.Expr {
	return required(pointer, expr.NewCall(pointer, "parse-number", text), source+" is not set to a number")
}

// textBuilder makes a string of fixed and computed parts.
type textBuilder struct {
	pointer string
	parts   []expr.Expr
	fixed   strings.Builder // what follows the parts
}

func (s *scanner) newText() *textBuilder { return &textBuilder{pointer: s.pointer} }

func (t *textBuilder) write(text string) { t.fixed.WriteString(text) }

func (t *textBuilder) add(part expr.Expr) {
	if text, ok := expr.Constant(part).Text(); ok {
		t.write(text)
		return
	}
	t.flush()
	t.parts = append(t.parts, part)
}

func (t *textBuilder) flush() {
	if t.fixed.Len() > 0 {
		t.parts = append(t.parts, literal(t.pointer, value.String(t.fixed.String())))
		t.fixed.Reset()
	}
}

func (t *textBuilder) done() expr.Expr {
	switch t.flush(); len(t.parts) {
	case 0:
		return literal(t.pointer, value.String(""))
	case 1:
		return t.parts[0]
	}
	return expr.NewCall(t.pointer, "$concat", t.parts...)
}

// atPlaceholder passes over `${}`, which in States.Format is a dollar sign before a value.
func (s *scanner) atPlaceholder() bool { return s.at("${") && !s.at("${}") }

// placeholder reads one, as a string. It must close before any quote that would end the text around it.
func (s *scanner) placeholder(quote string) expr.Expr {
	mark := s.rest
	s.take("${")
	end := strings.IndexAny(s.rest, "{}"+quote)
	if end < 0 || s.rest[end] != '}' {
		return s.failAt(mark, BadPlaceholder, "the placeholder has no closing '}'")
	}
	name := s.rest[:end]
	if s.take(name + "}"); slices.Contains(s.Literal, name) {
		return s.literal(value.String(s.since(mark)))
	}
	return s.setting(s.pointer, name)
}

// setting reads the string that fills a placeholder.
func (l *Lowerer) setting(pointer, name string) expr.Expr {
	if l.settings == nil {
		l.settings = map[string]bool{}
	}
	l.settings[name] = true
	return expr.NewCall(pointer, "spell", member(pointer, Root(pointer, model.RootSettings), name))
}

// numberPlaceholder reads one that stands for a number.
func (s *scanner) numberPlaceholder() expr.Expr {
	mark := s.rest
	text := s.placeholder("")
	if expr.Constant(text).Exists() {
		return s.failAt(mark, BadPlaceholder, "a placeholder that stays text cannot stand for a number")
	}
	return numberIn(s.pointer, text, s.since(mark))
}

// character reads one, or a whole placeholder, into text.
func (s *scanner) character(text *textBuilder, quote string) {
	if s.atPlaceholder() {
		text.add(s.placeholder(quote))
	} else {
		text.write(s.next())
	}
}

// plain reads all that is left as text with placeholders.
func (s *scanner) plain() expr.Expr {
	text := s.newText()
	for s.rest != "" {
		s.character(text, "")
	}
	return text.done()
}
