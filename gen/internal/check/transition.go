package check

import (
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func (c *statechartChecker) transition(n doc.Node) {
	from := c.resolve(n.Member("from"), codeStatechart, n.Pointer)
	to := c.resolve(n.Member("to"), codeStatechart, n.Pointer)
	c.shape.Unknown(n)
	sure := from != nil && !c.doubtful[from]
	if sure && from.Kind == model.Final {
		c.fail(n.Member("from"), codeStatechart, "a transition cannot leave the final state %q", from.ID)
	} else if sure && from.IsHistory() {
		c.fail(n.Member("from"), codeStatechart, "a transition cannot leave the history state %q", from.ID)
	}
	t := c.trigger(n)
	t.From, t.To = from, to
	if sure && t.Trigger == model.Done && from.Kind == model.Atomic {
		c.fail(n.Member("done"), codeStatechart, `"done" needs a compound or parallel source, and %q has no children to complete`, from.ID)
	}
	typeName, _ := c.text(n.Member("type"))
	t.Internal = typeName == "internal"
	if from != nil && to != nil {
		t.Domain = domain(t)
		if t.Internal && !from.Contains(to) && !c.orphans {
			c.fail(n.Member("type"), codeStatechart, "an internal transition stays inside its source, and %q does not lie in %q", to.ID, from.ID)
		}
	}
	c.addTransition(t, n)
}

// trigger returns a transition with the trigger that n declares.
func (c *statechartChecker) trigger(n doc.Node) *model.Transition {
	t := c.onEvent(n.Member("event"))
	var triggers []string
	if t.Trigger == model.OnEvent {
		triggers = append(triggers, "event")
	}
	for _, option := range []struct {
		member  string
		trigger model.Trigger
	}{{"after", model.After}, {"always", model.Always}, {"done", model.Done}} {
		if member := n.Member(option.member); c.shape.OK(member) && member.Exists() {
			t.Trigger, triggers = option.trigger, append(triggers, option.member)
		}
	}
	if len(triggers) > 1 {
		c.failAt(n.Member(triggers[1]), codeStatechart, n.Pointer, "a transition has one trigger, and this has both %q and %q", triggers[0], triggers[1])
		t.Trigger = model.OnAnyEvent
	}
	t.Delay, _ = n.Member("after").Value.Float()
	return t
}

// domain returns the source of an internal transition. For an external one it is the nearest
// compound state that lies strictly above both ends, or nil.
func domain(t *model.Transition) *model.State {
	if t.Internal {
		return t.From
	}
	above := t.From.Parent
	for above != nil && (above.Kind != model.Compound || above == t.To || !above.Contains(t.To)) {
		above = above.Parent
	}
	return above
}
