package stepper

import (
	"slices"

	"github.com/jarengen/jarengen/runtime/value"
)

const (
	editSize = 32 // roughly what an edit's path and punctuation take
	// Applying an edit costs as much as the objects on its path are wide.
	maxPatchedMembers = 64
	maxPatchedDepth   = 8
)

// Derive appends the edits that put v at path, given that the state holds like at from. Both are canonical.
// Where it is shorter than v, they are a copy and what differs: many tasks return their input, little changed.
func Derive(dst []Edit, path []string, v value.Value, from []string, like value.Value) []Edit {
	derived := Patch(append(dst, Edit{Path: path, Copy: from}), path, like, v)
	return shorter(derived, len(dst), Edit{Path: path, Value: v})
}

// Patch appends the edits that turn the value at path from was into now. Both are canonical.
func Patch(dst []Edit, path []string, was, now value.Value) []Edit {
	whole := Edit{Path: path, Value: now}
	if value.Identical(was, now) {
		return dst
	}
	if !patchable(was) || !patchable(now) || len(path) >= maxPatchedDepth {
		if value.Equal(was, now) {
			return dst
		}
		return append(dst, whole)
	}
	start, path := len(dst), slices.Clip(path)
	for name, member := range now.Members() {
		if former := was.Member(name); patchable(member) || !value.Equal(former, member) {
			dst = Patch(dst, append(path, name), former, member)
		}
	}
	for name := range was.Members() {
		if !now.Member(name).Exists() {
			dst = append(dst, Edit{Path: append(path, name)})
		}
	}
	return shorter(dst, start, whole)
}

func patchable(v value.Value) bool {
	return v.Kind() == value.KindObject && v.Len() <= maxPatchedMembers && v.Size() > 2*editSize
}

// shorter puts whole in place of the edits from start on, unless they are shorter.
func shorter(edits []Edit, start int, whole Edit) []Edit {
	size := int64(0)
	for _, edit := range edits[start:] {
		size += editSize + edit.Value.Size()
		for _, name := range edit.Path[len(whole.Path):] {
			size += int64(len(name))
		}
	}
	if size < editSize+whole.Value.Size() {
		return edits
	}
	return append(edits[:start], whole)
}
