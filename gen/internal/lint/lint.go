// Package lint finds the mistakes that a document's format allows.
//
// A warning holds for every run from the document's start. Where a guard or a task decides, the
// rules assume that it can go either way, and so they miss a mistake rather than invent one.
package lint

import (
	"fmt"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

const (
	codeUnreachable = "JG4001"
	codeShadowed    = "JG4002"
	codeNoWayOn     = "JG4003"
	codeNeverDone   = "JG4004"
	codeEndlessLoop = "JG4005"
	codeConstant    = "JG4006"
	codeNeverThere  = "JG4007"
	codeUnused      = "JG4008"
)

// Document returns the warnings of a checked document.
func Document(document *model.Document) []doc.Diagnostic {
	l := &linter{seen: map[doc.Diagnostic]bool{}}
	switch {
	case document.Chart != nil:
		l.chart(document.Chart)
	case document.DAG != nil:
		l.dag(document.DAG)
	case document.Workflow != nil:
		l.workflow(document.Workflow)
	case document.Machine != nil:
		l.machine(document.Machine)
	}
	return l.warnings
}

type linter struct {
	warnings []doc.Diagnostic
	seen     map[doc.Diagnostic]bool // one field can be a part of several queries
}

// warn records a warning at a value.
func (l *linter) warn(code, pointer, format string, args ...any) {
	l.add(doc.Diagnostic{Code: code, Pointer: pointer, Message: fmt.Sprintf(format, args...)})
}

// warnName records a warning at a member's name.
func (l *linter) warnName(code, pointer, format string, args ...any) {
	l.add(doc.Diagnostic{Code: code, Pointer: pointer, AtName: true, Message: fmt.Sprintf(format, args...)})
}

func (l *linter) add(d doc.Diagnostic) {
	if !l.seen[d] {
		l.seen[d], l.warnings = true, append(l.warnings, d)
	}
}
