package aslexpr

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

const blanks = " \t\r\n"

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?`)

// scanner reads one string of a document. It reports only the first fault, and then has nothing left to read.
type scanner struct {
	*Lowerer
	pointer    string
	text, rest string
	atName     bool // the text is the name of the member at pointer
	failed     bool

	data  expr.Expr // `$`
	item  expr.Expr // `@`, in a filter
	depth int       // of filters and their parentheses
}

func (l *Lowerer) scan(pointer, text string, data expr.Expr) *scanner {
	return &scanner{Lowerer: l, pointer: pointer, text: text, rest: text, data: data}
}

// fail records a fault at the next character, and returns a stand-in.
func (s *scanner) fail(code, format string, args ...any) expr.Expr {
	if !s.failed {
		place := fmt.Sprintf("at character %d of %.100q", utf8.RuneCountInString(s.since(s.text))+1, s.text)
		s.Report.Add(doc.Diagnostic{Code: code, Pointer: s.pointer, AtName: s.atName, Message: place + ": " + fmt.Sprintf(format, args...)})
	}
	s.failed, s.rest = true, ""
	return s.literal(value.Null())
}

// failAt is like fail for where rest was the mark.
func (s *scanner) failAt(mark, code, format string, args ...any) expr.Expr {
	s.rest = mark
	return s.fail(code, format, args...)
}

func (s *scanner) expected(code, what string) expr.Expr {
	return s.fail(code, "expected %s, found %s", what, cmp.Or(strings.TrimPrefix(fmt.Sprintf("%.1q", s.rest), `""`), "the end"))
}

// since returns what has been read since rest was the mark.
func (s *scanner) since(mark string) string { return mark[:len(mark)-len(s.rest)] }

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }

func (s *scanner) atAny(characters string) bool {
	return s.rest != "" && strings.IndexByte(characters, s.rest[0]) >= 0
}

func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// next takes one character, or none at the end.
func (s *scanner) next() string {
	mark := s.rest
	_, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return s.since(mark)
}

func (s *scanner) match(anchored *regexp.Regexp) string {
	found := anchored.FindString(s.rest)
	s.take(found)
	return found
}

func (s *scanner) skipBlanks() { s.rest = strings.TrimLeft(s.rest, blanks) }

// token is like take, with any blanks on both sides.
func (s *scanner) token(text string) bool {
	s.skipBlanks()
	defer s.skipBlanks()
	return s.take(text)
}

func (s *scanner) closing(code, text string) {
	if s.skipBlanks(); !s.take(text) {
		s.expected(code, "'"+text+"'")
	}
}

// end refuses anything but blanks.
func (s *scanner) end(code string) {
	if s.skipBlanks(); s.rest != "" {
		s.expected(code, "the end")
	}
}

// list reads items between commas, up to and including closer.
func (s *scanner) list(code, closer string, item func() expr.Expr) []expr.Expr {
	var items []expr.Expr
	s.skipBlanks()
	for more := !s.at(closer); more; more = s.token(",") {
		items = append(items, item())
	}
	if !s.take(closer) {
		s.expected(code, "',' or '"+closer+"'")
	}
	return items
}

func (s *scanner) literal(v value.Value) expr.Expr { return literal(s.pointer, v) }

func (s *scanner) call(operator string, args ...expr.Expr) expr.Expr {
	return expr.NewCall(s.pointer, operator, args...)
}
