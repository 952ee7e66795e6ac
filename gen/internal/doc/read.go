// Package doc reads documents, keeping the place of every value, and collects their faults.
package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/runtime/value"
)

// The faults of a document's text.
const (
	CodeSyntax    = "JG0001"
	CodeDuplicate = "JG0002"
)

// Source is the text of a document, read.
type Source struct {
	Root Node // absent when the text could not be read

	lines  lines
	places *place
}

// Fault is a diagnostic with its position in the text.
type Fault struct {
	Diagnostic
	Position
}

// Read reads a JSON document. A document that repeats members has faults and a root all the same.
func Read(data []byte) (*Source, []Fault) {
	text := strings.TrimPrefix(string(data), "\ufeff")
	source := &Source{lines: splitLines(text), places: &place{}}
	root, err := parse(text)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return source, []Fault{{Diagnostic{Code: CodeSyntax, Message: syntax.Message}, source.lines.position(syntax.Offset)}}
	}
	scan := scanner{text: text, lines: source.lines, tokens: json.NewDecoder(strings.NewReader(text))}
	scan.tokens.UseNumber()
	source.Root, source.places = Node{Value: root}, scan.value()
	return source, scan.duplicates
}

func parse(text string) (value.Value, error) {
	refuse := func(offset int, message string) (value.Value, error) {
		return value.Value{}, &value.SyntaxError{Offset: offset, Message: message}
	}
	if strings.TrimSpace(text) == "" {
		return refuse(0, "the document is empty")
	}
	if start := text[:min(2, len(text))]; start == "\xff\xfe" || start == "\xfe\xff" || strings.Contains(start, "\x00") {
		return refuse(0, "the document looks like UTF-16 or UTF-32; save it as UTF-8")
	}
	for offset, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			return refuse(offset, fmt.Sprintf("the byte %#x is not UTF-8; save the document as UTF-8", text[offset]))
		}
	}
	root, err := value.Parse(text)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return refuse(syntax.Offset, "invalid JSON: "+syntax.Message+syntaxHint(text[:syntax.Offset], text[syntax.Offset:]))
	}
	return root, err
}

func syntaxHint(before, rest string) string {
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		return "; JSON has no comments"
	case strings.HasPrefix(rest, "<<<<<<<"):
		return "; the document holds a merge conflict"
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
		s.duplicates = append(s.duplicates, Fault{Diagnostic{
			Code:    CodeDuplicate,
			Pointer: strings.Join(append(append([]string{""}, s.path...), step), "/"),
			Message: fmt.Sprintf("the member %q is repeated; it is also on line %d", name, s.lines.position(earlier.name).Line),
		}, s.lines.position(offset)})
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
