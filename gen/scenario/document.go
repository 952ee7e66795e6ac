package scenario

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/jarengen/jarengen/gen"
	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/pipeline"
	"github.com/jarengen/jarengen/runtime/value"
)

// document is a scenario's document, checked.
type document struct {
	file    string // empty if it stands in its scenario
	origin  position
	text    string
	format  check.Format
	checked *pipeline.Unit   // nil when it is refused
	refusal []gen.Diagnostic // the first is the one that the format names
}

// newDocument checks a document whose text begins at origin. An empty format is detected.
// The file is empty for a document that stands in its scenario.
func newDocument(file string, text []byte, format check.Format, origin position) *document {
	source, faults := doc.Read(file, text)
	d := &document{file: file, origin: origin, text: string(text)}
	if source.Root.Exists() {
		d.checked = pipeline.CheckSource(source, format)
		for _, diagnostic := range d.checked.Report.Diagnostics {
			faults = append(faults, source.Locate(diagnostic))
		}
	}
	d.format = cmp.Or(format, check.Detect(source.Root))
	for _, f := range faults {
		at := origin.plus(f.Position)
		d.checked, d.refusal = nil, append(d.refusal, gen.Diagnostic{
			Path: at.path, Line: at.line, Column: at.column, Code: f.Code, Cause: f.Cause, Pointer: f.Pointer, Message: f.Message,
		})
	}
	return d
}

// library holds the documents that have been accepted, since many scenarios share one.
type library map[edition]*document

type edition struct {
	file, text string
	format     check.Format
}

// document is like [newDocument].
func (l library) document(file string, text []byte, format check.Format, origin position) *document {
	key := edition{file, string(text), format}
	if known := l[key]; known != nil {
		again := *known
		again.origin = origin
		return &again
	}
	d := newDocument(file, text, format, origin)
	if d.checked != nil {
		l[key] = d
	}
	return d
}

// refused describes the refusal as a scenario's "refused" does.
func (d *document) refused() value.Value {
	first := d.refusal[0]
	described := value.Object().With("code", value.String(first.Code)).With("docPath", value.String(first.Pointer))
	if first.Cause != "" {
		return described.With("cause", value.String(first.Cause))
	}
	return described
}

// documentsPerPackage is small enough to keep every processor compiling, and large enough
// that starting the compiler and reading the runtime's declarations do not dominate.
const documentsPerPackage = 24

// generate returns the Go of each distinct document that is accepted, and each scenario's share in it.
func generate(scenarios []*Scenario) ([]*unit, map[*Scenario]*unit) {
	var (
		units  []*unit
		unitOf = map[*Scenario]*unit{}
		byText = map[string]*unit{}
		group  sync.WaitGroup
	)
	for _, s := range scenarios {
		d := s.document
		if d.checked == nil {
			continue
		}
		if byText[d.text] == nil {
			u := &unit{name: fmt.Sprint("Doc", len(units)), pkg: fmt.Sprint("batch", len(units)/documentsPerPackage)}
			units, byText[d.text] = append(units, u), u
			group.Go(func() { u.broken = u.generate(d.checked) })
		}
		unitOf[s] = byText[d.text]
	}
	group.Wait()
	return units, unitOf
}

func (u *unit) generate(checked *pipeline.Unit) (err error) {
	u.code, err = checked.Emit("scenario", gofile.Options{Name: u.name, Source: "the scenario's document", Package: u.pkg})
	if err != nil {
		return err
	}
	u.glue, err = glue(u, checked.Model)
	return err
}
