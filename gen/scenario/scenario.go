// Package scenario tries documents without any Go being written for them: it generates their
// code, builds it, takes scripted steps on it and compares the outcomes with what was expected.
package scenario

import (
	"fmt"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/runtime/value"
)

// Scenario is a document, scripted tasks and steps with the outcomes that they should have.
type Scenario struct {
	Name string

	at       position
	document *document
	tasks    value.Value
	steps    []step
	refused  value.Value // absent when the document should be accepted
}

type step struct {
	at       position
	action   string
	argument value.Value
	expect   value.Value
}

// Result is what playing a scenario gave.
type Result struct {
	Scenario *Scenario
	// Err says why the scenario could not be played: its Go did not build, or crashed.
	Err error

	outcomes, taken value.Value
}

// JSON returns {"name"} with one of "outcomes", "refused" and "unplayable".
func (r Result) JSON() value.Value {
	line := value.Object().With("name", value.String(r.Scenario.Name))
	switch {
	case r.Err != nil:
		return line.With("unplayable", value.String(r.Err.Error()))
	case r.Scenario.document.refusal != nil:
		return line.With("refused", r.Scenario.document.refused())
	default:
		return line.With("outcomes", r.outcomes)
	}
}

// Differences lists how the result departs from the scenario, each with its place in a file.
// There are none if the scenario passed.
func (r Result) Differences() []string {
	s := r.Scenario
	var differences []string
	switch {
	case r.Err != nil:
		return []string{fmt.Sprintf("%s: %v", s.at, r.Err)}
	case s.document.refusal != nil:
		if s.refused.Exists() {
			for _, difference := range named(nil)("", s.refused, s.document.refused()) {
				differences = append(differences, fmt.Sprintf("%s: refused: %s", s.at, difference))
			}
			if differences == nil {
				return nil
			}
		}
		for _, fault := range s.document.refusal {
			differences = append(differences, fault.String())
		}
	case s.refused.Exists():
		return []string{fmt.Sprintf("%s: the document should have been refused, but was accepted", s.at)}
	default:
		for i, step := range s.steps {
			if !step.expect.Exists() {
				continue
			}
			for _, difference := range compareOutcome(step.expect, r.outcomes.Index(i)) {
				differences = append(differences, fmt.Sprintf("%s: step %d (%s): %s", step.at, i+1, step.action, difference))
			}
		}
	}
	return differences
}

// position is a place in a file.
type position struct {
	path         string
	line, column int
}

func (p position) String() string { return fmt.Sprintf("%s:%d:%d", p.path, p.line, p.column) }

// plus returns the place in the file of a place in a text that begins at p.
func (p position) plus(inner doc.Position) position {
	if inner.Line > 1 {
		return position{p.path, p.line + inner.Line - 1, inner.Column}
	}
	return position{p.path, p.line, p.column + inner.Column - 1}
}
