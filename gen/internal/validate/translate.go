package validate

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// translator turns the validator's tree of errors into faults.
type translator struct {
	schema value.Value
	root   doc.Node
	faults *Faults
}

// rule is a subschema with the annotations that apply to it.
type rule struct {
	schema value.Value
	code   string
	up     int64
	depth  int // of the value that it describes
}

func (t translator) translate(err *jsonschema.ValidationError, outer rule) {
	r := t.rule(err, outer)
	switch err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			t.translate(cause, r)
		}
		return
	}
	node := t.root
	for _, step := range err.InstanceLocation {
		node = child(node, step)
	}
	switch found := err.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range found.Missing {
			t.missing(node, name, r)
		}
	case *kind.AdditionalProperties:
		t.unknown(node, r)
	case *kind.OneOf:
		t.add(node, r, cmp.Or(annotation(r.schema, "x-message"), oneOfMessage(subject(node, r.schema), node, r.schema)))
	default:
		t.add(node, r, cmp.Or(annotation(r.schema, "x-message"), mismatchMessage(subject(node, r.schema), node, r.schema)))
		if wantsText(found) {
			t.faults.values[node.Pointer].WantsText = true
		}
	}
}

// wantsText reports whether a mismatch is with something that takes strings, rather than numbers or booleans.
func wantsText(mismatch jsonschema.ErrorKind) bool {
	isText := func(want any) bool { _, ok := want.(string); return ok }
	switch found := mismatch.(type) {
	case *kind.Const:
		return isText(found.Want)
	case *kind.Enum:
		return slices.ContainsFunc(found.Want, isText)
	case *kind.Type:
		return slices.Contains(found.Want, "string") &&
			!slices.ContainsFunc(found.Want, func(name string) bool { return name == "number" || name == "integer" || name == "boolean" })
	}
	return false
}

// rule finds the subschema that err is about. A code holds for everything below its schema, also
// through references; x-up holds only for the same value.
func (t translator) rule(err *jsonschema.ValidationError, outer rule) rule {
	r := rule{schema: t.schema, code: cmp.Or(outer.code, annotation(t.schema, "x-code")), depth: len(err.InstanceLocation)}
	if r.depth == outer.depth {
		r.up = outer.up
	}
	_, fragment, _ := strings.Cut(err.SchemaURL, "#")
	fragment, _ = url.PathUnescape(fragment)
	for _, step := range strings.Split(fragment, "/")[1:] {
		if step == "$defs" {
			r.code = outer.code // a definition is not below the schema that happens to hold it
		}
		r.schema = child(doc.Node{Value: r.schema}, step).Value
		r.code = cmp.Or(annotation(r.schema, "x-code"), r.code)
	}
	if up, ok := r.schema.Member("x-up").Int(); ok {
		r.up = up
	}
	return r
}

func child(n doc.Node, step string) doc.Node {
	if i, err := strconv.Atoi(step); err == nil && n.Value.Kind() == value.KindArray {
		return n.Index(i)
	}
	return n.Member(step)
}

func annotation(schema value.Value, keyword string) string {
	text, _ := schema.Member(keyword).Text()
	return text
}

// add records the fault of a value. The first is enough.
func (t translator) add(n doc.Node, r rule, message string) {
	if t.faults.values[n.Pointer] == nil {
		pointer := n.Pointer + annotation(r.schema, "x-down")
		for range r.up {
			pointer = parent(pointer)
		}
		t.faults.values[n.Pointer] = &fault{
			Diagnostic: doc.Diagnostic{Code: r.code, Message: message, Pointer: pointer, At: n.Pointer}, reported: new(bool),
		}
	}
}

func (t translator) missing(object doc.Node, name string, r rule) {
	member := r.schema.Member("properties").Member(name)
	message := fmt.Sprintf("%s needs %q", subject(object, r.schema), name)
	if typed, ok := misspelling(object, name, r.schema); ok {
		message += fmt.Sprintf("; is %q a misspelling of it?", typed)
	}
	r.schema, r.code = member, cmp.Or(annotation(member, "x-code"), r.code)
	r.up, _ = member.Member("x-up").Int()
	t.add(object.Member(name), r, message)
}

// misspelling returns the member that was probably meant to be name.
func misspelling(object doc.Node, name string, schema value.Value) (string, bool) {
	for typed := range object.Value.Members() {
		if !schema.Member("properties").Member(typed).Exists() && doc.Suggest(typed, []string{name}) != "" {
			return typed, true
		}
	}
	return "", false
}

func (t translator) unknown(object doc.Node, r rule) {
	var allowed []string
	twins := map[string]*bool{}
	for name := range r.schema.Member("properties").Members() {
		allowed = append(allowed, name)
		if lack := t.faults.values[object.Member(name).Pointer]; lack != nil && !object.Member(name).Exists() {
			if typed, ok := misspelling(object, name, r.schema); ok {
				twins[typed] = lack.reported
			}
		}
	}
	for name := range object.Value.Members() {
		if slices.Contains(allowed, name) {
			continue
		}
		at := object.Member(name).Pointer
		found := doc.Diagnostic{Code: r.code, Pointer: at, At: at, AtName: true}
		found.Message = unknownMessage(annotation(t.schema, "x-format"), subject(object, r.schema), name, allowed, r.schema)
		if relative, ok := r.schema.Member("x-unknown").Text(); ok {
			found.Pointer = object.Pointer + relative
		}
		t.faults.unknown[object.Pointer] = append(t.faults.unknown[object.Pointer], &fault{
			Diagnostic: found, reported: cmp.Or(twins[name], new(bool)), misspelt: doc.Suggest(name, allowed) != "",
		})
	}
}
