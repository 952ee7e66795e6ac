package stepper

import (
	"maps"
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

// Edit changes one member of a run's state, so that a write costs what changed.
type Edit struct {
	Path  []string    // member names from the top; objects on the way are created
	Value value.Value // absent removes the member
	Copy  []string    // if not nil, the value is the one now at this path
}

// Apply returns a canonical state after edits. It takes time in proportion to the edits
// and the objects that they touch.
func Apply(state value.Value, edits []Edit) value.Value {
	root := &draft{value: state}
	for _, edit := range edits {
		v := edit.Value
		if edit.Copy != nil {
			v = root.at(edit.Copy).seal()
		}
		*root.at(edit.Path) = draft{value: v}
	}
	return root.seal()
}

// draft is a value, or an object that is open for changes.
type draft struct {
	value   value.Value
	members map[string]*draft
}

func (d *draft) at(path []string) *draft {
	for _, name := range path {
		if d.members == nil {
			d.members = make(map[string]*draft, d.value.Len())
			for name, member := range d.value.Members() {
				d.members[name] = &draft{value: member}
			}
		}
		if d.members[name] == nil {
			d.members[name] = &draft{}
		}
		d = d.members[name]
	}
	return d
}

func (d *draft) seal() value.Value {
	if d.members == nil {
		return d.value
	}
	var object value.ObjectBuilder
	for _, name := range slices.SortedFunc(maps.Keys(d.members), value.CompareNames) {
		object.Set(name, d.members[name].seal())
	}
	return object.Value()
}
