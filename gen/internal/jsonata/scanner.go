package jsonata

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/runtime/value"
)

const (
	blanks      = " \t\n\r\v"
	punctuation = ".[]{}(),@#;:?+-*/%|=<>^&!~"
)

var (
	pairedMarks = []string{"..", ":=", "!=", ">=", "<=", "**", "~>"}
	numberForm  = regexp.MustCompile(`^(0|[1-9][0-9]*)(\.[0-9]+)?([Ee][-+]?[0-9]+)?`)
	// Braces with quotes, variables or blanks inside are JSONata's own grouping of `$`.
	barePlaceholder   = regexp.MustCompile(`^\$\{([^{}"'$\s]+)\}`)
	quotedPlaceholder = regexp.MustCompile(`^\$\{([^{}"']+)\}`)
	words             = map[string]value.Value{"true": value.Bool(true), "false": value.Bool(false), "null": value.Null()}
	escapes           = map[byte]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
)

// token is an operator, an operand, or else the end.
type token struct {
	offset  int
	mark    string
	operand *node
}

type scanner struct {
	source  string
	at      int // where the token after next begins
	next    token
	options *Options
}

// refuse ends the work on an expression; [Lower] recovers.
func refuse(kind ProblemKind, offset int, format string, args ...any) {
	panic(&Problem{Kind: kind, Offset: offset, Message: fmt.Sprintf(format, args...)})
}

func (s *scanner) skipBlanks() {
	for {
		rest := strings.TrimLeft(s.source[s.at:], blanks)
		if s.at = len(s.source) - len(rest); !strings.HasPrefix(rest, "/*") {
			return
		}
		end := strings.Index(rest[2:], "*/")
		if end < 0 {
			refuse(Syntax, s.at, "the comment has no closing */")
		}
		s.at += end + len("/**/")
	}
}

// advance returns the next token, and reads the one after it.
func (s *scanner) advance() token {
	passed := s.next
	s.skipBlanks()
	s.next = token{offset: s.at}
	if s.at < len(s.source) {
		if s.next.mark, s.next.operand = s.scan(s.source[s.at:]); s.next.operand != nil {
			s.next.operand.offset = s.next.offset
		}
	}
	return passed
}

func (s *scanner) take(n int) string {
	s.at += n
	return s.source[s.at-n : s.at]
}

func (s *scanner) scan(rest string) (mark string, operand *node) {
	for _, mark := range pairedMarks {
		if strings.HasPrefix(rest, mark) {
			return s.take(len(mark)), nil
		}
	}
	switch first := rest[0]; {
	case strings.IndexByte(punctuation, first) >= 0:
		return s.take(1), nil
	case first == '"' || first == '\'':
		return "", s.quoted(s.take(1)[0])
	case first == '`':
		name, _, closed := strings.Cut(rest[1:], "`")
		if !closed {
			refuse(Syntax, s.at, "the name has no closing `")
		}
		s.take(len(name) + len("``"))
		return "", &node{kind: nameNode, text: name}
	case '0' <= first && first <= '9':
		number, err := value.Parse(s.take(len(numberForm.FindString(rest))))
		if err != nil {
			refuse(Syntax, s.next.offset, "the number is out of range")
		}
		return "", &node{kind: literalNode, value: number}
	}
	if filled := s.placeholder(barePlaceholder, false); filled != nil {
		return "", &node{kind: givenNode, given: filled}
	}
	end := strings.IndexAny(rest, blanks+punctuation)
	if end < 0 {
		end = len(rest)
	}
	switch word := s.take(end); {
	case word[0] == '$':
		return "", &node{kind: variableNode, text: word[1:]}
	case word == "and" || word == "or" || word == "in":
		return word, nil
	case words[word].Exists():
		return "", &node{kind: literalNode, value: words[word]}
	default:
		return "", &node{kind: nameNode, text: word}
	}
}

func (s *scanner) placeholder(form *regexp.Regexp, inString bool) expr.Expr {
	if s.options.Placeholder == nil || s.source[s.at] != '$' {
		return nil
	}
	found := form.FindStringSubmatch(s.source[s.at:])
	if found == nil {
		return nil
	}
	filled := s.options.Placeholder(found[1], inString)
	if filled != nil {
		s.take(len(found[0]))
	}
	return filled
}

// quoted reads the rest of a string.
func (s *scanner) quoted(quote byte) *node {
	var (
		text  []byte
		parts []*node
	)
	fixed := func() *node { return &node{kind: literalNode, value: value.String(string(text))} }
	for s.at < len(s.source) {
		if filled := s.placeholder(quotedPlaceholder, true); filled != nil {
			parts, text = append(parts, fixed(), &node{kind: givenNode, given: filled}), nil
			continue
		}
		switch c := s.take(1)[0]; {
		case c == quote && parts == nil:
			return fixed()
		case c == quote:
			return &node{kind: templateNode, parts: append(parts, fixed())}
		case c == '\\' && s.at < len(s.source):
			text = utf8.AppendRune(text, s.escape())
		default:
			text = append(text, c)
		}
	}
	refuse(Syntax, s.next.offset, "the string has no closing %c", quote)
	return nil
}

func (s *scanner) escape() rune {
	start := s.at - 1
	if c, ok := escapes[s.source[s.at]]; ok {
		s.at++
		return rune(c)
	}
	s.at = start
	unit, ok := s.codeUnit()
	if !ok {
		refuse(Syntax, start, `a backslash must be followed by one of " \ / b f n r t, or by u and four hexadecimal digits`)
	}
	if utf16.IsSurrogate(unit) {
		low, _ := s.codeUnit()
		if unit = utf16.DecodeRune(unit, low); unit == utf8.RuneError {
			refuse(Unsupported, start, "half of a surrogate pair is not supported")
		}
	}
	return unit
}

func (s *scanner) codeUnit() (rune, bool) {
	const length = len(`\u0000`)
	if rest := s.source[s.at:]; len(rest) < length || !strings.HasPrefix(rest, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(s.take(length)[2:], 16, 16)
	return rune(unit), err == nil
}

// regularExpression reads one that begins at the next token, a slash.
func (s *scanner) regularExpression() *node {
	n, depth := &node{kind: regexpNode, offset: s.next.offset}, 0
	for i := s.at; i < len(s.source); i++ {
		switch c := s.source[i]; {
		case c == '\\':
			i++
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == '/' && depth == 0:
			if n.text = s.take(i - s.at); n.text == "" {
				refuse(Syntax, n.offset, "the regular expression is empty")
			}
			s.at++
			n.flags = s.take(len(s.source[s.at:]) - len(strings.TrimLeft(s.source[s.at:], "im")))
			s.advance()
			return n
		}
	}
	refuse(Syntax, n.offset, "the regular expression has no closing /")
	return nil
}
