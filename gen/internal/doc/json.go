package doc

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/value"
)

func readLimitedJSON(text string) (*Source, []Fault) {
	if offset, reason := pastLimit(text); reason != "" {
		return unread(text, offset, codeLimit, reason)
	}
	return readJSON(text)
}

func readJSON(text string) (*Source, []Fault) {
	root, err := value.Parse(text)
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return unread(text, syntax.Offset, CodeSyntax, "invalid JSON: "+syntax.Message+syntaxHint(text[:syntax.Offset], text[syntax.Offset:]))
	}
	scan := newScanner(text, splitLines(text))
	places := scan.value()
	return &Source{Root: Node{Value: root}, text: text, lines: scan.lines, places: places}, scan.duplicates
}

func newScanner(text string, l lines) *scanner {
	s := &scanner{text: text, lines: l, tokens: json.NewDecoder(strings.NewReader(text))}
	s.tokens.UseNumber()
	return s
}

// pastLimit says where and how JSON text first passes a limit, or returns "".
func pastLimit(text string) (offset int, reason string) {
	scan := newScanner(text, nil)
	for depth, count := 0, 0; ; {
		token, offset, err := scan.token()
		switch {
		case err != nil:
			return 0, ""
		case token == json.Delim('}'), token == json.Delim(']'):
			depth--
			continue
		case token == json.Delim('{'), token == json.Delim('['):
			if depth++; depth > maxDepth {
				return offset, tooDeep
			}
		}
		if count++; count > maxValues {
			return offset, tooMany
		}
	}
}

func syntaxHint(before, rest string) string {
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		return "; JSON has no comments"
	case strings.HasPrefix(rest, fence):
		return fenceHint
	case strings.HasPrefix(rest, "NaN"), strings.HasPrefix(rest, "Infinity"):
		return "; JSON has no NaN or Infinity"
	case strings.HasPrefix(rest, conflictMarker):
		return conflictHint
	case strings.TrimSpace(before) == "" && strings.Contains(rest, ":"):
		return "; if this is YAML, end the file's name in .yaml"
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

// token returns the next token and its offset.
func (s *scanner) token() (json.Token, int, error) {
	offset := len(s.text) - len(strings.TrimLeft(s.text[s.tokens.InputOffset():], " \t\r\n,:"))
	token, err := s.tokens.Token()
	return token, offset, err
}

func (s *scanner) next() (json.Token, int) {
	token, offset, _ := s.token() // the text has been parsed already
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
	if earlier := object.children[step]; earlier != nil && len(s.duplicates) < maxFaults {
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
