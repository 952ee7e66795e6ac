package check

import (
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

// chartChecker is what flat machines and statecharts share.
type chartChecker struct {
	*checker
	chart    *model.Chart
	byID     map[string]*model.State
	nameless bool // some state's id is unreadable, so any reference may be to it
}

func (c *checker) newChart() *chartChecker {
	return &chartChecker{checker: c, chart: &model.Chart{}, byID: map[string]*model.State{}}
}

// declare makes the state of a declaration. One that has no id of its own is checked like any
// other, but nothing can refer to it.
func (c *chartChecker) declare(n doc.Node, duplicateCode string) *model.State {
	idNode := n
	if n.Value.Kind() == value.KindObject {
		idNode = n.Member("id")
	}
	id, ok := c.text(idNode)
	state := &model.State{ID: id, Pointer: n.Pointer}
	if first := c.byID[id]; !ok {
		c.nameless = true
	} else if first != nil {
		c.failAt(idNode, duplicateCode, n.Pointer, "the state %q is already declared at %s", id, first.Pointer)
	} else {
		c.byID[id] = state
	}
	return state
}

// resolve returns the state that a node names. The format puts an undeclared one at pointer.
func (c *chartChecker) resolve(n doc.Node, code, pointer string) *model.State {
	id, ok := c.text(n)
	if !ok {
		return nil
	}
	if c.byID[id] == nil && !c.nameless {
		c.failAt(n, code, pointer, "there is no state %q%s", id, c.suggest(id, maps.Keys(c.byID)))
	}
	return c.byID[id]
}

func (c *chartChecker) effects(list doc.Node) []*model.Effect {
	var effects []*model.Effect
	for _, n := range c.items(list) {
		if c.shape.OK(n) {
			run, _ := c.text(n.Member("run"))
			effects = append(effects, &model.Effect{Run: run, With: c.query(n.Member("with"), codeEffectWith), Pointer: n.Pointer})
			c.chart.Effects = append(c.chart.Effects, run)
		}
	}
	return effects
}

// addTransition reads a transition's guard and effects, and adds it to the chart.
func (c *chartChecker) addTransition(t *model.Transition, n doc.Node) {
	t.Index, t.Pointer = len(c.chart.Transitions), n.Pointer
	t.Guard, t.Effects = c.optionalQuery(n.Member("guard"), codeGuard), c.effects(n.Member("effects"))
	c.chart.Transitions = append(c.chart.Transitions, t)
	if t.From != nil {
		t.From.Transitions = append(t.From.Transitions, t)
	}
	if t.Trigger == model.OnEvent {
		c.chart.Events = append(c.chart.Events, t.Event)
	}
}

// onEvent returns a transition that answers the event that n names, or any.
func (c *chartChecker) onEvent(n doc.Node) *model.Transition {
	if event, ok := c.text(n); ok {
		return &model.Transition{Trigger: model.OnEvent, Event: event}
	}
	return &model.Transition{Trigger: model.OnAnyEvent}
}

func (c *chartChecker) document() model.Document {
	c.chart.Events, c.chart.Effects = sortedSet(c.chart.Events), sortedSet(c.chart.Effects)
	return model.Document{Chart: c.chart}
}

func sortedSet(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
