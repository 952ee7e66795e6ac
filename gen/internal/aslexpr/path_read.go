package aslexpr

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

const quotes = `'"`

var integer = regexp.MustCompile(`^-?[0-9]+`)

// IsVariableName reports whether Assign may set a variable of this name.
func IsVariableName(name string) bool {
	const longest = 80
	return name != "" && name != "states" && identifier(name) == name && utf8.RuneCountInString(name) <= longest
}

// identifier returns the Unicode identifier that text begins with, if any.
func identifier(text string) string {
	for i, r := range text {
		starts := unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		continues := i > 0 && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
		if !starts && !continues || unicode.Is(unicode.Pattern_Syntax, r) {
			return text[:i]
		}
	}
	return text
}

// path reads one. A name after a dot ends at any of stops, too.
func (s *scanner) path(stops string) path {
	mark, p := s.rest, path{pointer: s.pointer, start: s.data}
	switch {
	case s.atPlaceholder():
		s.fail(BadPlaceholder, "a path is compiled, so a setting cannot stand for all of it; fill the placeholder with -define")
	case s.item != nil && s.take("@"):
		p.start = s.item
	case s.take("$$"):
		p.start = Root(s.pointer, model.RootContext)
	case s.take("$"):
		if name := identifier(s.rest); s.take(name) && name != "" {
			p.start, p.variable = member(s.pointer, Root(s.pointer, model.RootVariables), name), true
		}
	default:
		s.expected(BadPath, "a path, which begins with '$'")
	}
	if s.Only2016 && p.start != s.data && p.start != s.item {
		s.failAt(mark, NotIn2016, "the 2016 grammar has neither the context object nor variables")
	}
	for s.atAny(".[") {
		if len(p.steps) == expr.MaxNesting {
			s.fail(BadPath, "the path has more than %d steps", expr.MaxNesting)
		}
		p.steps = append(p.steps, s.step(stops))
	}
	if s.failed {
		return path{start: s.data}
	}
	p.source = s.since(mark)
	return p
}

func (s *scanner) step(stops string) (read step) {
	descendant := s.take("..")
	if !descendant {
		s.take(".")
	}
	switch {
	case s.take("["):
		read = s.bracketed()
		s.closing(BadPath, "]")
	case s.take("*"):
		read.selector = expr.Wildcard{}
	default:
		read = step{keys: []expr.Expr{s.name(stops)}, named: true}
	}
	read.descendant = descendant
	return read
}

func (s *scanner) name(stops string) expr.Expr {
	mark, text := s.rest, s.newText()
	for ends := ".[]" + blanks + stops; s.rest != "" && !s.atAny(ends); {
		switch {
		case s.at("()"):
			return s.failAt(mark, BadPath, "a path cannot call %s(); States.ArrayLength and other intrinsics take its place", s.since(mark))
		case s.rest == `\`:
			s.fail(BadPath, "the backslash has nothing to escape")
		case s.take(`\`):
			text.write(s.next())
		default:
			s.character(text, "")
		}
	}
	switch after := strings.TrimLeft(s.rest, blanks); {
	case s.rest == mark:
		return s.expected(BadPath, "a name")
	case stops == "" && after != "" && after != s.rest:
		return s.fail(BadPath, "a name with a blank goes in brackets, as in ['a b']")
	}
	return text.done()
}

func (s *scanner) bracketed() step {
	switch {
	case s.token("*"):
		return step{selector: expr.Wildcard{}}
	case s.token("?"):
		return step{selector: s.filter()}
	case s.token(":"):
		return step{selector: s.slice(0)}
	}
	read := step{named: s.atAny(quotes)}
	for more := true; more; more = s.token(",") {
		if read.named {
			read.keys = append(read.keys, s.quoted())
		} else {
			read.keys = append(read.keys, s.index())
		}
	}
	if start, ok := expr.Constant(read.keys[0]).Int(); ok && len(read.keys) == 1 && s.token(":") {
		return step{selector: s.slice(start)}
	}
	return read
}

func (s *scanner) index() expr.Expr {
	if s.atPlaceholder() {
		return s.numberPlaceholder()
	}
	return s.literal(value.Int(s.integer("an index, a 'name', '*' or '?('")))
}

func (s *scanner) integer(what string) int64 {
	mark := s.rest
	if s.match(integer) == "" {
		s.expected(BadPath, what)
		return 0
	}
	n, err := strconv.ParseInt(s.since(mark), 10, 32)
	if err != nil {
		s.failAt(mark, BadPath, "the index is out of range")
	}
	return n
}

// slice reads what follows the colon.
func (s *scanner) slice(start int64) expr.Slice {
	slice := expr.Slice{Start: start, End: math.MaxInt32, Step: 1}
	if !s.atAny(":]") {
		slice.End = s.integer("an index or ']'")
	}
	if s.skipBlanks(); s.at(":") {
		s.fail(BadPath, "a slice has no step")
	}
	return slice
}

// quoted reads a name, or a filter's string.
func (s *scanner) quoted() expr.Expr {
	if !s.atAny(quotes) {
		return s.expected(BadPath, "a 'name'")
	}
	mark, text := s.rest, s.newText()
	for quote := s.next(); !s.take(quote); {
		switch {
		case s.rest == "":
			return s.failAt(mark, BadPath, "the string has no closing quote")
		case quote == "'" && s.take(`\"`): // AWS keeps this backslash
			text.write(`\"`)
		case s.take(`\`):
			text.write(s.next())
		default:
			s.character(text, quote)
		}
	}
	return text.done()
}
