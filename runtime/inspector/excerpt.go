package inspector

import (
	"strings"

	"github.com/jarengen/jarengen/runtime/asl/machine"
	"github.com/jarengen/jarengen/runtime/value"
)

// The most bytes that a page shows of one value, and of one text.
const (
	valueLimit = 2000
	textLimit  = 500
)

// excerpt is the start of a value or a text.
type excerpt struct {
	Label, Text string
	Whole       link // set if the text is cut
}

// appendExcerpt adds those that are not nil.
func appendExcerpt(list []excerpt, more ...*excerpt) []excerpt {
	for _, e := range more {
		if e != nil {
			list = append(list, *e)
		}
	}
	return list
}

// json returns nil for a value that is absent. The path is what [valueAt] finds it by.
func (p *runPage) json(label string, v value.Value, path ...string) *excerpt {
	if !v.Exists() {
		return nil
	}
	return p.excerpt(label, string(indent(nil, v, 0, valueLimit)), valueLimit, path)
}

// text returns nil for a text that is empty.
func (p *runPage) text(text string, path ...string) *excerpt {
	if text == "" {
		return nil
	}
	return p.excerpt("", machine.HideTokens(text), textLimit, path)
}

func (p *runPage) excerpt(label, text string, limit int, path []string) *excerpt {
	e := &excerpt{Label: label, Text: cut(text, limit)}
	if len(text) > limit {
		e.Whole = p.Self
		for _, name := range path {
			e.Whole = e.Whole.With("value", name)
		}
	}
	return e
}

// brief cuts a text that has no page of its own.
func brief(text string) string { return cut(machine.HideTokens(text), textLimit) }

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// indent appends a value as JSON with its tokens hidden, and gives up once it has passed the limit.
func indent(dst []byte, v value.Value, depth, limit int) []byte {
	isObject := v.Kind() == value.KindObject
	if !isObject && v.Kind() != value.KindArray || v.Len() == 0 {
		return append(dst, machine.HideTokens(v.String())...)
	}
	brackets, margin := "[]", "\n"+strings.Repeat("  ", depth)
	if isObject {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i := 0; i < v.Len() && len(dst) <= limit; i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		if dst = append(dst, margin+"  "...); isObject {
			dst = append(indent(dst, value.String(v.Name(i)), 0, limit), ": "...)
		}
		dst = indent(dst, v.Child(i), depth+1, limit)
	}
	return append(append(dst, margin...), brackets[1])
}
