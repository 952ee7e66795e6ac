package typecheck

import (
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

func (c *checker) checkChart(chart *model.Chart) {
	state := activeStates
	if chart.Flat {
		state = shape.StringType
	}
	occasions := chart.Occasions()
	check := func(q *expr.Query) {
		if q != nil {
			c.infer(q, scopeOf(state, stringOrNull, c.payloadOn(occasions[q]), jsonOf(c.bindings.Context)), nil)
		}
	}
	checkEffects := func(effects []*model.Effect) {
		for _, effect := range effects {
			check(effect.With)
		}
	}
	for _, s := range chart.States {
		checkEffects(s.Entry)
		checkEffects(s.Exit)
	}
	for _, t := range chart.Transitions {
		check(t.Guard)
		checkEffects(t.Effects)
	}
}

// payloadOn returns the type of `$.payload`. The start and a timer take any payload, as an unbound event does.
func (c *checker) payloadOn(o model.Occasions) *shape.Type {
	if o.AnyEvent || o.NoEvent || o.Never() {
		return shape.AnyType
	}
	payload := shape.NeverType
	for _, event := range o.Events {
		payload = shape.Join(payload, jsonOf(c.bindings.Events[event]))
	}
	return payload
}
