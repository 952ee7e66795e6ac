package gofile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// Printable escapes whatever in a document's text could end a comment, steer a terminal or hide from a reader.
func Printable(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}

// Comment returns one line of comment. The format begins with our own words or with a JSON Pointer,
// so that a document's text cannot pose as a directive.
func Comment(format string, args ...any) *jen.Statement {
	return jen.Comment("// " + Printable(fmt.Sprintf(format, args...)))
}

// Doc is like [Comment], but wraps its text and ends its last line, ready for a declaration.
func Doc(format string, args ...any) *jen.Statement {
	const width = 100
	code, line := jen.Null(), "//"
	for word := range strings.SplitSeq(Printable(fmt.Sprintf(format, args...)), " ") {
		// Only a word that begins with a letter starts a line: "+build" there would be a directive.
		if len(line)+len(word) >= width && strings.IndexFunc(word, unicode.IsLetter) == 0 {
			code.Comment(line).Line()
			line = "//"
		}
		line += " " + word
	}
	return code.Comment(line).Line()
}

// Lines returns the braces of a composite literal with each item on its own line.
func Lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// RawText returns a string expression that shows text as it is, line breaks included.
func RawText(text string) *jen.Statement {
	var code strings.Builder
	code.WriteByte('`')
	for _, r := range text {
		if r == '\n' || r == '\t' || r != '`' && unicode.IsPrint(r) {
			code.WriteRune(r)
		} else {
			code.WriteString("` + " + strconv.Quote(string(r)) + " + `")
		}
	}
	return jen.Id(code.String() + "`")
}
