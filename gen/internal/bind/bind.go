// Package bind resolves the Go types that flags name, and sees them as encoding/json does.
package bind

import (
	"context"
	"errors"
	"go/types"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Flags are the Go type expressions bound to a document. What is empty stays dynamic.
type Flags struct {
	Context string
	Input   string
	Tasks   string
	Events  map[string]string // by event name
}

// Empty reports whether the flags bind nothing, so that no package need be loaded.
func (f Flags) Empty() bool {
	return f.Context == "" && f.Input == "" && f.Tasks == "" && len(f.Events) == 0
}

// Package is the Go package that generated files join. Several documents can share one.
type Package struct {
	Types *types.Package // has the package's name, import path and hand-written declarations
}

// Load reads the package in dir, with whatever other packages the flags name. It does not look
// into outputs, the paths of the files about to be generated, and it tolerates type errors.
func Load(ctx context.Context, dir string, outputs []string, flags ...Flags) (*Package, error) {
	return nil, errors.ErrUnsupported
}

// Bind resolves the flags for a document, whose tasks have their methods named, and reports
// every fault. A fault of a flag has no pointer.
func (p *Package) Bind(d *model.Document, flags Flags, r *doc.Report) shape.Bindings {
	return shape.Bindings{}
}

// BindExisting is like [Package.Bind], but a task that has no method is no fault:
// it is returned, and stays dynamic.
func (p *Package) BindExisting(d *model.Document, flags Flags, r *doc.Report) (b shape.Bindings, missing []*model.Task) {
	return shape.Bindings{}, nil
}

// Type resolves a type expression, such as the receiver of task or effect methods.
func (p *Package) Type(expression string) (types.Type, error) {
	return nil, errors.ErrUnsupported
}
