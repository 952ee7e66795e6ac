package jslt

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Node is a value and, unless a rule computed it, its place in the input.
type Node struct {
	Value  value.Value
	Parent *Node // nil for the root, and for a computed value

	position int // among the parent's children
	located  bool
	matched  bool // marks is complete
	marks    marks
}

// Computed returns a node without a place, which no pattern matches.
func Computed(v value.Value) *Node { return &Node{Value: v} }

// Child returns an array's item or an object's member by position. Like the other selectors,
// it gives nil when there is none or n is nil.
func (n *Node) Child(i int) *Node {
	if n == nil || i < 0 || i >= n.Value.Len() {
		return nil
	}
	return new(n.child(i))
}

func (n *Node) child(i int) Node {
	return Node{Value: n.Value.Child(i), Parent: n, position: i, located: n.located}
}

// Member returns an object's member.
func (n *Node) Member(name string) *Node {
	if n == nil {
		return nil
	}
	return n.Child(n.Value.Position(name))
}

// Index returns an array's item. A negative index counts from the end.
func (n *Node) Index(i int) *Node {
	if n == nil || n.Value.Kind() != value.KindArray {
		return nil
	}
	if i < 0 {
		i += n.Value.Len()
	}
	return n.Child(i)
}

// Containers yields n and the arrays and objects in it, each before those inside it, if they have children.
func (n *Node) Containers() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for next := n; next != nil && yield(next); {
			from := next
			for next = from.containerFrom(0); next == nil && from != n; from = from.Parent {
				next = from.Parent.containerFrom(from.position + 1)
			}
		}
	}
}

// containerFrom returns the first child from that position on that has children itself, or nil.
func (n *Node) containerFrom(position int) *Node {
	for i := position; i < n.Value.Len(); i++ {
		if n.Value.Child(i).Len() > 0 {
			return n.Child(i)
		}
	}
	return nil
}

func (n *Node) isMember() bool { return n.Parent.Value.Kind() == value.KindObject }

// Path returns `$path`: the node's normalized path, as RFC 9535 has it, or null.
func (n *Node) Path() value.Value {
	if !n.located {
		return value.Null()
	}
	var steps []*Node
	for step := n; step.Parent != nil; step = step.Parent {
		steps = append(steps, step)
	}
	path := []byte{'$'}
	for _, step := range slices.Backward(steps) {
		if path = append(path, '['); step.isMember() {
			path = appendName(path, step.Parent.Value.Name(step.position))
		} else {
			path = strconv.AppendInt(path, int64(step.position), 10)
		}
		path = append(path, ']')
	}
	return value.String(string(path))
}

func appendName(path []byte, name string) []byte {
	const escaped, letters = "\b\f\n\r\t'\\", `bfnrt'\`
	path = append(path, '\'')
	for _, c := range []byte(name) {
		switch i := strings.IndexByte(escaped, c); {
		case i >= 0:
			path = append(path, '\\', letters[i])
		case c < ' ':
			path = fmt.Appendf(path, `\u%04x`, c)
		default:
			path = append(path, c)
		}
	}
	return append(path, '\'')
}

// describe names the node in a message.
func (n *Node) describe() string {
	const maxShown = 200
	path, ok := n.Path().Text()
	if !ok {
		return "a computed value"
	}
	if runes := []rune(path); len(runes) > maxShown {
		return string(runes[:maxShown/2]) + "..." + string(runes[len(runes)-maxShown/2:])
	}
	return path
}

// IsNamed reports whether the node, which has a parent, is the member of that name.
func (n *Node) IsNamed(name string) bool {
	return n.Parent.Value.Name(n.position) == name && n.isMember()
}

// IsAt reports whether the node, which has a parent, is the item that an index selects.
func (n *Node) IsAt(index int) bool {
	return !n.isMember() && (index == n.position || index == n.position-n.Parent.Value.Len())
}

// IsInSlice reports whether the node, which has a parent, is an item that a slice selects. Step is not 0.
func (n *Node) IsInSlice(start, end, step int) bool {
	first, count := query.Slice(query.ArrayLen(n.Parent.Value), start, end, step)
	offset := n.position - first
	return offset%step == 0 && offset/step >= 0 && offset/step < count
}
