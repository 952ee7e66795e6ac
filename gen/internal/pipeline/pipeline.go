// Package pipeline takes a document through the generator's stages: check, bind, type-check, emit.
// Reading the text and placing the output are its callers' work.
package pipeline

import (
	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/emit"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// Unit is one document on its way to Go.
type Unit struct {
	Model  *model.Document // nil when checking refused the document
	Report doc.Report      // the first diagnostic is the one that the format names

	bindings    shape.Bindings
	packagePath string
	types       *typecheck.Types
}

// Check checks a document. An empty format is detected.
func Check(root doc.Node, format check.Format, options ...check.Option) *Unit {
	u := &Unit{}
	u.Model = check.Document(root, format, &u.Report, options...)
	return u
}

// CheckSource checks a document as it was read, taking unquoted YAML for text where the format wants text.
func CheckSource(source *doc.Source, format check.Format, options ...check.Option) *Unit {
	for {
		if u := Check(source.Root, format, options...); !source.TakeAsText(u.Report.Diagnostics) {
			return u
		}
	}
}

// Bind binds Go types to a checked document, and checks it against them.
// Without this step its data is dynamic.
func (u *Unit) Bind(pkg *bind.Package, flags bind.Flags) {
	u.bindings, u.packagePath = pkg.Bind(u.Model, flags, &u.Report), pkg.Types.Path()
	u.types = typecheck.Check(u.Model, u.bindings, &u.Report)
}

// Emit returns the Go file of a document that has no faults. The id names a workflow's stored runs.
func (u *Unit) Emit(id string, options gofile.Options) ([]byte, error) {
	if u.types == nil {
		u.types = typecheck.Check(u.Model, u.bindings, &u.Report)
	}
	options.PackagePath = u.packagePath
	return emit.File(emit.Unit{Options: options, ID: id, Document: u.Model, Bindings: u.bindings, Types: u.types})
}
