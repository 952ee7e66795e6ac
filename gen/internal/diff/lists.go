package diff

import (
	"iter"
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
	depth  int
}

// listsOf returns the lists of the states below a state, down to the leaves or only to its children.
func listsOf(all bool, children []*model.State, deep bool, depth int) *lists {
	l := &lists{all: all, depth: depth}
	for _, child := range children {
		part := &lists{depth: depth + 1}
		if deep {
			part = listsOf(child.Kind == model.Parallel, child.Children, deep, depth+1)
		}
		part.id, part.parent, l.parts = child.ID, l, append(l.parts, part)
	}
	return l
}

func configurations(chart *model.Chart) *lists { return listsOf(false, chart.Roots, true, 0) }

func records(history *model.State) *lists {
	return listsOf(history.Parent.Kind == model.Parallel, history.Parent.Children, history.Kind == model.DeepHistory, 0)
}

func (l *lists) leaves() []*lists {
	var leaves []*lists
	l.eachLeaf(func(leaf *lists) bool {
		leaves = append(leaves, leaf)
		return true
	})
	return leaves
}

func (l *lists) eachLeaf(yield func(*lists) bool) bool {
	if len(l.parts) == 0 && l.parent != nil { // a flat machine may have no states at all
		return yield(l)
	}
	return !slices.ContainsFunc(l.parts, func(part *lists) bool { return !part.eachLeaf(yield) })
}

// companions yields the leaves that can be in one list with some leaf of l, apart from its own.
func (l *lists) companions() iter.Seq[*lists] {
	return func(yield func(*lists) bool) {
		for region := l.region(); region != nil; region = region.parent.region() {
			for _, sibling := range region.parent.parts {
				if sibling != region && !sibling.eachLeaf(yield) {
					return
				}
			}
		}
	}
}

// region returns the nearest of l and its ancestors that is needed beside its siblings, or nil.
// All that have one region have the same companions.
func (l *lists) region() *lists {
	for ; l.parent != nil; l = l.parent {
		if l.parent.all {
			return l
		}
	}
	return nil
}

// goesWith reports whether a leaf is a companion of another.
func (l *lists) goesWith(other *lists) bool {
	for l != other {
		if l.depth < other.depth {
			l, other = other, l
		}
		l = l.parent
	}
	return l.all && len(l.parts) > 0
}

// find returns a list whose ids are all allowed, or nil.
func (l *lists) find(allowed func(id string) bool) []string {
	if !l.has(allowed) {
		return nil
	}
	if len(l.parts) == 0 {
		return []string{l.id}
	}
	var list []string
	for _, part := range l.parts {
		if list = append(list, part.find(allowed)...); !l.all && list != nil {
			break
		}
	}
	return list
}

// has reports whether there is such a list.
func (l *lists) has(allowed func(id string) bool) bool {
	if len(l.parts) == 0 {
		return l.parent != nil && allowed(l.id)
	}
	for _, part := range l.parts {
		if part.has(allowed) != l.all { // a needed part has none, or one part is enough and has one
			return !l.all
		}
	}
	return l.all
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
	leafOf := func(id string) *lists {
		if l := current[id]; l != nil && len(l.parts) == 0 {
			return l
		}
		return nil
	}
	fitting := map[[2]*lists]bool{} // regions, old and new, whose leaves have lost no companion
	for _, leaf := range before.leaves() {
		now := leafOf(leaf.id)
		if now == nil {
			reasons = append(reasons, quote(leaf.id)+", which "+gone(leaf.id))
			continue
		}
		regions := [2]*lists{leaf.region(), now.region()}
		if fitting[regions] {
			continue
		}
		for other := range leaf.companions() {
			if l := leafOf(other.id); l != nil && !now.goesWith(l) && !excluded[other.id] {
				reasons, excluded[leaf.id] = append(reasons, quote(leaf.id)+" and "+quote(other.id)+", which now exclude each other"), true
				break
			}
		}
		fitting[regions] = !excluded[leaf.id]
	}
	reported, tried := map[string]bool{}, map[*lists]bool{nil: true}
	for _, leaf := range after.leaves() {
		if tried[leaf.region()] {
			continue
		}
		tried[leaf.region()] = true
		isCompanion := func(id string) bool { l := leafOf(id); return l != nil && leaf.goesWith(l) }
		if list := quoteAll(before.find(isCompanion)); list != "" && !reported[list] {
			reasons, reported[list] = append(reasons, list+" and nothing of the region where "+quote(leaf.id)+" now is"), true
		}
	}
	return reasons
}
