package value

// Arena makes many containers cheaply: in a [Slab], or by finding them unchanged in an earlier value.
// The zero arena is ready for use.
type Arena struct {
	slab Slab

	// The earlier value's containers that have been entered but not yet passed.
	open [8]struct {
		container Value
		next      int
	}
	depth int
}

// Reserve announces n objects of a shape.
func (a *Arena) Reserve(n int, s *Shape) { a.slab.Reserve(n * (len(s.names) + 1)) }

// Follow announces that the containers to be made, innermost first, are likely those of earlier.
// Each that turns out identical is shared with it.
func (a *Arena) Follow(earlier Value) {
	if earlier.isContainer() && earlier.Depth() <= len(a.open) {
		a.open[0].container, a.open[0].next, a.depth = earlier, 0, 1
	}
}

// counterpart returns the earlier value's next container, and whether it is what these children would make.
func (a *Arena) counterpart(s *Shape, children []Value) (earlier Value, same bool) {
	earlier = a.nextContainer()
	own, kept := earlier.children(), 0
	for _, child := range children {
		if !child.Exists() {
			continue
		}
		if kept == len(own) || child.ptr != own[kept].ptr || child.bits != own[kept].bits {
			return earlier, false
		}
		kept++
	}
	if s != nil && kept < len(children) && len(children) == len(s.names) {
		s = s.without(children)
	}
	return earlier, kept == len(own) && earlier.shape() == s
}

func (a *Arena) nextContainer() Value {
	for {
		top := &a.open[a.depth-1]
		if top.next == top.container.length() {
			a.depth--
			return top.container
		}
		child := top.container.children()[top.next]
		top.next++
		switch child.Depth() {
		case 0:
		case 1:
			return child
		default:
			a.open[a.depth].container, a.open[a.depth].next = child, 0
			a.depth++
		}
	}
}

// Object is like [Shape.Of].
func (a *Arena) Object(s *Shape, values ...Value) Value {
	if a.depth > 0 {
		if earlier, same := a.counterpart(s, values); same {
			a.slab.wanted -= len(values) + 1
			return earlier
		}
	}
	return a.slab.Object(s, values...)
}

// Array is like [ArrayBuilder.Value].
func (a *Arena) Array(items *ArrayBuilder) Value {
	if a.depth > 0 {
		if earlier, same := a.counterpart(nil, items.cells[min(1, len(items.cells)):]); same {
			items.cells = nil
			return earlier
		}
	}
	return items.Value()
}
