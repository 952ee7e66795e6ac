package doc

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

func readJSON(text string) (*Source, []Fault) {
	source := &Source{lines: splitLines(text), places: &place{}}
	root, err := value.Parse(text)
	if err != nil || root.Depth() > maxDepth {
		if offset, found := firstTooDeep(text); found {
			return source, []Fault{source.lines.fault(offset, codeLimit, tooDeep)}
		}
	}
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		hint := syntaxHint(text[:syntax.Offset], text[syntax.Offset:])
		return source, []Fault{source.lines.fault(syntax.Offset, CodeSyntax, "invalid JSON: "+syntax.Message+hint)}
	}
	scan := scanner{text: text, lines: source.lines, tokens: newDecoder(text)}
	source.Root, source.places = Node{Value: root}, scan.value()
	return source, scan.duplicates
}

func newDecoder(text string) *json.Decoder {
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	return tokens
}

// firstTooDeep finds the bracket that opens one level too many.
func firstTooDeep(text string) (offset int, found bool) {
	tokens := newDecoder(text)
	for depth := 0; depth <= maxDepth; {
		switch token, err := tokens.Token(); {
		case err != nil:
			return 0, false
		case token == json.Delim('{'), token == json.Delim('['):
			depth++
		case token == json.Delim('}'), token == json.Delim(']'):
			depth--
		}
	}
	return int(tokens.InputOffset()) - 1, true
}

func syntaxHint(before, rest string) string {
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		return "; JSON has no comments"
	case strings.HasPrefix(rest, conflictMarker):
		return conflictHint
	case strings.IndexAny(rest, "]}") == 0 && strings.HasSuffix(strings.TrimSpace(before), ","):
		return "; remove the comma before it"
	}
	return ""
}

// scanner finds the places of the values in text that is known to be JSON.
type scanner struct {
	text       string
	lines      lines
	tokens     *json.Decoder
	path       []string
	duplicates []Fault
}

// next returns the next token and its offset.
func (s *scanner) next() (json.Token, int) {
	offset := len(s.text) - len(strings.TrimLeft(s.text[s.tokens.InputOffset():], " \t\r\n,:"))
	token, _ := s.tokens.Token() // the text has been parsed already
	return token, offset
}

func (s *scanner) value() *place {
	token, offset := s.next()
	p := &place{name: offset, value: offset}
	open, ok := token.(json.Delim)
	if !ok {
		return p
	}
	p.children = map[string]*place{}
	for s.tokens.More() {
		if open == '{' {
			s.member(p)
		} else {
			s.child(p, strconv.Itoa(len(p.children)))
		}
	}
	s.next()
	return p
}

func (s *scanner) member(object *place) {
	token, offset := s.next()
	name, _ := token.(string)
	step := value.EscapePointer(name)
	if earlier := object.children[step]; earlier != nil {
		s.duplicates = append(s.duplicates, s.lines.duplicate(s.path, name, earlier.name, offset))
	}
	s.child(object, step).name = offset
}

func (s *scanner) child(parent *place, step string) *place {
	s.path = append(s.path, step)
	child := s.value()
	s.path = s.path[:len(s.path)-1]
	parent.children[step] = child
	return child
}
