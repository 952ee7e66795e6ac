package goflow

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func machineName(name string) *jen.Statement { return jen.Qual(gofile.Machine, name) }

// table declares the document's machine.Machine.
func (m *machineEmitter) table(name, id, source string) {
	var table fields
	table.set("Name", jen.Lit(id))
	table.set("Start", m.at(m.machine.Start))
	if m.machine.TimeoutSeconds > 0 {
		table.set("TimeoutSeconds", gofile.Float(float64(m.machine.TimeoutSeconds)))
	}
	rows := make([]jen.Code, len(m.machine.States))
	for i, state := range m.machine.States {
		rows[i] = m.at(state).Op(":").Add(stateEmitter{m, state}.row().literal(2))
	}
	table.set("States", jen.Index().Add(machineName("State"), gofile.Lines(rows...)))
	if len(m.tasks.list) > 0 {
		table.set("Tasks", m.tasks.rows())
	}
	table.set("Numbers", list("NumberSetting", m.numberSettings()))
	table.set("Document", jen.Id(source))

	m.file.Add(indexes(1, m.index))
	m.file.Add(gofile.Doc("%s is the control of %s.", name, m.file.Source)).
		Var().Id(name).Op("=").Add(machineName("Machine"), gofile.Lines(table...)).Line()
}

func (m *machineEmitter) numberSettings() (rows []jen.Code) {
	for _, number := range m.machine.Numbers {
		var row fields
		row.set("Setting", jen.Lit(number.Setting))
		row.set("Field", jen.Lit(number.Field))
		if number.State != nil {
			row.set("State", m.at(number.State))
			row.set("Retrier", jen.Lit(number.Retrier))
		}
		rows = append(rows, jen.Values(row...))
	}
	return rows
}

// literal returns the braces around the fields, which have a line each if there are more than fit one.
func (f fields) literal(fit int) *jen.Statement {
	if len(f) > fit {
		return gofile.Lines(f...)
	}
	return jen.Values(f...)
}

// stateEmitter writes one state's row, and the functions that it names.
type stateEmitter struct {
	*machineEmitter
	state *model.MachineState
}

func (s stateEmitter) row() fields {
	var row fields
	state := s.state
	row.set("Name", s.stateName(state))
	row.set("Type", machineName(string(state.Type)))
	row.flag("JSONata", state.JSONata)
	if state.Task != nil {
		row.set("Task", s.tasks.ref(state.Task))
	}
	row.flag("Callback", state.Callback)
	row.flag("EarlyCallback", state.EarlyCallback)
	s.setQuery(&row, "Arguments", state.Arguments)
	s.setQuery(&row, "Seconds", state.Seconds)
	s.setQuery(&row, "Timestamp", state.Timestamp)
	s.setQuery(&row, "Error", state.Error)
	s.setQuery(&row, "Cause", state.Cause)
	s.setQuery(&row, "TimeoutSeconds", state.TimeoutSeconds)
	s.setQuery(&row, "HeartbeatSeconds", state.HeartbeatSeconds)
	if len(state.Branches) > 0 {
		row.set("Branches", jen.Index().Int().ValuesFunc(func(g *jen.Group) {
			for _, first := range state.Branches {
				g.Add(s.at(first))
			}
		}))
	}
	row.set("Map", s.mapSettings())
	row.set("Retry", list("Retrier", s.retriers()))
	row.set("Catch", list("Catcher", s.catchers()))
	if state.Type == model.ChoiceState {
		row.set("Choose", s.chooser())
		row.set("Choices", list("Exit", s.choices()))
	} else if exit := s.exit("", state.Exit); len(exit) > 0 {
		row.set("Exit", machineName("Exit").Values(exit...))
	}
	return row
}

// list returns a slice of one of the runtime's types, or nil for no items.
func list(typeName string, items []jen.Code) jen.Code {
	if len(items) == 0 {
		return nil
	}
	return jen.Index().Add(machineName(typeName), gofile.Lines(items...))
}

func (s stateEmitter) setQuery(row *fields, field string, query *expr.Query) {
	row.set(field, s.query(field, query))
}

// exit returns the fields of a machine.Exit. The hint tells apart the exits of one state.
func (s stateEmitter) exit(hint string, exit *model.Exit) (row fields) {
	if exit == nil {
		return nil
	}
	if exit.Next != nil {
		row.set("Next", s.at(exit.Next))
	}
	row.set("Output", s.query(hint+"Output", exit.Output))
	row.set("Assign", s.query(hint+"Assign", exit.Assign))
	return row
}

func (s stateEmitter) choices() (exits []jen.Code) {
	for i := range s.state.Rules {
		exits = append(exits, jen.Values(s.exit("Choice"+strconv.Itoa(i), &s.state.Rules[i].Exit)...))
	}
	if s.state.Exit != nil {
		exits = append(exits, jen.Values(s.exit("Default", s.state.Exit)...))
	}
	return exits
}

func errorEquals(names []string) jen.Code {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, name := range names {
			g.Lit(name)
		}
	})
}

func (s stateEmitter) retriers() (rows []jen.Code) {
	for _, retrier := range s.state.Retry {
		var row fields
		row.set("ErrorEquals", errorEquals(retrier.ErrorEquals))
		row.set("MaxAttempts", gofile.Float(float64(retrier.MaxAttempts)))
		row.set("IntervalSeconds", gofile.Float(retrier.IntervalSeconds))
		row.set("BackoffRate", gofile.Float(retrier.BackoffRate))
		if retrier.MaxDelaySeconds > 0 {
			row.set("MaxDelaySeconds", gofile.Float(retrier.MaxDelaySeconds))
		}
		row.flag("Jitter", retrier.Jitter)
		rows = append(rows, jen.Values(row...))
	}
	return rows
}

func (s stateEmitter) catchers() (rows []jen.Code) {
	for i, catcher := range s.state.Catch {
		var row fields
		row.set("ErrorEquals", errorEquals(catcher.ErrorEquals))
		row.set("Exit", machineName("Exit").Values(s.exit("Catch"+strconv.Itoa(i), &catcher.Exit)...))
		rows = append(rows, jen.Values(row...))
	}
	return rows
}

func (s stateEmitter) mapSettings() jen.Code {
	settings := s.state.Map
	if settings == nil {
		return nil
	}
	var row fields
	row.flag("Distributed", settings.Distributed)
	row.set("Reader", s.hostTask("Reader", settings.Reader))
	s.setQuery(&row, "MaxItems", settings.MaxItems)
	s.setQuery(&row, "ItemSelector", settings.ItemSelector)
	s.setQuery(&row, "MaxItemsPerBatch", settings.MaxItemsPerBatch)
	s.setQuery(&row, "MaxInputBytesPerBatch", settings.MaxInputBytesPerBatch)
	s.setQuery(&row, "BatchInput", settings.BatchInput)
	s.setQuery(&row, "MaxConcurrency", settings.MaxConcurrency)
	s.setQuery(&row, "ToleratedFailureCount", settings.ToleratedFailureCount)
	s.setQuery(&row, "ToleratedFailurePercentage", settings.ToleratedFailurePercentage)
	row.set("Writer", s.hostTask("Writer", settings.Writer))
	return jen.Op("&").Add(machineName("MapSettings"), row.literal(1))
}

func (s stateEmitter) hostTask(role string, task *model.HostTask) jen.Code {
	if task == nil {
		return nil
	}
	var row fields
	row.set("Task", s.tasks.ref(task.Task))
	row.set("Arguments", s.query(role+"Arguments", task.Arguments))
	return jen.Op("&").Add(machineName("HostTask")).Values(row...)
}
