// Package gochart writes the Go for a statechart or a flat machine.
//
// The public methods of a snapshot copy it into a private step, whose methods select and fire
// transitions. Package chartimpl describes the slots that they work on.
package gochart

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/goconv"
	"github.com/jarengen/jarengen/gen/internal/emit/goexpr"
	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Emit writes the chart's declarations to file.
func Emit(file *gofile.File, chart *model.Chart, bindings shape.Bindings) {
	e := newEmitter(file, chart, bindings)
	e.declareConstants()
	e.declareSnapshot()
	e.declareStart()
	e.declareSends()
	e.declareAdvance()
	e.declareResult()
	e.declareMachine()
	e.declarePhases()
	e.declareStep()
	e.declareTables()
}

type emitter struct {
	file     *gofile.File
	chart    *model.Chart
	bindings shape.Bindings
	conv     *goconv.Converter
	compiler *goexpr.Compiler

	states, events, effects enum
	step, tables            string // private names
	layout                  layout
	wide                    bool // see maxCopied
	scope                   scope
	triggers                triggers
	guards                  map[*model.Transition]goexpr.Fragment
	calls                   map[*model.Effect]goexpr.Fragment
	arguments               map[string]*argument // by effect name

	phased  map[*model.Transition]bool // those that can fire beside others
	methods map[string]*stepMethod
}

func newEmitter(file *gofile.File, chart *model.Chart, bindings shape.Bindings) *emitter {
	conv := goconv.New(file, false)
	e := &emitter{
		file: file, chart: chart, bindings: bindings, conv: conv, compiler: goexpr.New(file, conv),
		step: file.Private("Step"), tables: file.Private("Tables"),
		layout: newLayout(chart), scope: newScope(chart), triggers: newTriggers(chart),
		calls: map[*model.Effect]goexpr.Fragment{}, phased: map[*model.Transition]bool{}, methods: map[string]*stepMethod{},
	}
	e.wide, e.compiler.Large = e.layout.isWide(), e.isLarge()
	e.nameConstants()
	e.compileGuards()
	e.compileArguments()
	return e
}

// A section is a run of related methods of the step in the output.
type section int

const (
	selectSection section = iota
	fireSection
	stateSection
	guardSection
	effectSection
	helperSection
)

type stepMethod struct {
	section section
	rank    int
	name    string
	code    jen.Code
}

// method returns the step's method of that name, ready to call. Build declares it on first use,
// so the output has none that it does not need.
func (e *emitter) method(section section, rank int, name string, build func() jen.Code) *jen.Statement {
	if e.methods[name] == nil {
		method := &stepMethod{section: section, rank: rank, name: name}
		e.methods[name] = method
		method.code = build()
	}
	return step(name)
}

func (e *emitter) declareMethods() {
	for _, method := range slices.SortedFunc(maps.Values(e.methods), func(a, b *stepMethod) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.rank, b.rank), cmp.Compare(a.name, b.name))
	}) {
		e.declare(method.code)
	}
}

func (e *emitter) declare(code jen.Code) { e.file.Add(code).Line() }

// public returns one of the chart's exported names, such as OrderSnapshot.
func (e *emitter) public(suffix string) *jen.Statement { return jen.Id(e.file.Name + suffix) }

func (e *emitter) stepFunc(name string) *jen.Statement {
	return jen.Func().Params(jen.Id("m").Op("*").Id(e.step)).Id(name)
}

func (e *emitter) stepReceiver() *gofile.Param {
	return &gofile.Param{Name: "m", Type: jen.Op("*").Id(e.step)}
}

func (e *emitter) snapshotFunc(name string) *jen.Statement {
	return jen.Func().Params(jen.Id("s").Add(e.public("Snapshot"))).Id(name)
}

func (e *emitter) tablesCall(routine string, arguments ...jen.Code) *jen.Statement {
	return jen.Id(e.tables).Dot(routine).Call(arguments...)
}

// step selects from the step m.
func step(path ...string) *jen.Statement {
	code := jen.Id("m")
	for _, name := range path {
		code.Dot(name)
	}
	return code
}

func activeSlot(slot int) *jen.Statement { return step("s", "active").Index(jen.Lit(slot)) }

func impl(name string) *jen.Statement { return jen.Qual(gofile.Chart+"/chartimpl", name) }

// whole slices an array.
func whole(array *jen.Statement) *jen.Statement { return array.Index(jen.Op(":")) }

func appendTo(list, item jen.Code) *jen.Statement {
	return jen.Add(list).Op("=").Append(list, item)
}

// onError runs the statements if call, which gives only an error, fails.
func onError(call jen.Code, statements ...jen.Code) *jen.Statement {
	return jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(statements...)
}

// when returns code, or nothing, which jennifer leaves out of lists and blocks.
func when(condition bool, code jen.Code) jen.Code {
	if condition {
		return code
	}
	return jen.Null()
}

func keyed(key string, value jen.Code) *jen.Statement { return jen.Id(key).Op(":").Add(value) }
