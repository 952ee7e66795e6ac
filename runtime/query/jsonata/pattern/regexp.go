// Package pattern holds JSONata's regular expressions, and the functions of the library that take one.
//
// JavaScript matches UTF-16 code units, so Go's regexp is given a text in which each half of a
// surrogate pair is a rune of its own. The generator translates an expression to fit that text.
package pattern

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/query/jsonata"
	"github.com/jarengen/jarengen/runtime/value"
)

// What the generator and the runtime agree on.
const (
	// StandIn is added to a code unit that cannot stand for itself.
	StandIn = 0x100000
	// LineEnds are JavaScript's. Go knows only the first.
	LineEnds = "\n\r\u2028\u2029"
	// ByLine begins a source for a text in which each of the LineEnds is its stand-in between two \n.
	ByLine = "(?m)"
)

// Round wraps the body of a repetition, so that its groups show only what its last round captured.
// The wrapper is one more group, whose name is their number.
func Round(body string, groups int) string { return "(?P<" + strconv.Itoa(groups) + ">" + body + ")" }

// Check reports whether [New] can use the source.
func Check(source string) error { return compile(source).err }

// finder gives the next match at or after a position, or nil: the start and end of the whole and
// of each group, or -1. Positions count code units, and must not decrease from call to call.
type finder func(from int) []int

// expression is the Data of a regular expression's function.
type expression func(text string) (finder, error)

// New returns a regular expression as a value. It is compiled when it is first used.
func New(source string) value.Value {
	compiled := sync.OnceValue(func() *program { return compile(source) })
	search := expression(func(text string) (finder, error) { return compiled().finder(text), compiled().err })
	return (&jsonata.Function{Arity: 2, Data: search, Body: search.call}).Value()
}

func (e expression) call(_ context.Context, args jsonata.Arguments) (value.Value, error) {
	text, err := spelled(args.At(0))
	if err != nil {
		return value.Value{}, err
	}
	from, ok := args.At(1).Float()
	if !ok && args.At(1).Exists() {
		return value.Value{}, jsonata.Unsupported("matching from a position that is %s", args.At(1).Kind())
	}
	in := newSubject(text)
	in.cast = args.At(0).Kind() != value.KindString
	found, err := e.first(in, clamp(from, in.length+1))
	if found == nil {
		return value.Value{}, err
	}
	return found.value()
}

type program struct {
	// In both, group 1 is the match. Since regexp cannot start inside a text, later
	// is given the rune before the start, for the sake of ^ and \b.
	first, later *regexp.Regexp
	byLine       bool
	err          error
}

func compile(source string) *program {
	p := &program{byLine: strings.HasPrefix(source, ByLine)}
	anchor, skip := "", ""
	if p.byLine {
		anchor, skip = `\A`, `(?:.|\n.\n)*?`
	}
	if p.first, p.err = regexp.Compile(anchor + skip + "(" + source + ")"); p.err == nil {
		p.later, p.err = regexp.Compile(anchor + `(?s:.)` + skip + "(" + source + ")")
	}
	return p
}

func (p *program) finder(text string) finder {
	start := cursor{text: p.spell(text), byLine: p.byLine}
	return func(from int) []int {
		for start.unit < from {
			if !start.step() {
				return nil
			}
		}
		_, behind := utf8.DecodeLastRuneInString(start.text[:start.offset])
		search, base := p.later, start.offset-behind
		if behind == 0 {
			search = p.first
		}
		offsets := search.FindStringSubmatchIndex(start.text[base:])
		if offsets == nil {
			return nil
		}
		spans := withoutRounds(offsets[2:], search.SubexpNames()[1:])
		start.reach(base + spans[0])
		for i, offset := range spans {
			if at := start; offset >= 0 {
				at.reach(base + offset)
				spans[i] = at.unit
			}
		}
		return spans
	}
}

// withoutRounds takes out the groups of [Round], and unsets those that began before their round.
func withoutRounds(offsets []int, names []string) []int {
	spans := offsets[:0]
	for i, name := range names {
		if name == "" {
			spans = append(spans, offsets[2*i], offsets[2*i+1])
			continue
		}
		inside, _ := strconv.Atoi(name)
		for j := i + 1; j <= i+inside && j < len(names); j++ {
			if offsets[2*i] < 0 || offsets[2*j] < offsets[2*i] {
				offsets[2*j], offsets[2*j+1] = -1, -1
			}
		}
	}
	return spans
}

// spell returns the text that the translated expression expects.
func (p *program) spell(text string) string {
	special := func(r rune) bool { return utf16.RuneLen(r) == 2 || p.byLine && strings.ContainsRune(LineEnds, r) }
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		switch high, low := utf16.EncodeRune(r); {
		case !special(r):
			spelled.WriteRune(r)
		case utf16.RuneLen(r) == 2:
			spelled.WriteString(string([]rune{StandIn + high, StandIn + low}))
		default:
			spelled.WriteString(string([]rune{'\n', StandIn + r, '\n'}))
		}
	}
	return spelled.String()
}

// cursor is a position in a spelled text, both in bytes and in code units.
type cursor struct {
	text         string
	byLine       bool
	offset, unit int
}

func (c *cursor) step() bool {
	r, size := utf8.DecodeRuneInString(c.text[c.offset:])
	if c.byLine && r == '\n' {
		size += utf8.RuneLen(StandIn) + 1
	}
	c.offset += size
	c.unit++
	return size > 0
}

func (c *cursor) reach(offset int) {
	for c.offset < offset && c.step() {
		continue
	}
}
