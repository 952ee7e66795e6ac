// Package diff compares two versions of a document, and tells whether the second can go on
// with what the first has stored.
package diff

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// Report is the outcome of a comparison. All its texts are single lines, but for the details of a change.
type Report struct {
	Stored  string   // what the old version stores: runs, checkpoints or snapshots
	Changes []string // each begins with +, - or ~
	Breaks  []string // why something stored does not resume
	Notes   []string
}

// Documents compares two documents.
func Documents(before, after *model.Document) Report {
	old, current := outlineOf(before), outlineOf(after)
	partners := match(old.parts, current.parts)
	r := Report{Stored: old.stored, Changes: changes(old.parts, current.parts, partners)}
	switch {
	case old.format != current.format:
		r.Breaks = []string{"a " + current.format + " cannot read what a " + old.format + " stored"}
	case before.Chart != nil:
		r.judgeSnapshots(before.Chart, after.Chart, slices.Concat(old.parts, current.parts), partners)
	case old.identity != current.identity:
		r.judgeIdentity(before, after)
	}
	return r
}

// judgeIdentity is for documents whose identities differ.
func (r *Report) judgeIdentity(before, after *model.Document) {
	switch {
	case len(r.Changes) > 0:
	case before.Machine != nil:
		r.Changes = []string{"~ document: the order of members, which is a part of a state machine's revision"}
	default:
		r.Changes = []string{"~ document: the order of a list, or the spelling of a default"}
	}
	if before.DAG != nil {
		r.Breaks = []string{"a checkpoint belongs to the exact document, so a run that has one is refused (JF2013); finish it on the old DAG"}
		return
	}
	r.Breaks = []string{"a run belongs to the revision that it began with; keep the old document registered with workflow.Previous until its runs end"}
	if before.Workflow != nil && before.Workflow.Revision == after.Workflow.Revision {
		r.Notes = append(r.Notes, "both revisions have the label "+quote(before.Workflow.Revision)+"; a new one would tell them apart in logs")
	}
}

// canonical cannot fail on what was read from a document.
func canonical(v value.Value) value.Value {
	sorted, _ := value.Canonical(v)
	return sorted
}
