package gochart

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

// directBody writes the Send method of an event that only moves between the leaves of one slot,
// and whose queries are single expressions. Nothing in it can fail, so it needs no step and
// changes its own copy of the snapshot, which takes about half the time.
func (e *emitter) directBody(tr *trigger) (body jen.Code, ok bool) {
	if tr == nil || len(e.triggers.wildcards)+len(e.triggers.automatic) > 0 || len(tr.own) > gofile.MaxCases || !e.selectsOne(tr) {
		return nil, false
	}
	sources := tr.own.sources()
	slot := e.slotOf(sources[0])
	attempts := map[*model.Transition][]jen.Code{}
	for _, source := range sources {
		tried := tr.tried(source)
		for i, t := range tried {
			if !isMove(t) || e.slotOf(source) != slot {
				return nil, false
			}
			if attempts[t], ok = e.directAttempt(t, i == len(tried)-1); !ok {
				return nil, false
			}
		}
	}
	choice := jen.Switch(snapshotField("active").Index(jen.Lit(slot))).BlockFunc(func(g *jen.Group) {
		for _, source := range sources {
			c := e.tryCase(tr, source, []*model.State{source}, nil, func(t *model.Transition) []jen.Code { return attempts[t] })
			g.Case(c.Label).Add(gofile.Comment("%s", c.Comment))
			for _, statement := range c.Body {
				g.Add(statement)
			}
		}
	})
	return jen.Block(append(e.admission(),
		when(!e.chart.Flat, snapshotField("clock").Dot("Time").Op("=").Id("now")), choice, e.succeed(jen.Id("s")),
	)...), true
}

func (e *emitter) directAttempt(t *model.Transition, isLast bool) (code []jen.Code, ok bool) {
	isExpression := func(query *expr.Query, fragment goexpr.Fragment) bool {
		return len(fragment.Stmts) == 0 && !query.Reads("state")
	}
	for _, effect := range t.Effects {
		var with goexpr.Fragment
		if effect.With != nil {
			if with = e.argumentValue(effect, inSend); !isExpression(effect.With, with) {
				return nil, false
			}
		}
		code = append(code, appendTo(jen.Id("out").Dot("Effects"), e.call(effect.Run, with.Code)))
	}
	code = append(code, e.move(t, jen.Id("s"), jen.Id("out"), nil))
	if t.Guard == nil {
		return code, true
	}
	guard := e.compileGuard(t, inSend)
	if !isLast {
		code = append(code, jen.Break())
	}
	return []jen.Code{jen.If(guard.Code).Block(code...)}, isExpression(t.Guard, guard)
}
