package value

import "slices"

// Row is an object's members in the order of a shape's names, for reading them by position.
type Row struct{ members []Value }

// Row returns the members of v that the shape names. Unless v was made from the shape,
// they are appended to scratch.
func (s *Shape) Row(v Value, scratch []Value) Row {
	if v.Kind() != KindObject {
		return Row{}
	}
	own, members := v.shape(), v.children()
	if own == s {
		return Row{members}
	}
	next := 0 // the order is usually the same
	for _, name := range s.names {
		if next == len(members) || own.names[next] != name {
			scratch = append(scratch, v.Member(name))
			continue
		}
		scratch = append(scratch, members[next])
		next++
	}
	return Row{scratch}
}

// At returns a member, or an absent value.
func (r Row) At(i int) Value {
	if uint(i) < uint(len(r.members)) {
		return r.members[i]
	}
	return Value{}
}

// HasAny reports whether one of these members exists.
func (r Row) HasAny(positions ...int) bool {
	return slices.ContainsFunc(positions, func(i int) bool { return r.At(i).Exists() })
}

// Name returns one of the shape's names.
func (s *Shape) Name(i int) string { return s.names[i] }
