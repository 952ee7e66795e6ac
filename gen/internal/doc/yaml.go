package doc

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var (
	lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// The library knows only "%YAML 1.1", and the directive changes nothing that it does.
	version12 = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\n)*%YAML[ \t]+1\.)2\b`)
)

func readYAML(text string) (*Source, []Fault) {
	text = version12.ReplaceAllString(lineFeeds.Replace(text), "${1}1")
	if offset, reason := yamlPastLimit(text); reason != "" {
		return unread(text, offset, codeLimit, reason)
	}
	source := &Source{text: text, lines: splitLines(text), places: &place{}}
	c := &converter{cursor: cursor{text: text, lines: source.lines}, anchored: map[*yaml.Node]placed{}}
	if node := c.parse(); node != nil {
		if root := c.convert(node); !c.refused {
			source.Root, source.places = Node{Value: root.value}, root.place
		}
	}
	return source, c.faults
}

// parse returns the text's one document, or nil after a fault.
func (c *converter) parse() *yaml.Node {
	if offset := strings.IndexFunc(c.text, needsEscape); offset >= 0 {
		r, _ := utf8.DecodeRuneInString(c.text[offset:])
		c.refuse(offset, CodeSyntax, `invalid YAML: remove the character %U, or write it as \u%04X inside double quotes`, r, r)
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(c.text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			if root == nil {
				c.refuse(0, CodeSyntax, isEmpty)
			}
			return root
		case err != nil:
			c.refuseSyntax(err)
			return nil
		case isBlank(document.Content[0]): // what a stray "---" leaves
		case root != nil:
			c.refuse(c.offset(document.Line, document.Column), CodeSyntax, "a second YAML document begins here; keep one in each file")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

// needsEscape holds for what YAML forbids, and for what its versions disagree to be a line break.
func needsEscape(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || strings.ContainsRune("\u2028\u2029\ufffe\uffff", r)
}

func isBlank(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

func (c *converter) refuseSyntax(err error) {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		c.refuse(0, CodeSyntax, "invalid YAML: %v", err)
		return
	}
	offset, message := c.offset(failure.Mark.Line, failure.Mark.Column), failure.Message
	if strings.Contains(message, "exceeded max depth") {
		c.refuse(offset, codeLimit, "%s", tooDeep)
		return
	}
	if failure.ContextMsg != "" && failure.ContextMark.Line > 0 && failure.ContextMark != failure.Mark {
		message += fmt.Sprintf(" (%s from line %d)", failure.ContextMsg, failure.ContextMark.Line)
	}
	c.refuse(offset, CodeSyntax, "invalid YAML: %s%s", message, c.syntaxHint(offset, message))
}

func (c *converter) syntaxHint(offset int, message string) string {
	line, _, _ := strings.Cut(c.text[c.lines[c.lines.position(offset).Line-1]:], "\n")
	indentation := strings.TrimSuffix(line, strings.TrimLeftFunc(line, unicode.IsSpace))
	if at := strings.Index(c.text, ":\u00a0"); at >= 0 && at <= offset {
		return fmt.Sprintf("; a colon on line %d is followed by a no-break space, not a plain one", c.lines.position(at).Line)
	}
	switch {
	case strings.HasPrefix(line, fence):
		return fenceHint
	case strings.Contains("\n"+c.text, "\n"+conflictMarker):
		return conflictHint
	case strings.Trim(indentation, " ") != "":
		return "; indent with plain spaces, not tabs or other blanks"
	case strings.Contains(message, "mapping values are not allowed"):
		return `; check the indentation, and quote text that holds ": "`
	case strings.Contains(message, "expected ',' or"):
		return `; inside [ ] and { }, quote text that holds brackets, braces or commas`
	}
	return ""
}

// cursor turns the library's lines and columns, which count characters, into offsets.
// It goes on from the last one, so that a long line is walked only once.
type cursor struct {
	text             string
	lines            lines
	line, column, at int
}

func (c *cursor) offset(line, column int) int {
	if line > len(c.lines) {
		return len(c.text)
	}
	if line = max(line, 1); line != c.line || column < c.column {
		c.line, c.column, c.at = line, 1, c.lines[line-1]
	}
	for ; c.column < column; c.column++ {
		_, size := utf8.DecodeRuneInString(c.text[c.at:])
		c.at += size
	}
	return c.at
}
