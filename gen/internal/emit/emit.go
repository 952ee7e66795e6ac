// Package emit writes the Go file of a checked document.
package emit

import (
	"github.com/jarengen/jarengen/gen/internal/emit/gochart"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/emit/goflow"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
)

// Unit is a document and all that is settled about its output.
type Unit struct {
	gofile.Options
	ID       string // the name under which a workflow's runs are stored
	Document *model.Document
	Bindings shape.Bindings
	Types    *typecheck.Types
}

// File returns the unit's formatted Go.
func File(unit Unit) ([]byte, error) {
	return gofile.Build(unit.Options, func(file *gofile.File) {
		switch document := unit.Document; {
		case document.Chart != nil:
			gochart.Emit(file, document.Chart, unit.Bindings)
		case document.DAG != nil:
			goflow.DAG(file, document, unit.Bindings, unit.Types)
		case document.Workflow != nil:
			goflow.Workflow(file, unit.ID, document, unit.Bindings, unit.Types)
		case document.Machine != nil:
			goflow.Machine(file, unit.ID, document, unit.Bindings, unit.Types)
		}
	})
}
