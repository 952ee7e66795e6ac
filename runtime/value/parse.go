package value

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// SyntaxError is a fault in JSON text.
type SyntaxError struct {
	Offset  int // in bytes
	Message string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid JSON at byte %d: %s", e.Offset, e.Message)
}

// Parse reads one JSON value, whose strings share the memory of text. A repeated member keeps
// its first place and takes its last value. The error is a [*SyntaxError].
func Parse(text string) (Value, error) {
	p := parser{text: text}
	v, err := p.value(0)
	if err == nil && p.skipSpace() {
		return Value{}, p.expected("the end of the text")
	}
	return v, err
}

// MustParse is [Parse] for literals in a program. It panics if text is not JSON.
func MustParse(text string) Value {
	v, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(string(data))
	if err == nil {
		*v = parsed
	}
	return err
}

type parser struct {
	text string
	pos  int
	// The children and names of the containers that are still open.
	values []Value
	names  []string
	// Rows repeat their names, so recent shapes are used again.
	shapes [32]*Shape
}

func (p *parser) expected(what string) error {
	for _, r := range p.text[p.pos:] {
		return &SyntaxError{p.pos, fmt.Sprintf("expected %s, found %q", what, r)}
	}
	return &SyntaxError{p.pos, "expected " + what + ", found the end of the text"}
}

// skipSpace reports whether any text is left.
func (p *parser) skipSpace() bool {
	for ; p.pos < len(p.text); p.pos++ {
		if c := p.text[p.pos]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return true
		}
	}
	return false
}

func (p *parser) take(c byte) bool {
	if p.pos < len(p.text) && p.text[p.pos] == c {
		p.pos++
		return true
	}
	return false
}

func (p *parser) token(c byte) bool { return p.skipSpace() && p.take(c) }

func (p *parser) value(depth int) (Value, error) {
	if !p.skipSpace() {
		return Value{}, p.expected("a value")
	}
	switch p.text[p.pos] {
	case '{':
		return p.container(depth+1, '}')
	case '[':
		return p.container(depth+1, ']')
	case '"':
		return p.string()
	case 't':
		return p.word("true", Bool(true))
	case 'f':
		return p.word("false", Bool(false))
	case 'n':
		return p.word("null", Null())
	}
	return p.number()
}

func (p *parser) word(word string, v Value) (Value, error) {
	if !strings.HasPrefix(p.text[p.pos:], word) {
		return Value{}, p.expected("a value")
	}
	p.pos += len(word)
	return v, nil
}

func (p *parser) container(depth int, end byte) (Value, error) {
	if depth > MaxDepth {
		return Value{}, &SyntaxError{p.pos, errTooDeep.Error()}
	}
	p.pos++
	firstValue, firstName := len(p.values), len(p.names)
	for !p.token(end) {
		if len(p.values) > firstValue && !p.token(',') {
			return Value{}, p.expected(fmt.Sprintf("',' or %q", end))
		}
		if end == '}' {
			if err := p.name(); err != nil {
				return Value{}, err
			}
		}
		child, err := p.value(depth)
		if err != nil {
			return Value{}, err
		}
		p.values = append(p.values, child)
	}
	values, names := p.values[firstValue:], p.names[firstName:]
	p.values, p.names = p.values[:firstValue], p.names[:firstName]
	if end == ']' {
		return Array(values...), nil
	}
	return p.object(names, values), nil
}

func (p *parser) name() error {
	if !p.skipSpace() || p.text[p.pos] != '"' {
		return p.expected("a member's name in double quotes")
	}
	name, err := p.string()
	if err != nil {
		return err
	}
	if !p.token(':') {
		return p.expected("':'")
	}
	p.names = append(p.names, name.text())
	return nil
}

func (p *parser) object(names []string, values []Value) Value {
	var hash uint
	for _, name := range names {
		hash = hash*31 + uint(len(name))
		if name != "" {
			hash += uint(name[0])
		}
	}
	recent := &p.shapes[hash%uint(len(p.shapes))]
	if *recent != nil && slices.Equal((*recent).names, names) {
		return (*recent).Of(values...)
	}
	var b ObjectBuilder
	for i, name := range names {
		b.Set(name, values[i])
	}
	object := b.Value()
	*recent = object.shape()
	return object
}

func (p *parser) string() (Value, error) {
	start, escaped := p.pos, false
	for p.pos++; p.pos < len(p.text) && p.text[p.pos] >= ' '; p.pos++ {
		switch p.text[p.pos] {
		case '\\':
			escaped = true
			p.pos = min(p.pos+1, len(p.text)-1)
		case '"':
			p.pos++
			if escaped {
				return unescape(p.text[start:p.pos], start)
			}
			return String(p.text[start+1 : p.pos-1]), nil
		}
	}
	return Value{}, p.expected("the string's closing quote")
}

func unescape(quoted string, offset int) (Value, error) {
	var s string
	if err := json.Unmarshal([]byte(quoted), &s); err != nil {
		return Value{}, &SyntaxError{offset, err.Error()}
	}
	return validString(s), nil
}

func (p *parser) number() (Value, error) {
	start := p.pos
	p.take('-')
	if !p.take('0') && !p.digits() {
		return Value{}, p.expected("a value")
	}
	integerEnd := p.pos
	if p.take('.') && !p.digits() {
		return Value{}, p.expected("a digit")
	}
	if p.take('e') || p.take('E') {
		if !p.take('+') {
			p.take('-')
		}
		if !p.digits() {
			return Value{}, p.expected("a digit")
		}
	}
	v := parseNumber(p.text[start:p.pos], p.pos == integerEnd)
	if f, _ := v.Float(); math.IsInf(f, 0) {
		return Value{}, &SyntaxError{start, "the number is too large"}
	}
	return v, nil
}

func (p *parser) digits() bool {
	start := p.pos
	for p.pos < len(p.text) && p.text[p.pos]-'0' <= 9 {
		p.pos++
	}
	return p.pos > start
}
