package asl

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/query/aslfunc"
	"github.com/jarengen/jarengen/runtime/value"
)

func (c *checker) fail(at doc.Node, code, format string, args ...any) {
	c.report.Errorf(code, at.Pointer, format, args...)
}

// failName shows a fault at a member's name.
func (c *checker) failName(at doc.Node, code, format string, args ...any) {
	c.report.Add(doc.Diagnostic{Code: code, Pointer: at.Pointer, AtName: true, Message: fmt.Sprintf(format, args...)})
}

// accepted returns an object of the language without the fields that the schema refused.
func (c *checker) accepted(object doc.Node) doc.Node {
	for name, field := range object.Members() {
		i, refused := c.refused[field.Pointer]
		if !refused {
			continue
		}
		object = without(object, name)
		if fault := &c.report.Diagnostics[i]; !fault.AtName && c.lower.HasPlaceholder(field) {
			fault.Code, fault.Message = codeUndefined, undefinedMessage(strconv.Quote(name))
		}
	}
	return object
}

func without(object doc.Node, name string) doc.Node {
	object.Value = object.Value.With(name, value.Value{})
	return object
}

// present returns those of some fields that an object has, in the document's order.
func present(object doc.Node, fields ...string) []string {
	var found []string
	for name := range object.Value.Members() {
		if slices.Contains(fields, name) {
			found = append(found, name)
		}
	}
	return found
}

// atMostOne refuses all but the first of fields that exclude each other, and returns that one.
func (c *checker) atMostOne(object doc.Node, fields ...string) doc.Node {
	found := present(object, fields...)
	if len(found) == 0 {
		return object.Member(fields[0])
	}
	for _, name := range found[1:] {
		c.failName(object.Member(name), codeExclusive, "%q cannot stand beside %q; keep one of them", name, found[0])
	}
	return object.Member(found[0])
}

// atLeastOne refuses an object that, as written, has none of some fields.
func (c *checker) atLeastOne(object doc.Node, subject string, fields ...string) {
	if object.Value.Kind() == value.KindObject && len(present(object, fields...)) == 0 {
		last := len(fields) - 1
		c.fail(object, codeField, `%s needs "%s" or %q`, subject, strings.Join(fields[:last], `", "`), fields[last])
	}
}

func text(n doc.Node) string {
	s, _ := n.Value.Text()
	return s
}

func number(n doc.Node, otherwise float64) float64 {
	if f, ok := n.Value.Float(); ok {
		return f
	}
	return otherwise
}

// tableNumber returns a number that no query computes. The schema lets one whole placeholder stand for it.
func (c *checker) tableNumber(object doc.Node, place model.NumberSetting, otherwise float64) float64 {
	n := object.Member(place.Field)
	if c.lower.HasPlaceholder(n) {
		place.Setting = placeholderName(text(n))
		c.machine.Numbers, c.machine.Settings = append(c.machine.Numbers, place), append(c.machine.Settings, place.Setting)
	} else if n.Value.Kind() == value.KindString {
		c.fail(n, codeValue, "%q must be a number, and -literal keeps %s as text", place.Field, text(n))
	}
	return number(n, otherwise)
}

var uri = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:[^\s\p{Cc}]*$`)

func (c *checker) checkResource(n doc.Node) {
	if n.Exists() && c.closed(n) && !c.lower.HasPlaceholder(n) && !uri.MatchString(text(n)) {
		c.fail(n, codeValue, `"Resource" must be a URI such as "arn:aws:states:::lambda:invoke" or "task:charge", not %q`, text(n))
	}
}

// checkTimestamp checks a timestamp that the document spells out.
func (c *checker) checkTimestamp(n doc.Node) {
	if !aslfunc.IsTimestamp(n.Value) {
		c.fail(n, codeValue, `"Timestamp" must be an instant such as "2030-01-31T09:30:00Z", not %q`, text(n))
	}
}

// suggest is doc.Suggest, up to a number of faults beyond which the search would be quadratic.
func (c *checker) suggest(got string, candidates []string) string {
	const faults = 100
	if len(c.report.Diagnostics) >= faults {
		return ""
	}
	return doc.Suggest(got, candidates)
}
