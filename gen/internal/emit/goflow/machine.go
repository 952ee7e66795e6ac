package goflow

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
	"github.com/jarengen/jarengen/gen/internal/typecheck"
	"github.com/jarengen/jarengen/runtime/value"
)

// machineEmitter writes a state machine of the States Language.
type machineEmitter struct {
	*emitter
	machine *model.Machine
	parts   map[string]string // by state name
	index   []string          // each state's constant
}

// Machine writes a state machine whose runs are stored under id.
func Machine(file *gofile.File, id string, document *model.Document, bindings shape.Bindings, types *typecheck.Types) {
	m := &machineEmitter{emitter: newEmitter(file, document, bindings, types), machine: document.Machine}
	m.name()
	definition, source := file.Private("Definition"), file.Private("Document")

	m.registry()
	m.constants()
	m.constructor(definition)
	m.runType()
	m.table(definition, id, source)
	m.declarePending()
	m.dispatch()
	file.Add(gofile.Doc("%s identifies the revision. It is compared, never parsed.", source)).
		Const().Id(source).Op("=").Add(text(value.MustParse(m.machine.Source))).Line()
}

func (m *machineEmitter) name() {
	texts := make([]string, len(m.machine.States))
	for i, state := range m.machine.States {
		texts[i] = state.Name
	}
	m.tasks.notes = map[*model.Task]string{}
	for task := range m.machine.CallbackTasks() {
		m.tasks.notes[task] = "It only hands out asl.TokenOf(ctx). The state's result comes with that token."
	}
	m.parts = names.Distinct(texts, names.Part)
	for _, name := range texts {
		m.index = append(m.index, m.file.Private("At"+m.parts[name]))
	}
}

func (m *machineEmitter) at(state *model.MachineState) *jen.Statement {
	return jen.Id(m.index[state.Index])
}

func (m *machineEmitter) stateName(state *model.MachineState) *jen.Statement {
	return jen.Id(m.file.Name + "State" + m.parts[state.Name])
}

func (m *machineEmitter) constants() {
	m.file.Add(gofile.Doc("The names of the states of %s.", m.file.Source)).Const().DefsFunc(func(g *jen.Group) {
		for _, state := range m.machine.States {
			g.Add(m.stateName(state)).Op("=").Lit(state.Name)
		}
	}).Line()
}

// constructor declares the workflow's type, and the settings that it needs if the document has placeholders.
func (m *machineEmitter) constructor(definition string) {
	if len(m.machine.Settings) == 0 {
		m.workflowType(jen.Op("&").Id(definition))
		return
	}
	var (
		typeName        = m.file.Name + "Settings"
		fieldOf         = names.Assign(m.machine.Settings)
		members, filled []jen.Code
	)
	for _, name := range m.machine.Settings {
		members = append(members, jen.Id(fieldOf[name]).String().Add(gofile.Comment("fills ${%s}", name)))
		filled = append(filled, jen.Lit(name).Op(":").Id("settings").Dot(fieldOf[name]))
	}
	m.file.Add(gofile.Doc("%s fill the placeholders of %s. None may be empty.", typeName, m.file.Source)).
		Type().Id(typeName).Struct(members...).Line()
	m.workflowType(jen.Id(definition).Dot("With").Call(jen.Map(jen.String()).String().Add(gofile.Lines(filled...))),
		jen.Id("settings").Id(typeName))
}
