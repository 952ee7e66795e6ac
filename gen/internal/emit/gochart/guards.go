package gochart

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func (e *emitter) compileGuards() {
	e.guards = map[*model.Transition]goexpr.Fragment{}
	for _, t := range e.chart.Transitions {
		if t.Guard != nil {
			e.guards[t] = e.compileGuard(t, inStep)
		}
	}
}

func (e *emitter) compileGuard(t *model.Transition, at site) goexpr.Fragment {
	fail := recordFailure("GuardFailed", t.Pointer+"/guard", jen.Return(jen.False()))
	return e.compile(t.Guard, at, fail, func(root goexpr.Binding, env goexpr.Env) goexpr.Fragment {
		return e.compiler.Test(t.Guard, root, env)
	})
}

func isConditional(t *model.Transition) bool { return t.Guard != nil || t.Trigger == model.Done }

// ifEnabled runs the statements when a transition whose source is active is enabled.
func (e *emitter) ifEnabled(t *model.Transition, statements ...jen.Code) []jen.Code {
	if !isConditional(t) {
		return statements
	}
	// The guard of a wildcard is tried for many events, and that of a done would need parentheses.
	if guard := e.guards[t]; t.Trigger != model.OnAnyEvent && t.Trigger != model.Done && len(guard.Stmts) == 0 {
		return []jen.Code{jen.If(guard.Code).Block(statements...)}
	}
	condition := jen.Null()
	if t.Trigger == model.Done {
		condition = e.tablesCall("Completed", whole(step("s", "active")), e.state(t.From)).Add(when(t.Guard != nil, jen.Op("&&")))
	}
	if t.Guard != nil {
		condition.Add(e.guard(t))
	}
	return []jen.Code{jen.If(condition).Block(statements...)}
}

// guard calls the method that holds a guard.
func (e *emitter) guard(t *model.Transition) *jen.Statement {
	name := "guard" + strconv.Itoa(t.Index)
	return e.method(guardSection, t.Index, name, func() jen.Code {
		fragment := e.guards[t]
		return gofile.Doc("%s is %s/guard.", name, t.Pointer).
			Add(e.stepFunc(name)).Params().Bool().Block(append(fragment.Stmts, jen.Return(fragment.Code))...)
	}).Call()
}
