package aslexpr

import (
	"math"
	"regexp"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

// operandStops end a name or a bare word in a filter.
const operandStops = "()=!<>&|,"

var (
	wordOperator  = regexp.MustCompile(`^(?i:in|nin|size|empty)\b`)
	regexpLiteral = regexp.MustCompile(`^/((?:[^/\\]|\\.)*)/([ims]*)`)
)

// filter reads what follows the question mark.
func (s *scanner) filter() expr.Filter {
	outer, item := s.item, &expr.Var{Name: "item"}
	defer func() { s.item = outer }()
	if s.item = ref(s.pointer, item); !s.at("(") {
		s.expected(BadPath, "'(' after '?'")
	}
	return expr.Filter{Item: item, Test: s.test()}
}

func (s *scanner) chain(operator string, operand func() expr.Expr) expr.Expr {
	operands := []expr.Expr{operand()}
	for s.token(operator) {
		operands = append(operands, operand())
	}
	return logic(s.pointer, operator == "||", operands...)
}

// deeper counts one level of nesting, until the function that it returns is called.
func (s *scanner) deeper() func() {
	if s.depth++; s.depth > expr.MaxNesting {
		s.fail(BadPath, "the filter nests more than %d deep", expr.MaxNesting)
	}
	return func() { s.depth-- }
}

func (s *scanner) test() expr.Expr {
	defer s.deeper()()
	switch {
	case s.token("!"):
		return not(s.pointer, s.test())
	case s.token("("):
		defer s.closing(BadPath, ")")
		return s.chain("||", func() expr.Expr { return s.chain("&&", s.test) })
	case !s.atPath():
		if test := s.comparison(s.operand()); test != nil {
			return test
		}
		return s.expected(BadPath, "a comparison")
	}
	p := s.path(operandStops)
	left, _ := p.lookUp()
	if test := s.comparison(left); test != nil {
		return test
	}
	found, _ := p.items()
	return s.call("$exists", found)
}

func (s *scanner) atPath() bool { return s.atAny("@$") && !s.atPlaceholder() }

// comparison reads an operator and its right side. Without an operator it returns nil.
func (s *scanner) comparison(left expr.Expr) expr.Expr {
	for _, relation := range []expr.Relation{expr.Equal, expr.LessOrEqual, expr.GreaterOrEqual, expr.Less, expr.Greater} {
		if s.token(string(relation)) {
			return compare(s.pointer, left, relation, s.operand())
		}
	}
	switch {
	case s.token("!="): // which holds for a missing member too
		return not(s.pointer, compare(s.pointer, left, expr.Equal, s.operand()))
	case s.token("=~"):
		return s.call("matches-regexp", left, s.regexp())
	}
	switch word := strings.ToLower(s.match(wordOperator)); word {
	case "in", "nin":
		among := compare(s.pointer, left, expr.Equal, extend(s.pointer, s.operand(), false, expr.Slice{End: math.MaxInt32, Step: 1}))
		if word == "nin" {
			return not(s.pointer, among)
		}
		return among
	case "size":
		return compare(s.pointer, s.call("length", left), expr.Equal, s.operand())
	case "empty":
		mark, relation := s.rest, expr.Greater
		if empty, ok := expr.Constant(s.operand()).Bool(); !ok {
			return s.failAt(mark, BadPath, "empty takes true or false")
		} else if empty {
			relation = expr.Equal
		}
		return compare(s.pointer, s.call("length", left), relation, s.literal(value.Int(0)))
	}
	return nil
}

func (s *scanner) operand() expr.Expr {
	defer s.deeper()()
	switch s.skipBlanks(); {
	case s.atPath():
		found, _ := s.path(operandStops).lookUp()
		return found
	case s.atAny(quotes):
		return s.quoted()
	case s.take("["):
		return array(s.pointer, s.list(BadPath, "]", s.operand)...)
	}
	return s.word()
}

// word reads a number, true, false or null. Any other word is a string, and so is what a placeholder fills.
func (s *scanner) word() expr.Expr {
	mark, text := s.rest, s.newText()
	for s.rest != "" && !s.atAny(operandStops+blanks+quotes+"[]{}") {
		s.character(text, "")
	}
	if s.rest == mark {
		return s.expected(BadPath, "a path or a value")
	}
	if scalar, err := value.Parse(s.since(mark)); err == nil {
		return s.literal(scalar)
	}
	word := text.done()
	if expr.Constant(word).Exists() {
		return word
	}
	return &expr.Coalesce{Info: expr.At(s.pointer), Operands: []expr.Expr{s.call("parse-number", word), word}}
}

// regexp reads /pattern/flags, and gives the pattern that matches a whole string.
func (s *scanner) regexp() expr.Expr {
	found := regexpLiteral.FindStringSubmatch(s.rest)
	if found == nil {
		return s.expected(BadPath, "a /regular expression/")
	}
	if s.hasPlaceholder(found[1]) {
		return s.fail(BadPlaceholder, "a regular expression is compiled, so it cannot hold a setting; fill the placeholder with -define")
	}
	anchored := `\A(?` + found[2] + ":" + found[1] + `)\z`
	for _, pattern := range []string{found[1], anchored} {
		if _, err := regexp.Compile(pattern); err != nil {
			return s.fail(BadPath, "%v", err)
		}
	}
	s.take(found[0])
	return s.literal(value.String(anchored))
}
