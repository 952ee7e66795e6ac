package validate

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

const editorHint = `; tell the editor instead: run "jarengen schema %[1]s > %[1]s.schema.json", and in VS Code set ` +
	`"json.schemas": [{"fileMatch": ["<this file>"], "url": "./%[1]s.schema.json"}]`

// subject names a value: by its schema's title, or else as the member that it is.
func subject(n doc.Node, schema value.Value) string {
	return cmp.Or(annotation(schema, "title"), strconv.Quote(n.Pointer[strings.LastIndexByte(n.Pointer, '/')+1:]))
}

// advice says what to write in place of a member that the schema expects people to try.
func advice(name string, schema value.Value) string {
	if text := annotation(schema.Member("x-advice"), name); text != "" {
		return "; " + text
	}
	return ""
}

func unknownMessage(format, subject, name string, allowed []string, schema value.Value) string {
	hint := cmp.Or(advice(name, schema), doc.Suggest(name, allowed), "; it takes "+list(quote(allowed), "and"))
	if name == "$schema" {
		hint = fmt.Sprintf(editorHint, format)
	}
	return fmt.Sprintf("%s cannot have the member %q%s", subject, name, hint)
}

// oneOfMessage explains a oneOf whose options each require one member.
func oneOfMessage(subject string, n doc.Node, schema value.Value) string {
	var forms, present []string
	for _, option := range schema.Member("oneOf").Items() {
		name, _ := option.Member("required").Index(0).Text()
		if forms = append(forms, name); n.Member(name).Exists() {
			present = append(present, name)
		}
	}
	if len(present) > 1 {
		return fmt.Sprintf("%s can have only one of %s", subject, list(quote(present), "and"))
	}
	message := fmt.Sprintf("%s needs one of %s", subject, list(quote(forms), "or"))
	for _, name := range forms {
		if typed, ok := misspelling(n, name, schema); ok {
			return message + fmt.Sprintf("; is %q a misspelling of %q?", typed, name)
		}
	}
	for name := range n.Value.Members() {
		if text := advice(name, schema); text != "" {
			return message + text
		}
	}
	return message
}

func mismatchMessage(subject string, n doc.Node, schema value.Value) string {
	var options, texts []string
	for _, option := range append(schema.Member("enum").AppendChildren(nil), schema.Member("const")) {
		if option.Exists() {
			options = append(options, option.String())
		}
		if text, ok := option.Text(); ok {
			texts = append(texts, text)
		}
	}
	for _, option := range append(schema.Member("type").AppendChildren(nil), schema.Member("type")) {
		if name, ok := option.Text(); ok {
			options = append(options, typeWords[name])
		}
	}
	expected := cmp.Or(annotation(schema, "x-expect"), list(options, "or"))
	message := fmt.Sprintf("%s must be %s, not %s", subject, expected, describe(n.Value))
	if text, ok := n.Value.Text(); ok && len(texts) > 1 {
		message += doc.Suggest(text, texts)
	}
	return message
}

var typeWords = map[string]string{
	"null": "null", "boolean": "true or false", "number": "a number", "integer": "a whole number",
	"string": "a string", "array": "an array", "object": "an object",
}

// describe shows a short value, and gives the type of any other.
func describe(v value.Value) string {
	const short = 40
	switch kind := v.Kind(); {
	case v.Len() > 0:
		return kind.String()
	case kind == value.KindString:
		if text, _ := v.Text(); utf8.RuneCountInString(text) <= short {
			return strconv.Quote(text)
		}
		return "a string"
	default:
		return v.String()
	}
}

func quote(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return quoted
}

func list(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
