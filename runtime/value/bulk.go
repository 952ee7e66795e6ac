package value

// Arena makes objects in room that was reserved for many at once. The zero arena has no room.
// An object keeps alive the others that were reserved with it.
type Arena struct{ free []Value }

// Reserve makes room for n objects of a shape.
func (a *Arena) Reserve(n int, s *Shape) {
	if cells := n * (len(s.names) + 1); cells > len(a.free) {
		a.free = make([]Value, cells)
	}
}

// Object is like [Shape.Of], but allocates only when the room has run out.
func (a *Arena) Object(s *Shape, values ...Value) Value {
	n := len(s.names) + 1
	if n > len(a.free) || len(values) != len(s.names) {
		return s.Of(values...)
	}
	cells, kept := a.free[:n], 1
	for _, member := range values {
		if member.Exists() {
			cells[kept] = member
			kept++
		}
	}
	a.free = a.free[n:]
	if kept < n {
		s = s.without(values)
	}
	return seal(cells[:kept], s)
}

// Cursor looks up an object's members, fastest when it is asked for them in their order.
type Cursor struct {
	shape   *Shape
	members []Value
	next    int
}

// Open moves to the first member of v, and reports whether v is an object.
func (c *Cursor) Open(v Value) bool {
	if v.Kind() != KindObject {
		*c = Cursor{}
		return false
	}
	c.shape, c.members, c.next = v.shape(), v.children(), 0
	return true
}

// Member returns a member, or an absent value.
func (c *Cursor) Member(name string) Value {
	i := c.next
	if i >= len(c.members) || c.shape.names[i] != name {
		if len(c.members) == 0 {
			return Value{}
		}
		if i = c.shape.find(name); i < 0 {
			return Value{}
		}
	}
	c.next = i + 1
	return c.members[i]
}
