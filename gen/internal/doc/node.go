package doc

import (
	"iter"
	"strconv"

	"github.com/jarengen/jarengen/runtime/value"
)

// Node is a value in a document together with its place. A node that the document lacks
// has an absent Value and still has the pointer where it would stand.
type Node struct {
	Value   value.Value
	Pointer string
}

// Exists reports whether the document has the node.
func (n Node) Exists() bool { return n.Value.Exists() }

// Member returns the node of an object's member.
func (n Node) Member(name string) Node {
	return Node{n.Value.Member(name), n.Pointer + "/" + value.EscapePointer(name)}
}

// Index returns the node of an array's item.
func (n Node) Index(i int) Node {
	return Node{n.Value.Index(i), n.Pointer + "/" + strconv.Itoa(i)}
}

// Members yields an object's members in order, and nothing for any other value.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		for name := range n.Value.Members() {
			if !yield(name, n.Member(name)) {
				return
			}
		}
	}
}

// Items returns an array's items, and nothing for any other value.
func (n Node) Items() []Node {
	if n.Value.Kind() != value.KindArray {
		return nil
	}
	items := make([]Node, n.Value.Len())
	for i := range items {
		items[i] = n.Index(i)
	}
	return items
}
