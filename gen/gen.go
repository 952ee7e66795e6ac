// Package gen turns statechart, DAG and workflow documents into Go. It is the jarengen command
// without its flags: it reads documents and the packages that they join, and writes nothing.
package gen

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Document is a document and what to make of it. Only Path is required.
type Document struct {
	Path   string // YAML if it ends in .yaml or .yml, and otherwise JSON
	Text   []byte // read from Path when nil
	Format string // one of [Formats]; by default the document's members tell
	Strict bool   // warnings are faults

	Name   string // the prefix of the generated names; by default made from the file's name
	ID     string // the name under which a workflow's runs are stored; by default the file's stem
	Output string // the Go file's path; by default order.json gives order.gen.go beside it

	// Package is the output's package. By default it is that of the folder's Go files,
	// then DefaultPackage, then the folder's name.
	Package, DefaultPackage string

	// Go types, written as in the output's package. What is left out stays dynamic.
	Context string            // of a chart
	Input   string            // of a workflow or DAG
	Tasks   string            // the type whose methods are the tasks
	Funcs   string            // the type whose methods `$call` reaches
	Events  map[string]string // the payloads, by event name

	// For the Amazon States Language.
	ASL2016  bool                // hold the document to the grammar of 2016
	Defines  map[string]string   // the text of ${Name} placeholders, by name
	Literals []string            // the placeholders that stay as they are written
	Methods  map[string][]string // the Task states that share each Go method
}

// OutputPath returns the path of the document's Go file.
func (d Document) OutputPath() string {
	return filepath.Clean(cmp.Or(d.Output, filepath.Join(filepath.Dir(d.Path), d.stem()+".gen.go")))
}

// stem is "order" for order.json, order.yaml and order.asl.yaml alike.
func (d Document) stem() string {
	stem := strings.TrimSuffix(filepath.Base(d.Path), filepath.Ext(d.Path))
	if inner := filepath.Ext(stem); inner != stem && strings.EqualFold(inner, ".asl") {
		return strings.TrimSuffix(stem, inner)
	}
	return stem
}

// File is a generated Go file.
type File struct {
	Path    string
	Content []byte
}

// Diagnostic is a fault of a document or of what was asked for it, or a warning.
type Diagnostic struct {
	Path         string // the document's
	Line, Column int    // from 1, the column in bytes; 0 when the fault is not in the text
	Code         string
	Cause        string // the query language's own code, when a query is at fault
	Pointer      string // the format's docPath
	Message      string
	Warning      bool // the document is accepted, though this is likely a mistake
}

// Failed reports whether any of the diagnostics is a fault, and not just a warning.
func Failed(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return !d.Warning })
}

// String returns the diagnostic as "file:line:col: CODE message", with "warning: " before a warning's code.
func (d Diagnostic) String() string {
	place, message := d.Path, d.Message
	if d.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", d.Path, d.Line, d.Column)
	}
	if d.Warning {
		place += ": warning"
	}
	if d.Cause != "" {
		message = d.Cause + " " + message
	}
	return place + ": " + d.Code + " " + message
}

// Result is what became of some documents.
type Result struct {
	Files       []File       // one for each document, or none if any has a fault
	Diagnostics []Diagnostic // by document, then by position
}

// Generate returns the Go file of each document, or every fault that they have, and their warnings.
// The error is for what goes wrong outside them, such as a package that cannot be loaded.
func Generate(ctx context.Context, documents ...Document) (Result, error) {
	jobs := lintAll(readAll(documents))
	for _, group := range byFolder(jobs) {
		if err := generateFolder(ctx, group); err != nil {
			return Result{Diagnostics: diagnostics(jobs)}, err
		}
	}
	result := Result{Diagnostics: diagnostics(jobs)}
	if !Failed(result.Diagnostics) {
		for _, j := range jobs {
			result.Files = append(result.Files, File{j.OutputPath(), j.code})
		}
	}
	return result, nil
}

// Check returns the faults and warnings of documents, also against their Go types, and generates nothing.
func Check(ctx context.Context, documents ...Document) ([]Diagnostic, error) {
	jobs := lintAll(readAll(documents))
	for _, group := range byFolder(jobs) {
		if err := bindAll(ctx, group); err != nil {
			return diagnostics(jobs), err
		}
	}
	return diagnostics(jobs), nil
}

func diagnostics(jobs []*job) []Diagnostic {
	var all []Diagnostic
	for _, j := range jobs {
		all = append(all, slices.SortedStableFunc(slices.Values(j.diagnostics()), func(a, b Diagnostic) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
		})...)
	}
	return all
}
