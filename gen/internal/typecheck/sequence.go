package typecheck

import "github.com/jarengen/jarengen/gen/internal/shape"

// sequence is the type of an expression.
type sequence struct {
	item  *shape.Type
	empty bool // it may give no item
	many  bool // it may give several
}

var (
	nothing = optional(shape.NeverType)
	failing = one(shape.NeverType)
)

// fails reports whether an expression is known never to return.
func (c *checker) fails(s sequence) bool { return c.definite && s.none() && !s.empty }

func one(item *shape.Type) sequence      { return sequence{item: item} }
func optional(item *shape.Type) sequence { return sequence{item: item, empty: true} }

// or returns the type of an expression that gives either s or other.
func (s sequence) or(other sequence) sequence {
	return sequence{shape.Join(s.item, other.item), s.empty || other.empty, s.many || other.many}
}

// none reports whether there is never an item.
func (s sequence) none() bool { return s.item.Form == shape.Never }

// value returns the type of the sequence as one value: null for no item, an array for several.
func (s sequence) value() *shape.Type {
	t := s.item
	if s.many && !s.none() {
		t = shape.Join(t, shape.ArrayOf(s.item))
	}
	if s.empty || s.none() {
		t = shape.Join(t, shape.NullType)
	}
	return t
}
