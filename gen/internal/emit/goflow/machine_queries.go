package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func machineScopeParam() jen.Code { return jen.Id("scope").Op("*").Add(machineName("Scope")) }

// machineScope binds `$` for every query of a machine.
func machineScope() goexpr.Binding {
	read := func(name, method string) goexpr.Member {
		return goexpr.Member{Name: name, Binding: dynamic(jen.Id("scope").Dot(method).Call())}
	}
	byName := func(name, all, one string) goexpr.Member {
		member := read(name, all)
		member.Binding.Member = func(name string) (goexpr.Binding, bool) {
			return dynamic(jen.Id("scope").Dot(one).Call(jen.Lit(name))), true
		}
		return member
	}
	return goexpr.Object(
		read(model.RootInput, "Input"),
		read(model.RootResult, "Result"),
		byName(model.RootContext, "Context", "ContextMember"),
		byName(model.RootVariables, "Variables", "Variable"),
		byName(model.RootSettings, "Settings", "Setting"),
	)
}

// query returns a field as a machine.Query, or nil if the state has no such field.
func (s stateEmitter) query(field string, query *expr.Query) jen.Code {
	if query == nil {
		return nil
	}
	if literal, ok := query.Expr.(*expr.Literal); ok {
		if text, ok := literal.Value.Text(); ok {
			return machineName("Text").Call(jen.Lit(text))
		}
		if n, ok := literal.Value.Float(); ok && n >= 0 && n < 1<<53 { // a larger one would lose digits
			return machineName("Fixed").Call(gofile.Float(n))
		}
	}
	name := s.file.Private(s.parts[s.state.Name] + field)
	s.pending = append(s.pending, func() {
		s.queries.NewScope()
		s.declareQuery(name, "is made from "+query.Source.Pointer, query, machineScopeParam(), machineScope())
	})
	return jen.Id(name)
}

// chooser returns the name of the function that tries a Choice's rules in turn.
func (s stateEmitter) chooser() jen.Code {
	name := s.file.Private(s.parts[s.state.Name] + "Choose")
	s.pending = append(s.pending, func() {
		s.queries.NewScope()
		var body []jen.Code
		for i, rule := range s.state.Rules {
			test := s.queries.Test(rule.Test, machineScope(), env(jen.Lit(-1)))
			body = append(append(body, test.Stmts...), jen.If(test.Code).Block(choose(i, rule.Next)))
		}
		if exit := s.state.Exit; exit != nil {
			body = append(body, choose(len(s.state.Rules), exit.Next))
		} else {
			body = append(body, jen.Return(jen.Lit(-1), jen.Nil()))
		}
		s.file.Add(gofile.Doc("%s returns the way out of %s.", name, s.state.Pointer)).
			Func().Id(name).Params(jen.Id("ctx").Add(gofile.ContextType()), machineScopeParam()).Params(jen.Int(), jen.Error()).
			Block(body...).Line()
	})
	return jen.Id(name)
}

func choose(index int, next *model.MachineState) jen.Code {
	return jen.Return(jen.Lit(index), jen.Nil()).Add(gofile.Comment("to %q", next.Name))
}
