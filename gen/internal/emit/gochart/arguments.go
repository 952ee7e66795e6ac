package gochart

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
)

// argument is how the `with` of one effect reaches its handler. Unless it is typed, that is as a value.Value.
type argument struct {
	uses    []*model.Effect // those that can happen
	goType  types.Type      // a type of the application, or a basic one
	members []member        // of a generated struct
}

func (a *argument) isTyped() bool { return a.goType != nil || a.members != nil }

// member is a member of an object constructor. A nil type stands for value.Value.
type member struct {
	name, field string
	goType      types.Type
}

func (e *emitter) compileArguments() {
	uses := map[string][]*model.Effect{}
	e.arguments = map[string]*argument{}
	note := func(effects []*model.Effect) {
		for _, effect := range effects {
			if effect.With != nil {
				e.arguments[effect.Run] = &argument{}
			}
			if e.canHappen(effect) {
				uses[effect.Run] = append(uses[effect.Run], effect)
			}
		}
	}
	for _, state := range e.chart.States {
		note(state.Entry)
		note(state.Exit)
	}
	for _, t := range e.chart.Transitions {
		note(t.Effects)
	}
	for _, run := range e.chart.Effects {
		if a := e.arguments[run]; a != nil {
			a.uses = uses[run]
			if e.bindings.Context != nil || len(e.bindings.Events) > 0 {
				e.typeArgument(a)
			}
		}
	}
}

func (e *emitter) canHappen(effect *model.Effect) bool {
	return effect.With == nil || !e.scope.occasions[effect.With].Never()
}

// typeArgument gives an argument the type that all its uses agree on, if there is one.
func (e *emitter) typeArgument(a *argument) {
	var agreed argument
	for i, use := range a.uses {
		if use.With == nil {
			return
		}
		found := e.argumentOf(use)
		if i == 0 {
			agreed = found
		} else if !identical(found.goType, agreed.goType) || !sameMembers(found.members, agreed.members) {
			return
		}
	}
	a.goType, a.members = agreed.goType, agreed.members
}

func (e *emitter) argumentOf(use *model.Effect) argument {
	if members, _ := e.constructor(use, inStep); members != nil {
		return argument{members: members}
	}
	return argument{goType: e.natural(use, inStep, use.With)[0].Type}
}

// constructor compiles each member of a `with` that is an object constructor. It returns nil for any other.
func (e *emitter) constructor(use *model.Effect, at site) ([]member, []goexpr.Fragment) {
	parts, _ := use.With.Members()
	if len(parts) == 0 {
		return nil, nil
	}
	texts, queries := make([]string, len(parts)), make([]*expr.Query, len(parts))
	for i, part := range parts {
		texts[i], queries[i] = part.Name, part.Query
	}
	fields, fragments := names.Assign(texts), e.natural(use, at, queries...)
	members := make([]member, len(parts))
	for i, name := range texts {
		members[i] = member{name: name, field: fields[name], goType: fragments[i].Type}
	}
	return members, fragments
}

func identical(a, b types.Type) bool { return a == b || a != nil && b != nil && types.Identical(a, b) }

func sameMembers(a, b []member) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(m member) bool {
		return !slices.ContainsFunc(b, func(other member) bool { return m.name == other.name && identical(m.goType, other.goType) })
	})
}

// natural compiles parts of an effect's `with` to their own Go types.
// The first fragment holds the statements of them all.
func (e *emitter) natural(use *model.Effect, at site, parts ...*expr.Query) []goexpr.Fragment {
	fragments := make([]goexpr.Fragment, len(parts))
	fragments[0] = e.compile(use.With, at, dropEffect(use), func(root goexpr.Binding, env goexpr.Env) goexpr.Fragment {
		var statements []jen.Code
		for i, part := range parts {
			fragments[i] = e.compiler.Natural(part, root, env)
			statements = append(statements, fragments[i].Stmts...)
		}
		fragments[0].Stmts = statements
		return fragments[0]
	})
	return fragments
}

func dropEffect(use *model.Effect) func(err jen.Code) jen.Code {
	return recordFailure("EffectFailed", use.Pointer+"/with", jen.Return())
}

// requests adds effects to the result.
func (e *emitter) requests(effects []*model.Effect) []jen.Code {
	var code []jen.Code
	for _, effect := range effects {
		if e.canHappen(effect) {
			code = append(code, e.requestOf(effect))
		}
	}
	return code
}

// call returns an effect with its argument, which may be nil.
func (e *emitter) call(run string, with jen.Code) jen.Code {
	return e.public("Call").ValuesFunc(func(g *jen.Group) {
		g.Add(keyed("Run", e.effects.constant(run)))
		if with != nil {
			g.Add(keyed(e.argumentField(run), with))
		}
	})
}

// compiledCall returns the call of an effect that can happen, in a method of the step.
func (e *emitter) compiledCall(use *model.Effect) goexpr.Fragment {
	call, known := e.calls[use]
	if !known {
		if use.With != nil {
			call = e.argumentValue(use, inStep)
		}
		call.Code = e.call(use.Run, call.Code)
		e.calls[use] = call
	}
	return call
}

// requestOf gives an argument that needs statements a method of its own, to return from if they fail.
func (e *emitter) requestOf(use *model.Effect) jen.Code {
	call := e.compiledCall(use)
	request := e.request().Call(call.Code)
	if len(call.Stmts) == 0 {
		return request
	}
	rank := slices.Index(e.arguments[use.Run].uses, use)
	name := "request" + strconv.Itoa(rank+1) + e.effects.parts[use.Run]
	return e.method(effectSection, rank, name, func() jen.Code {
		return gofile.Doc("%s requests %s.", name, use.Pointer).Add(e.stepFunc(name)).Params().Block(append(call.Stmts, request)...)
	}).Call()
}

func (e *emitter) argumentValue(use *model.Effect, at site) goexpr.Fragment {
	a := e.arguments[use.Run]
	if a.goType != nil {
		return e.natural(use, at, use.With)[0]
	}
	if a.members == nil {
		return e.compile(use.With, at, dropEffect(use), func(root goexpr.Binding, env goexpr.Env) goexpr.Fragment {
			return e.compiler.Value(use.With, root, env)
		})
	}
	members, fragments := e.constructor(use, at)
	fields := make([]jen.Code, len(members))
	for i, member := range members {
		fields[i] = keyed(member.field, fragments[i].Code)
	}
	return goexpr.Fragment{Stmts: fragments[0].Stmts, Code: jen.Id(e.argumentStruct(use.Run)).Add(gofile.Lines(fields...))}
}

// argumentField names the field of the call type that holds an effect's argument.
func (e *emitter) argumentField(run string) string {
	if e.arguments[run].isTyped() {
		return "With" + e.effects.parts[run]
	}
	return "With"
}

func (e *emitter) argumentStruct(run string) string { return e.file.Name + e.argumentField(run) }
