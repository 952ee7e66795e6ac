package expr

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxIndex is the largest integer that RFC 9535 allows in a selector.
const maxIndex = 1<<53 - 1

var (
	shorthandName = regexp.MustCompile(`^[A-Za-z_\x{80}-\x{10FFFF}][A-Za-z0-9_\x{80}-\x{10FFFF}]*`)
	integer       = regexp.MustCompile(`^(0|-?[1-9][0-9]*)`)
	hexUnit       = regexp.MustCompile(`^\\u[0-9A-Fa-f]{4}`)
)

// ParsePath reads the RFC 9535 segments that fill text from offset on, and applies them to base.
// Without any it returns base itself.
//
// The parser is our own because github.com/theory/jsonpath keeps the inside of filters private.
func ParsePath(pointer string, base Expr, text string, offset int) (Expr, error) {
	p := pathParser{pointer: pointer, text: text, pos: offset}
	e := p.path(base)
	if p.pos < len(text) {
		p.expected("'.' or '['")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// pathParser keeps its first error and then behaves as at the end of the text.
type pathParser struct {
	pointer string
	text    string
	pos     int
	item    *Var // `@`
	depth   int
	err     error
}

func (p *pathParser) fail(format string, args ...any) {
	if p.err == nil {
		column := utf8.RuneCountInString(p.text[:p.pos]) + 1
		p.err = fmt.Errorf("invalid path %q: at character %d, %s", p.text, column, fmt.Sprintf(format, args...))
	}
	p.pos = len(p.text)
}

func (p *pathParser) expected(what string) { p.fail("expected %s", what) }

func (p *pathParser) rest() string { return p.text[p.pos:] }

func (p *pathParser) at(chars string) bool {
	return p.pos < len(p.text) && strings.IndexByte(chars, p.text[p.pos]) >= 0
}

func (p *pathParser) skipSpace() {
	for p.at(" \t\n\r") {
		p.pos++
	}
}

func (p *pathParser) take(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.pos += len(token)
	}
	return found
}

// token is like take, and skips the space on both sides.
func (p *pathParser) token(token string) bool {
	p.skipSpace()
	defer p.skipSpace()
	return p.take(token)
}

func (p *pathParser) closing(token string) {
	if p.skipSpace(); !p.take(token) {
		p.expected("'" + token + "'")
	}
}

func (p *pathParser) match(pattern *regexp.Regexp) string {
	found := pattern.FindString(p.rest())
	p.pos += len(found)
	return found
}

func (p *pathParser) path(base Expr) Expr {
	var segments []Segment
	for {
		end := p.pos
		if p.skipSpace(); !p.at(".[") {
			p.pos = end
			break
		}
		if segments = append(segments, p.segment()); len(segments) > MaxNesting {
			p.fail("a path has at most %d segments", MaxNesting)
		}
	}
	if segments == nil {
		return base
	}
	return &Path{At(p.pointer), base, segments}
}

func (p *pathParser) segment() Segment {
	segment := Segment{Descendant: p.take("..")}
	dotted := !segment.Descendant && p.take(".")
	switch {
	case !dotted && p.take("["):
		for more := true; more; more = p.token(",") {
			p.skipSpace()
			segment.Selectors = append(segment.Selectors, p.selector())
		}
		p.closing("]")
	case p.take("*"):
		segment.Selectors = []Selector{Wildcard{}}
	default:
		name := p.match(shorthandName)
		if name == "" {
			p.expected("a member's name or '*'")
		}
		segment.Selectors = []Selector{Name(name)}
	}
	return segment
}

func (p *pathParser) selector() Selector {
	switch {
	case p.at(`'"`):
		return Name(p.quoted())
	case p.take("*"):
		return Wildcard{}
	case p.token("?"):
		return p.filter()
	}
	start, hasStart := p.integer()
	if !p.token(":") {
		if !hasStart {
			p.expected("a quoted name, an index, a slice, '*' or a filter")
		}
		return Index(start)
	}
	end, hasEnd := p.integer()
	slice := Slice{Start: 0, End: maxIndex, Step: 1}
	if p.token(":") {
		if step, ok := p.integer(); ok {
			slice.Step = step
		}
	}
	if slice.Step < 0 {
		slice.Start, slice.End = -1, -maxIndex
	}
	if hasStart {
		slice.Start = start
	}
	if hasEnd {
		slice.End = end
	}
	return slice
}

func (p *pathParser) integer() (int64, bool) {
	digits := p.match(integer)
	n, _ := strconv.ParseInt(digits, 10, 64) // out of range gives the nearest
	if n < -maxIndex || n > maxIndex {
		p.fail("the integer %s is too large", digits)
	}
	return n, digits != ""
}

func (p *pathParser) quoted() string {
	quote := p.text[p.pos : p.pos+1]
	p.pos++
	var text strings.Builder
	for !p.take(quote) {
		switch {
		case p.pos == len(p.text) || p.text[p.pos] < ' ':
			p.expected("the closing " + quote)
			return ""
		case p.take(`\` + quote):
			text.WriteString(quote)
		case p.at(`\`):
			text.WriteRune(p.escape())
		default:
			text.WriteByte(p.text[p.pos])
			p.pos++
		}
	}
	return text.String()
}

func (p *pathParser) escape() rune {
	const letters, meanings = `bfnrt/\`, "\b\f\n\r\t/\\"
	for i, letter := range letters {
		if p.take(`\` + string(letter)) {
			return rune(meanings[i])
		}
	}
	r := p.codeUnit()
	if utf16.IsSurrogate(r) {
		if r = utf16.DecodeRune(r, p.codeUnit()); r == utf8.RuneError {
			p.expected("a whole surrogate pair")
		}
	}
	return r
}

func (p *pathParser) codeUnit() rune {
	unit, err := strconv.ParseUint(strings.TrimPrefix(p.match(hexUnit), `\u`), 16, 16)
	if err != nil {
		p.expected("a valid escape")
	}
	return rune(unit)
}
