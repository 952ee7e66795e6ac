package jslt

import (
	"context"

	"github.com/jarengen/jarengen/runtime/fault"
	"github.com/jarengen/jarengen/runtime/query"
	"github.com/jarengen/jarengen/runtime/value"
)

// Template is a mode or a rule: it gives the items for a node.
type Template func(run *Run, node *Node) (Items, error)

// Run is one transformation.
type Run struct {
	Context context.Context
	Root    *Node

	matcher  Matcher
	scratch  []*Node // by depth, the node that the built-in rule uses for one child after another
	depth    int     // of the dispatch at hand; the root's is 0
	holdings holdings
}

// Transform dispatches input in a mode. It returns an absent value for no item, and an array for several.
// The matcher is nil when no pattern goes below the root.
func Transform(ctx context.Context, input value.Value, mode Template, matcher Matcher) (value.Value, error) {
	run := &Run{Context: ctx, Root: &Node{Value: input, located: true, matched: true}, matcher: matcher}
	run.Root.Mark(RootMark)
	items, err := mode(run, run.Root)
	if items.Len() > 1 {
		return value.Array(items.many...), nil
	}
	return items.At(0), err
}

// Apply dispatches a node in a mode.
func (r *Run) Apply(mode Template, node *Node) (Items, error) {
	if r.Context.Err() != nil { // every time, since one rule may take long
		return Items{}, fault.Wrap(context.Cause(r.Context), fault.Canceled, "", "the stylesheet was interrupted")
	}
	if err := r.match(node); err != nil {
		return Items{}, err
	}
	if err := r.holdings.check(); err != nil {
		return Items{}, err
	}
	r.depth++
	outer := r.holdings.open()
	items, err := mode(r, node)
	r.holdings.close(outer, items.size())
	r.depth--
	return items, err
}

// Fire runs the rule at pointer.
func (r *Run) Fire(pointer string, rule Template, node *Node) (Items, error) {
	if r.depth > MaxDepth {
		return Items{}, tooDeep(pointer, node)
	}
	items, err := rule(r, node)
	switch {
	case err != nil:
	case items.many != nil:
		err = query.Check(items.many...)
	case !value.Identical(items.one, node.Value):
		err = query.Check(items.one)
	}
	if err != nil {
		return Items{}, inRule(pointer, node, err)
	}
	return items, nil
}

func tooDeep(pointer string, node *Node) error {
	return fault.New(TooDeep, pointer, "dispatches nest more than %d deep, on %s", MaxDepth, node.describe())
}
