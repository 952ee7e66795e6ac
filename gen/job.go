package gen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/asl"
	"github.com/jarengen/jarengen/gen/internal/bind"
	"github.com/jarengen/jarengen/gen/internal/check"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/lint"
	"github.com/jarengen/jarengen/gen/internal/pipeline"
)

// The faults that are not in a document's text.
const (
	codeUnreadable = "JG0004"
	codeOption     = "JG0005"
	codeOutput     = "JG0006"
	codeClash      = "JG0007"
)

// job is one document's way through the generator.
type job struct {
	Document
	source   *doc.Source
	unit     *pipeline.Unit // nil when the text could not be read
	faults   []doc.Fault    // those that are not in the unit's report
	warnings []doc.Diagnostic
	code     []byte
}

func readAll(documents []Document) []*job {
	jobs := make([]*job, len(documents))
	for i, document := range documents {
		jobs[i] = read(document)
	}
	return jobs
}

// read reads and checks a document.
func read(document Document) *job {
	j := &job{Document: document}
	if j.Text == nil {
		var err error
		if j.Text, err = doc.Load(j.Path); err != nil {
			j.fail(codeUnreadable, "cannot read the document: %v", withoutPath(err))
			return j
		}
	}
	if j.source, j.faults = doc.Read(j.Path, j.Text); j.source.Root.Exists() {
		j.unit = pipeline.CheckSource(j.source, check.Format(j.Format), check.AllowCalls(j.Funcs != ""),
			check.StatesLanguage(asl.Options{Only2016: j.ASL2016, Defines: j.Defines, Literals: j.Literals, Methods: j.Methods}))
	}
	return j
}

// lintAll finds the warnings of the documents that are sound.
func lintAll(jobs []*job) []*job {
	for _, j := range jobs {
		if j.checked() {
			j.warnings = lint.Document(j.unit.Model)
		}
	}
	return jobs
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func (j *job) fail(code, format string, args ...any) {
	j.faults = append(j.faults, doc.Fault{Diagnostic: doc.Diagnostic{Code: code, Message: fmt.Sprintf(format, args...)}})
}

func (j *job) checked() bool { return j.unit != nil && j.unit.Model != nil }

func (j *job) failed() bool { return len(j.faults) > 0 || j.unit.Report.Failed() }

func (j *job) diagnostics() []Diagnostic {
	faults := slices.Clone(j.faults)
	if j.unit != nil {
		for _, d := range j.unit.Report.Diagnostics {
			if d.OfFlag || j.checked() && d.Pointer == "" && d.At == "" {
				faults = append(faults, doc.Fault{Diagnostic: d}) // a fault of a flag
			} else {
				faults = append(faults, j.source.Locate(d))
			}
		}
	}
	var all []Diagnostic
	refused := map[doc.Position]bool{}
	for _, f := range faults {
		all, refused[f.Position] = append(all, j.diagnostic(f, false)), true
	}
	for _, warning := range j.warnings {
		// The type checker refuses some of the same mistakes.
		if f := j.source.Locate(warning); !refused[f.Position] {
			all = append(all, j.diagnostic(f, !j.Strict))
		}
	}
	return all
}

func (j *job) diagnostic(f doc.Fault, warning bool) Diagnostic {
	return Diagnostic{Path: j.Path, Line: f.Line, Column: f.Column, Code: f.Code, Cause: f.Cause, Pointer: f.Pointer, Message: f.Message, Warning: warning}
}

func (j *job) flags() bind.Flags {
	return bind.Flags{Context: j.Context, Input: j.Input, Tasks: j.Tasks, Funcs: j.Funcs, Events: j.Events}
}

// dir returns the absolute path of the output's folder.
func (j *job) dir() string {
	dir := filepath.Dir(j.OutputPath())
	if absolute, err := filepath.Abs(dir); err == nil {
		return absolute
	}
	return dir
}

// byFolder groups the jobs whose output joins the same package.
func byFolder(jobs []*job) [][]*job {
	var groups [][]*job
	index := map[string]int{}
	for _, j := range jobs {
		dir := j.dir()
		if _, ok := index[dir]; !ok {
			index[dir], groups = len(groups), append(groups, nil)
		}
		groups[index[dir]] = append(groups[index[dir]], j)
	}
	return groups
}

// bindAll binds the documents of one folder that name Go types, with one load of its package.
func bindAll(ctx context.Context, jobs []*job) error {
	var (
		typed   []*job
		flags   []bind.Flags
		outputs []string
	)
	for _, j := range jobs {
		outputs = append(outputs, filepath.Join(j.dir(), filepath.Base(j.OutputPath())))
		if j.checked() && !j.flags().Empty() {
			typed, flags = append(typed, j), append(flags, j.flags())
		}
	}
	if len(typed) == 0 {
		return nil
	}
	pkg, err := bind.Load(ctx, typed[0].dir(), outputs, flags...)
	if err != nil {
		return fmt.Errorf("%s: %w", typed[0].Path, err)
	}
	for _, j := range typed {
		j.unit.Bind(pkg, j.flags())
	}
	return nil
}
