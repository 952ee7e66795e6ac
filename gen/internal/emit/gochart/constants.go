package gochart

import (
	"maps"
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
)

// enum is a generated type with a constant for each of some texts, counted from 1.
type enum struct {
	name  string // of the type
	table string // of its chartimpl.Names
	texts []string
	parts map[string]string // what each text adds to an identifier
}

func (n enum) goType() *jen.Statement { return jen.Id(n.name) }

func (n enum) constant(text string) *jen.Statement { return jen.Id(n.name + n.parts[text]) }

func (n enum) lookup(routine string, arguments ...jen.Code) *jen.Statement {
	return jen.Id(n.table).Dot(routine).Call(arguments...)
}

func (e *emitter) nameConstants() {
	newEnum := func(kind string, texts []string) enum {
		return enum{name: e.file.Name + kind, table: e.file.Private(kind + "Names"), texts: texts, parts: names.Assign(texts)}
	}
	ids := make([]string, len(e.chart.States))
	for i, state := range e.chart.States {
		ids[i] = state.ID
	}
	// An event that only wildcards answer may have a payload type too.
	events := slices.AppendSeq(slices.Clone(e.chart.Events), maps.Keys(e.bindings.Events))
	slices.Sort(events)
	e.states = newEnum("State", ids)
	e.events = newEnum("Event", slices.Compact(events))
	e.effects = newEnum("Effect", e.chart.Effects)
}

// state returns a state's constant, or 0 for nil.
func (e *emitter) state(state *model.State) *jen.Statement {
	if state == nil {
		return jen.Lit(0)
	}
	return e.states.constant(state.ID)
}

func (e *emitter) stateCase(state *model.State, comment string, body ...jen.Code) gofile.Case {
	return gofile.Case{Value: state.Index + 1, Label: e.state(state), Comment: comment, Body: body}
}

func (e *emitter) declareConstants() {
	e.declareEnum(e.states, "a state", "The states, in tree order.")
	e.declareEnum(e.events, "an event", "The events.")
	if len(e.effects.texts) > 0 {
		e.declareEnum(e.effects, "an effect", "The effects.")
	}
}

func (e *emitter) declareEnum(n enum, one, all string) {
	size := jen.Uint32()
	if len(n.texts) <= math.MaxUint8 {
		size = jen.Uint8()
	} else if len(n.texts) <= math.MaxUint16 {
		size = jen.Uint16()
	}
	e.declare(gofile.Doc("%s is %s of %s. Store its text: its number changes with the document.", n.name, one, e.file.Source).
		Type().Id(n.name).Add(size))
	if len(n.texts) > 0 {
		e.declare(gofile.Doc("%s", all).Const().DefsFunc(func(g *jen.Group) {
			g.Add(n.constant(n.texts[0]), n.goType()).Op("=").Iota().Op("+").Lit(1)
			for _, text := range n.texts[1:] {
				g.Add(n.constant(text))
			}
		}))
	}
	id := jen.Id("id")
	e.declare(gofile.Doc("String returns the name that the document uses.").
		Func().Params(jen.Add(id, n.goType())).Id("String").Params().String().
		Block(jen.Return(n.lookup("String", id))))
	e.declare(gofile.Doc("MarshalText implements encoding.TextMarshaler.").
		Func().Params(jen.Add(id, n.goType())).Id("MarshalText").Params().Params(jen.Index().Byte(), jen.Error()).
		Block(jen.Return(n.lookup("Marshal", id))))
	e.declare(gofile.Doc("UnmarshalText implements encoding.TextUnmarshaler.").
		Func().Params(jen.Add(id).Op("*").Add(n.goType())).Id("UnmarshalText").Params(jen.Id("text").Index().Byte()).Error().
		Block(jen.Return(n.lookup("Unmarshal", id, jen.Id("text")))))
}
