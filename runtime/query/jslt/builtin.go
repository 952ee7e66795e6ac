package jslt

import (
	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Refuse is the built-in rule of a mode whose `unmatched`, at pointer, is "error".
func (r *Run) Refuse(pointer, modeName string, node *Node) (Items, error) {
	if r.depth > MaxDepth {
		return Items{}, tooDeep(pointer, node)
	}
	return Items{}, fault.New(Unmatched, pointer, "no rule of the mode %q matches %s", modeName, node.describe())
}

// Fresh is the built-in rule for "fresh". Values are immutable, so it differs from [Run.Share]
// only in that all of the input counts against [MaxDepth].
func (r *Run) Fresh(pointer string, mode Template, node *Node) (Items, error) {
	if r.depth > MaxDepth {
		return Items{}, tooDeep(pointer, node)
	}
	return r.Share(pointer, mode, node)
}

// Share is the built-in rule for "share": it dispatches the node's children, and gives a container
// of their results, which is the node's own value if none has changed. It may pass [MaxDepth],
// since only a rule that fires down there is an error.
func (r *Run) Share(pointer string, mode Template, node *Node) (Items, error) {
	n := node.Value.Len()
	if n == 0 {
		return One(node.Value), nil
	}
	if r.depth > MaxDepth+value.MaxDepth {
		return Items{}, tooDeep(pointer, node)
	}
	var (
		children []value.Value // nil until one changes
		budget   Budget
	)
	isObject, child := node.Value.Kind() == value.KindObject, r.scratchNode()
	for i := range n {
		*child = node.child(i)
		items, err := r.Apply(mode, child)
		if err != nil {
			return Items{}, err
		}
		count := items.Len()
		if isObject && count > 1 {
			return Items{}, fault.New(SeveralItems, pointer, "the member %s would get %d items, but holds only one", child.describe(), count)
		}
		if children == nil {
			if count == 1 && value.Identical(items.At(0), child.Value) {
				continue
			}
			children, budget = node.Value.AppendChildren(make([]value.Value, 0, n))[:i], r.Budget(0)
			r.holdings.total += CellSize * int64(n)
		}
		if isObject {
			count = 1 // an absent value leaves the member out
		}
		for j := range count {
			item := items.At(j)
			if err := budget.Take(item.Size()); err != nil {
				return Items{}, query.At(pointer, err)
			}
			children = append(children, item)
		}
	}
	if children == nil {
		return One(node.Value), nil
	}
	rebuilt := node.Value.WithChildren(children)
	return One(rebuilt), query.At(pointer, query.Check(rebuilt))
}

func (r *Run) scratchNode() *Node {
	for len(r.scratch) <= r.depth {
		r.scratch = append(r.scratch, new(Node))
	}
	return r.scratch[r.depth]
}
