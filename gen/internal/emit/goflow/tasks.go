package goflow

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// taskNames are the declarations through which a document reaches its tasks.
type taskNames struct {
	list                        []*model.Task
	registry, table, dispatcher string
	index                       map[*model.Task]string
	notes                       map[*model.Task]string // a further sentence for a method's comment
}

func nameTasks(file *gofile.File, tasks []*model.Task) taskNames {
	names := taskNames{
		list: tasks, registry: file.Name + "Tasks", table: file.Private("Tasks"), dispatcher: file.Private("Dispatcher"),
		index: make(map[*model.Task]string, len(tasks)),
	}
	for _, task := range tasks {
		names.index[task] = file.Private("Task" + task.Method)
	}
	return names
}

// ref points at a task's row in the table.
func (t taskNames) ref(task *model.Task) jen.Code {
	return jen.Op("&").Id(t.table).Index(jen.Id(t.index[task]))
}

// The constructor of a document without tasks has no such parameter, table or performer.

func (t taskNames) param() jen.Code {
	if len(t.list) == 0 {
		return jen.Null()
	}
	return jen.Id("tasks").Id(t.registry)
}

func (t taskNames) rows() jen.Code {
	if len(t.list) == 0 {
		return jen.Nil()
	}
	return jen.Id(t.table).Index(jen.Op(":"))
}

func (t taskNames) performer() jen.Code {
	if len(t.list) == 0 {
		return jen.Nil()
	}
	return jen.Id(t.dispatcher).Values(jen.Id("tasks")).Dot("perform")
}

func describe(task *model.Task) string {
	if task.Version == "" {
		return fmt.Sprintf("task %q", task.Name)
	}
	return fmt.Sprintf("task %q, version %q", task.Name, task.Version)
}

// registry declares the interface that the application implements.
func (e *emitter) registry() {
	if len(e.tasks.list) == 0 {
		return
	}
	e.file.Add(gofile.Doc("%s are the tasks that %s calls. They may be called concurrently, "+
		"and should return when their context ends.", e.tasks.registry, e.file.Source)).
		Type().Id(e.tasks.registry).InterfaceFunc(func(g *jen.Group) {
		for _, task := range e.tasks.list {
			g.Add(gofile.Comment("%s is %s.", task.Method, describe(task)))
			if note := e.tasks.notes[task]; note != "" {
				g.Add(gofile.Comment("%s", note))
			}
			g.Id(task.Method).Add(e.signature(task))
		}
	}).Line()
}

func (e *emitter) signature(task *model.Task) jen.Code {
	params := []jen.Code{jen.Id("ctx").Add(gofile.ContextType())}
	bound := e.bindings.Tasks[task.Name]
	if bound == nil {
		if task.HasWith {
			params = append(params, jen.List(jen.Id("input"), jen.Id("with")).Add(gofile.ValueType()))
		} else {
			params = append(params, jen.Id("input").Add(gofile.ValueType()))
		}
		return jen.Params(params...).Params(gofile.ValueType(), jen.Error())
	}
	for _, argument := range arguments(bound) {
		params = append(params, jen.Id(argument.source).Add(e.goType(argument.goType)))
	}
	if bound.Result == nil {
		return jen.Params(params...).Error()
	}
	return jen.Params(params...).Params(e.goType(bound.Result), jen.Error())
}

// argument is a parameter of a bound method.
type argument struct {
	source, local string
	goType        *shape.Go
}

func arguments(signature *shape.Signature) []argument {
	var list []argument
	if signature.Input != nil {
		list = append(list, argument{"input", "in", signature.Input})
	}
	if signature.With != nil {
		list = append(list, argument{"with", "settings", signature.With})
	}
	return list
}

// dispatch declares the table of tasks and the function that calls each.
func (e *emitter) dispatch() {
	if len(e.tasks.list) == 0 {
		return
	}
	var (
		constants []string
		rows      []jen.Code
		cases     []gofile.Case
	)
	for i, task := range e.tasks.list {
		index := jen.Id(e.tasks.index[task])
		var row fields
		row.set("Index", index)
		row.set("Name", jen.Lit(task.Name))
		if task.Version != "" {
			row.set("Version", jen.Lit(task.Version))
		}
		constants, rows = append(constants, e.tasks.index[task]), append(rows, jen.Values(row...))
		cases = append(cases, gofile.Case{Value: i, Label: index, Body: e.callTask(task)})
	}
	e.file.Add(indexes(0, constants))
	e.file.Var().Id(e.tasks.table).Op("=").Index(jen.Op("...")).Qual(gofile.Graph, "Task").Add(gofile.Lines(rows...)).Line()
	e.file.File.Type().Id(e.tasks.dispatcher).Struct(jen.Id("tasks").Id(e.tasks.registry)).Line()
	e.file.Add(gofile.Switch{
		Receiver: &gofile.Param{Name: "t", Type: jen.Id(e.tasks.dispatcher)},
		Name:     "perform",
		Params:   []gofile.Param{ctxParam(), {Name: "task", Type: jen.Int()}, {Name: "input"}, {Name: "with", Type: gofile.ValueType()}},
		Results:  []jen.Code{gofile.ValueType(), jen.Error()},
		Before:   jen.If(jen.Id("t").Dot("tasks").Op("==").Nil()).Block(jen.Return(absent(), jen.Qual(gofile.Graph, "ErrNilTasks"))),
		Subject:  jen.Id("task"),
		Cases:    cases,
		After:    []jen.Code{jen.Return(absent(), jen.Qual(gofile.Graph, "ErrUnknownTask"))},
	}.Declare())
}

func (e *emitter) callTask(task *model.Task) []jen.Code {
	method, args := jen.Id("t").Dot("tasks").Dot(task.Method), []jen.Code{jen.Id("ctx")}
	bound := e.bindings.Tasks[task.Name]
	if bound == nil {
		if args = append(args, jen.Id("input")); task.HasWith {
			args = append(args, jen.Id("with"))
		}
		return []jen.Code{jen.Return(method.Call(args...))}
	}
	var body []jen.Code
	for _, argument := range arguments(bound) {
		decode := e.conv.Decode(argument.goType, jen.Id(argument.source), jen.Op("&").Id(argument.local))
		body = append(body,
			jen.Var().Id(argument.local).Add(e.goType(argument.goType)),
			jen.If(jen.Err().Op(":=").Add(decode), jen.Err().Op("!=").Nil()).Block(jen.Return(absent(), jen.Err())))
		args = append(args, jen.Id(argument.local))
	}
	if bound.Result == nil {
		return append(body, jen.Return(jen.Qual(gofile.Value, "Null").Call(), method.Call(args...)))
	}
	return append(body,
		jen.List(jen.Id("out"), jen.Err()).Op(":=").Add(method.Call(args...)),
		returnOnError(absent()),
		e.returnResult(bound))
}

func (e *emitter) returnResult(bound *shape.Signature) jen.Code {
	encode := e.conv.Encode
	if bound.Result == bound.Input {
		encode = func(t *shape.Go, x jen.Code) (jen.Code, bool) { return e.conv.EncodeUpdate(t, x, jen.Id("input")) }
	}
	code, canFail := encode(bound.Result, jen.Id("out"))
	if canFail {
		return jen.Return(jen.Qual(gofile.Graph, "Encoded").Call(code))
	}
	return jen.Return(code, jen.Nil())
}
