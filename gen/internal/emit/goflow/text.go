package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/runtime/value"
)

// canonicalText returns a document as a graph.Text.
func canonicalText(document value.Value) jen.Code {
	canonical, _ := value.Canonical(document) // what was parsed is JSON
	return text(canonical)
}

// text is like canonicalText, but keeps the order of members.
func text(document value.Value) jen.Code { return gofile.RawText(string(layOut(nil, document, "\n"))) }

// layOut gives each child of a large container its own line.
func layOut(dst []byte, v value.Value, margin string) []byte {
	const maxLine, maxMargin = 200, 8
	if v.Len() == 0 || v.Size() <= maxLine {
		return v.Append(dst)
	}
	brackets, inner := "[]", margin
	if v.Kind() == value.KindObject {
		brackets = "{}"
	}
	if len(margin) < maxMargin {
		inner += "\t"
	}
	dst = append(dst, brackets[0])
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, inner...)
		if v.Kind() == value.KindObject {
			dst = append(value.String(v.Name(i)).Append(dst), ':')
		}
		dst = layOut(dst, v.Child(i), inner)
	}
	return append(append(dst, margin...), brackets[1])
}
