package asl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

var (
	// dataFields hold the user's data, where no member is a field of the language.
	dataFields = []string{
		"Result", "Parameters", "ResultSelector", "ItemSelector", "BatchInput", "Credentials", "Assign",
		"Arguments", "Output", "Items", "WriterConfig",
	}
	// scalarField matches the fields that hold a number or a boolean.
	scalarField = regexp.MustCompile(`^(End|BackoffRate|BooleanEquals|Condition|\w*Seconds|Is[A-Z]\w+|Numeric\w*(Equals|Than)|` +
		`Max(Attempts|Concurrency|Items|\w+PerBatch)|ToleratedFailure(Count|Percentage))$`)
)

// region is what the members of an object are.
type region uint8

const (
	amongFields region = iota
	amongStates
	amongData
)

func (r region) inside(member string) region {
	switch {
	case r == amongStates:
		return amongFields
	case r == amongFields && member == "States":
		return amongStates
	case r == amongFields && slices.Contains(dataFields, member):
		return amongData
	}
	return r
}

// definer fills in the placeholders that have a definition.
type definer struct {
	*checker
	seen map[string]bool
}

// define returns the document as a deployment tool would hand it on.
func (c *checker) define(root doc.Node) doc.Node {
	if len(c.Defines)+len(c.Literals) == 0 {
		return root
	}
	c.renamed, c.unfilled = map[string]string{}, map[string]string{}
	d := definer{c, map[string]bool{}}
	root.Value = d.fill(root, root.Pointer, amongFields)
	seen := slices.Collect(maps.Keys(d.seen))
	check := func(flag, name string) {
		if !d.seen[name] {
			c.failOption(codePlaceholderUse, "%s names %q, and the document has no ${%[2]s}%s", flag, name, doc.Suggest(name, seen))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Defines)) {
		check("-define", name)
		if slices.Contains(c.Literals, name) {
			c.failOption(codePlaceholderUse, "-define and -literal both name %q; keep one of them", name)
		}
	}
	for _, name := range c.Literals {
		check("-literal", name)
	}
	return root
}

func placeholderName(written string) string { return written[len("${") : len(written)-len("}")] }

func (d definer) fillText(s string) string {
	return aslexpr.Placeholder.ReplaceAllStringFunc(s, func(written string) string {
		name := placeholderName(written)
		d.seen[name] = true
		if definition, ok := d.Defines[name]; ok {
			return definition
		}
		return written
	})
}

// fill returns the value of n, which will stand at pointer.
func (d definer) fill(n doc.Node, pointer string, among region) value.Value {
	switch n.Value.Kind() {
	case value.KindString:
		filled := d.fillText(text(n))
		if filled != text(n) {
			d.unfilled[pointer] = text(n)
		}
		return value.String(filled)
	case value.KindArray:
		var items value.ArrayBuilder
		for i, item := range n.Items() {
			items.Add(d.fill(item, pointer+"/"+strconv.Itoa(i), among))
		}
		return items.Value()
	case value.KindObject:
		return d.fillObject(n, pointer, among)
	default:
		return n.Value
	}
}

func (d definer) fillObject(n doc.Node, pointer string, among region) value.Value {
	var members value.ObjectBuilder
	taken := map[string]bool{}
	for written, member := range n.Members() {
		name := d.fillText(written)
		at := doc.Node{Pointer: pointer}.Member(name)
		if name != written {
			d.renamed[at.Pointer] = member.Pointer
		}
		if taken[name] {
			d.failName(at, codePlaceholderUse, "with -define this object has the member %q twice", name)
		}
		taken[name] = true
		filled := d.fill(member, at.Pointer, among.inside(name))
		if among == amongFields && aslexpr.Placeholder.MatchString(text(member)) && scalarField.MatchString(name) {
			filled = asScalar(filled)
		}
		members.Set(name, filled)
	}
	return members.Value()
}

// asScalar returns the number or boolean that a string spells, or else the string.
func asScalar(v value.Value) value.Value {
	spelt, _ := v.Text()
	if scalar, err := value.Parse(spelt); err == nil && (scalar.Kind() == value.KindNumber || scalar.Kind() == value.KindBool) {
		return scalar
	}
	return v
}

// asWritten shows a fault below a renamed member where the document's text has it.
func (c *checker) asWritten(fault doc.Diagnostic) doc.Diagnostic {
	at := cmp.Or(fault.At, fault.Pointer)
	if written, ok := c.unfilled[at]; ok {
		fault.After = written[:c.writtenOffset(written, len(fault.After))]
	}
	for end := len(at); end > 0; end = strings.LastIndexByte(at[:end], '/') {
		if written, ok := c.renamed[at[:end]]; ok {
			fault.At = written + at[end:]
			break
		}
	}
	return fault
}

// writtenOffset turns an offset in a filled string into one in the string as it is written.
// All of a definition is at the start of its placeholder.
func (c *checker) writtenOffset(written string, offset int) int {
	for _, span := range aslexpr.Placeholder.FindAllStringIndex(written, -1) {
		definition, defined := c.Defines[placeholderName(written[span[0]:span[1]])]
		if !defined {
			continue
		}
		if offset < span[0]+len(definition) {
			return min(offset, span[0])
		}
		offset += span[1] - span[0] - len(definition)
	}
	return offset
}

// closed refuses a string with an unclosed placeholder. Those that are closed cost nothing here.
func (c *checker) closed(n doc.Node) bool {
	before := len(c.report.Diagnostics)
	(&aslexpr.Lowerer{Report: &c.report, Literal: c.Literals}).Data(n)
	return len(c.report.Diagnostics) == before
}

// fixed refuses a placeholder in a string that the generator needs.
func (c *checker) fixed(n doc.Node, subject string) bool {
	if c.lower.HasPlaceholder(n) {
		c.fail(n, codeUndefined, "%s", undefinedMessage(subject))
		return false
	}
	return c.closed(n)
}

// fixedName is fixed for the name of a member.
func (c *checker) fixedName(name string, member doc.Node) bool {
	ok := c.fixed(doc.Node{Value: value.String(name), Pointer: member.Pointer}, "this name")
	if !ok {
		c.report.Diagnostics[len(c.report.Diagnostics)-1].AtName = true
	}
	return ok
}

func undefinedMessage(subject string) string {
	return subject + " must be known when code is generated; fill its placeholder with -define Name=value"
}
