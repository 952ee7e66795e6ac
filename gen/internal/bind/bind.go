// Package bind resolves the Go types that flags name, and sees them as encoding/json does.
package bind

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

const (
	codeUnknownType  = "JG1001"
	codeBrokenType   = "JG1002"
	codeNotJSON      = "JG1003"
	codeUnnameable   = "JG1004"
	codeMisplaced    = "JG1005"
	codeUnknownEvent = "JG1006"
	codeNoMethod     = "JG1007"
	codeBadSignature = "JG1008"
	codeUnusedWith   = "JG1009"
)

// Flags are the Go type expressions bound to a document. What is empty stays dynamic.
type Flags struct {
	Context string
	Input   string
	Tasks   string
	Funcs   string
	Events  map[string]string // by event name
}

// Empty reports whether the flags bind nothing, so that no package need be loaded.
func (f Flags) Empty() bool {
	return f.Context == "" && f.Input == "" && f.Tasks == "" && f.Funcs == "" && len(f.Events) == 0
}

// refusal is why a type cannot be bound.
type refusal struct {
	code    string
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(code, format string, args ...any) error {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

// binder binds one document.
type binder struct {
	*Package
	document *model.Document
	flags    Flags
	report   *doc.Report

	methods *types.MethodSet // of -tasks
	missing []*model.Task
}

// Bind resolves the flags for a document, whose tasks have their methods named, and reports
// every fault. A fault of a flag has no pointer.
func (p *Package) Bind(d *model.Document, flags Flags, r *doc.Report) shape.Bindings {
	b := binder{Package: p, document: d, flags: flags, report: r}
	bindings := b.bind()
	for _, task := range b.missing {
		b.reportMissing(task)
	}
	return bindings
}

// BindExisting is like [Package.Bind], but a task that has no method is no fault:
// it is returned, and stays dynamic.
func (p *Package) BindExisting(d *model.Document, flags Flags, r *doc.Report) (shape.Bindings, []*model.Task) {
	b := binder{Package: p, document: d, flags: flags, report: r}
	bindings := b.bind()
	return bindings, b.missing
}

func (b *binder) bind() shape.Bindings {
	bindings := shape.Bindings{}
	isChart := b.document.Chart != nil
	if b.applies("-context", b.flags.Context, isChart, "a chart; use -input") {
		bindings.Context = b.flag("-context", b.flags.Context)
	}
	if b.applies("-input", b.flags.Input, !isChart, "a workflow or a DAG; use -context") {
		bindings.Input = b.flag("-input", b.flags.Input)
	}
	bindings.Events = b.events()
	if b.applies("-tasks", b.flags.Tasks, !isChart, "a workflow or a DAG") {
		bindings.Tasks = b.tasks()
	}
	if b.flags.Funcs != "" {
		bindings.Funcs = b.funcs()
	}
	return bindings
}

// applies reports whether a flag is set and suits the document.
func (b *binder) applies(flag, expression string, suits bool, formats string) bool {
	if expression != "" && !suits {
		b.report.Errorf(codeMisplaced, "", "%s=%s: the flag applies only to %s", flag, expression, formats)
	}
	return expression != "" && suits
}

func (b *binder) events() map[string]*shape.Go {
	var declared []string
	switch d := b.document; {
	case d.Chart != nil:
		declared = d.Chart.Events
	case d.Workflow != nil:
		declared = d.Workflow.Events
	}
	events := map[string]*shape.Go{}
	for _, name := range slices.Sorted(maps.Keys(b.flags.Events)) {
		flag, expression := "-event="+name, b.flags.Events[name]
		if !b.applies(flag, expression, b.document.Chart != nil || b.document.Workflow != nil, "a chart or a Jaren workflow") {
			continue
		}
		if !slices.Contains(declared, name) {
			b.report.Errorf(codeUnknownEvent, "", "%s=%s: the document has no event %q%s",
				flag, expression, name, doc.Suggest(name, declared))
		} else if t := b.flag(flag, expression); t != nil {
			events[name] = t
		}
	}
	return events
}

// flag returns the type of data that a flag names, or nil after reporting why not.
func (b *binder) flag(flag, expression string) *shape.Go {
	t, err := b.Type(expression)
	var described *shape.Go
	if err == nil {
		described, err = b.data(t)
	}
	b.check(err, "", flag+"="+expression)
	return described
}

// data describes a type that carries the document's data.
func (b *binder) data(t types.Type) (*shape.Go, error) {
	if b.document.Chart != nil {
		return b.written.describe(t)
	}
	return b.stored.describe(t)
}

// check reports err, if there is one, and whether all is well.
func (b *binder) check(err error, pointer, subject string) bool {
	if refused, ok := errors.AsType[*refusal](err); ok {
		b.report.Errorf(refused.code, pointer, "%s: %s", subject, refused.message)
	}
	return err == nil
}
