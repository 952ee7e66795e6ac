package gen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/diagram"
	"github.com/jarengen/jarengen/gen/internal/diff"
)

// Notation is a language for diagrams.
type Notation uint8

// The notations.
const (
	Mermaid Notation = iota
	DOT
)

// Graph returns a diagram of a document, or its faults.
func Graph(document Document, notation Notation) ([]byte, []Diagnostic) {
	j := readUnbound(document)
	if j.failed() {
		return nil, diagnostics([]*job{j})
	}
	d := diagram.New(j.unit.Model)
	if notation == DOT {
		return d.DOT(), nil
	}
	return d.Mermaid(), nil
}

// Difference is what changed between two versions of a document, in words for a reviewer.
type Difference struct {
	Changes []string // what was added (+), removed (-) or altered (~)
	Breaks  []string // why the new version cannot go on with something that the old one stored; none if it can
	Notes   []string // what else to know before deploying

	stored string
}

// Diff compares two versions of a document, or returns their faults. It does not look at Go types.
func Diff(before, after Document) (Difference, []Diagnostic) {
	old, current := readUnbound(before), readUnbound(after)
	if old.failed() || current.failed() {
		return Difference{}, diagnostics([]*job{old, current})
	}
	r := diff.Documents(old.unit.Model, current.unit.Model)
	return Difference{Changes: r.Changes, Breaks: r.Breaks, Notes: r.Notes, stored: r.Stored}, nil
}

// String returns the changes, and then the verdict with its reasons.
func (d Difference) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", cmp.Or(strings.Join(d.Changes, "\n"), "No state, transition or task changed."))
	if len(d.Breaks) == 0 {
		fmt.Fprintf(&text, "Stored %s resume.\n", d.stored)
	} else {
		fmt.Fprintf(&text, "Stored %s are not safe to resume:\n  %s\n", d.stored, strings.Join(d.Breaks, "\n  "))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&text, "Note: %s.\n", note)
	}
	return text.String()
}

// readUnbound reads a document that will meet no Go types, and so may call any function.
func readUnbound(document Document) *job {
	document.Funcs = cmp.Or(document.Funcs, "any")
	return read(document)
}
