package value

// Slab makes objects in room that is allocated for many at once. The zero slab is ready for use.
// An object keeps alive the others that were allocated with it.
type Slab struct {
	free   []Value
	wanted int // the cells to allocate when the room runs out
}

// Reserve announces objects that take so many cells: one each, and one for each member.
func (b *Slab) Reserve(cells int) { b.wanted = cells }

// Object is like [Shape.Of].
func (b *Slab) Object(s *Shape, values ...Value) Value {
	n := len(s.names) + 1
	if len(values) != len(s.names) {
		return s.Of(values...)
	}
	if n > len(b.free) {
		b.free = make([]Value, max(n, b.wanted))
	}
	cells, kept := b.free[:n], 1
	for _, member := range values {
		if member.Exists() {
			cells[kept] = member
			kept++
		}
	}
	b.free, b.wanted = b.free[n:], b.wanted-n
	if kept < n {
		s = s.without(values)
	}
	return seal(cells[:kept], s)
}
