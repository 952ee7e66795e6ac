package diff

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/model"
)

// lists describes the lists of states that one place in a snapshot can hold: a leaf is one id, and any other
// tree takes either one of its parts or all of them. There can be too many lists to try each.
type lists struct {
	id     string
	all    bool
	parts  []*lists
	parent *lists
}

// listsOf returns the lists of the states below a state, down to the leaves or only to its children.
func listsOf(all bool, children []*model.State, deep bool) *lists {
	l := &lists{all: all}
	for _, child := range children {
		part := &lists{}
		if deep {
			part = listsOf(child.Kind == model.Parallel, child.Children, deep)
		}
		part.id, part.parent, l.parts = child.ID, l, append(l.parts, part)
	}
	return l
}

func configurations(chart *model.Chart) *lists { return listsOf(false, chart.Roots, true) }

func records(history *model.State) *lists {
	return listsOf(history.Parent.Kind == model.Parallel, history.Parent.Children, history.Kind == model.DeepHistory)
}

func (l *lists) leaves() []*lists {
	if len(l.parts) == 0 && l.parent != nil { // a flat machine may have no states at all
		return []*lists{l}
	}
	var leaves []*lists
	for _, part := range l.parts {
		leaves = append(leaves, part.leaves()...)
	}
	return leaves
}

// companions returns the leaves that can be in one list with some leaf of l, apart from its own.
func (l *lists) companions() []*lists {
	var found []*lists
	for ; l.parent != nil; l = l.parent {
		if l.parent.all {
			for _, sibling := range l.parent.parts {
				if sibling != l {
					found = append(found, sibling.leaves()...)
				}
			}
		}
	}
	return found
}

// find returns a list whose ids are all allowed, or nil.
func (l *lists) find(allowed func(id string) bool) []string {
	if len(l.parts) == 0 && l.parent != nil && allowed(l.id) {
		return []string{l.id}
	}
	var list []string
	for _, part := range l.parts {
		found := part.find(allowed)
		if l.all == (found == nil) { // a needed part has none, or one part is enough and has one
			return found
		}
		list = append(list, found...)
	}
	return list
}

// index returns the parts of l at every depth, by id.
func (l *lists) index() map[string]*lists {
	byID := map[string]*lists{}
	for pending := slices.Clone(l.parts); len(pending) > 0; {
		byID[pending[0].id], pending = pending[0], append(pending[1:], pending[0].parts...)
	}
	return byID
}

func idSet(leaves []*lists) map[string]bool {
	set := make(map[string]bool, len(leaves))
	for _, leaf := range leaves {
		set[leaf.id] = true
	}
	return set
}

// misfits returns why some lists of before are not lists of after. A list fits if its ids are leaves,
// each two of them go together, and no further leaf goes with them all.
func misfits(before, after *lists, gone func(id string) string) []string {
	var reasons []string
	current, excluded := after.index(), map[string]bool{}
	isLeaf := func(id string) bool { return current[id] != nil && len(current[id].parts) == 0 }
	for _, leaf := range before.leaves() {
		if !isLeaf(leaf.id) {
			reasons = append(reasons, quote(leaf.id)+", which "+gone(leaf.id))
			continue
		}
		companions := idSet(current[leaf.id].companions())
		for _, other := range leaf.companions() {
			if isLeaf(other.id) && !companions[other.id] && !excluded[other.id] {
				reasons, excluded[leaf.id] = append(reasons, quote(leaf.id)+" and "+quote(other.id)+", which now exclude each other"), true
				break
			}
		}
	}
	reported := map[string]bool{}
	for _, leaf := range after.leaves() {
		companions := idSet(leaf.companions())
		if len(companions) == 0 {
			continue
		}
		if list := quoteAll(before.find(func(id string) bool { return companions[id] })); list != "" && !reported[list] {
			reasons, reported[list] = append(reasons, list+" and nothing of the region where "+quote(leaf.id)+" now is"), true
		}
	}
	return reasons
}
