// Package validate checks a document's shape against a JSON Schema of package schemas, and puts
// what is wrong into plain words, with the codes and paths that the schema's annotations give.
package validate

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/convert"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/schemas"
)

// Schema is a compiled schema.
type Schema struct {
	text     value.Value
	compiled *jsonschema.Schema
}

// Lazy returns a function that compiles an embedded schema when it is first needed.
// A schema that does not compile is a bug, and panics.
func Lazy(name string) func() *Schema {
	return sync.OnceValue(func() *Schema {
		text, err := schemas.Bundle(name)
		compiler, url := jsonschema.NewCompiler(), "embed:///"+name
		if err := errors.Join(err, compiler.AddResource(url, plain(text))); err != nil {
			panic(err)
		}
		return &Schema{text, compiler.MustCompile(url)}
	})
}

// plain returns a value in the form that the validator takes.
func plain(v value.Value) (native any) {
	_ = convert.ToAny(v, &native) // only an absent value fails, and it stays nil
	return native
}

// Faults are the faults in a document's shape. They are held back until a checker asks about
// their place, so that they are reported in its order, among the faults that it finds itself.
type Faults struct {
	report  *doc.Report
	values  map[string]*fault   // by the pointer of a wrong or missing value
	unknown map[string][]*fault // by the pointer of the object that has the member
}

type fault struct {
	doc.Diagnostic
	reported *bool // shared by a misspelt member and the one that is missing for it
	misspelt bool  // an unknown member is near a known one
}

// Validate finds the faults of a document, to be added to report.
func (s *Schema) Validate(root doc.Node, report *doc.Report) *Faults {
	faults := &Faults{report: report, values: map[string]*fault{}, unknown: map[string][]*fault{}}
	if err, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(plain(root.Value))); ok {
		translator{s.text, root, faults}.translate(err, rule{})
	}
	return faults
}

// OK reports the fault of a node that is wrong or missing, or returns true. It says nothing
// of the node's children.
func (f *Faults) OK(n doc.Node) bool {
	found := f.values[n.Pointer]
	if found != nil {
		f.release(found)
	}
	return found == nil
}

// Unknown reports the members that an object must not have, and whether one looks misspelt.
func (f *Faults) Unknown(object doc.Node) (misspelt bool) {
	for _, found := range f.unknown[object.Pointer] {
		f.release(found)
		misspelt = misspelt || found.misspelt
	}
	return misspelt
}

// Flush reports the faults that nobody asked about, but for those inside a value that is wrong.
func (f *Faults) Flush() {
	all := slices.Collect(maps.Values(f.values))
	for _, members := range f.unknown {
		all = append(all, members...)
	}
	slices.SortFunc(all, func(a, b *fault) int { return strings.Compare(a.At, b.At) })
	for _, found := range all {
		if !*found.reported && !f.insideFault(found.At) {
			f.release(found)
		}
	}
}

func (f *Faults) insideFault(pointer string) bool {
	for pointer != "" {
		if pointer = parent(pointer); f.values[pointer] != nil {
			return true
		}
	}
	return false
}

func (f *Faults) release(found *fault) {
	if !*found.reported {
		*found.reported = true
		f.report.Add(found.Diagnostic)
	}
}

func parent(pointer string) string { return pointer[:max(strings.LastIndexByte(pointer, '/'), 0)] }
