package jslt

import "slices"

// A mark is a number for the beginning of one or more patterns, such as `$.rows[*]` of
// `$.rows[*].price`, and the nodes that it selects have it. A node's marks follow from its
// parent's, so matching never searches the input.

// RootMark is the mark of `$`.
const RootMark = 0

// Matcher gives a node its marks. Its parent has them already.
type Matcher func(run *Run, node *Node) error

const wordBits = 64

type marks struct {
	first uint64
	rest  []uint64
}

// Mark gives the node a mark.
func (n *Node) Mark(mark uint) {
	if mark < wordBits {
		n.marks.first |= 1 << mark
		return
	}
	word := mark/wordBits - 1
	for uint(len(n.marks.rest)) <= word {
		n.marks.rest = append(n.marks.rest, 0)
	}
	n.marks.rest[word] |= 1 << (mark % wordBits)
}

// Has reports whether the node has a mark.
func (n *Node) Has(mark uint) bool {
	if mark < wordBits {
		return n.marks.first&(1<<mark) != 0
	}
	word := mark/wordBits - 1
	return word < uint(len(n.marks.rest)) && n.marks.rest[word]&(1<<(mark%wordBits)) != 0
}

// Located reports whether the node has a place in the input.
func (n *Node) Located() bool { return n.located }

// match marks the node, and first those above it that a selector has passed over.
func (r *Run) match(node *Node) error {
	if node.matched || !node.located || r.matcher == nil {
		return nil
	}
	node.matched = true
	if node.Parent.matched {
		return r.matcher(r, node)
	}
	pending := []*Node{node}
	for above := node.Parent; !above.matched; above = above.Parent {
		pending, above.matched = append(pending, above), true
	}
	for _, next := range slices.Backward(pending) {
		if err := r.matcher(r, next); err != nil {
			return err
		}
	}
	return nil
}
