package gochart

import (
	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

func (e *emitter) slotsType() *jen.Statement {
	return jen.Index(jen.Lit(e.layout.slots.total)).Add(e.states.goType())
}

func (e *emitter) declareSnapshot() {
	e.declare(gofile.Doc("%sSnapshot is the whole control state of %s. It is a comparable value that no method but "+
		"UnmarshalJSON changes: a step returns the next snapshot, or with an error the same one.", e.file.Name, e.file.Source).
		Type().Add(e.public("Snapshot")).Struct(
		jen.Id("active").Add(e.slotsType(), gofile.Comment("the active root, then the active child of each active compound state")),
		when(e.layout.memorySize > 0, jen.Id("memory").Index(jen.Lit(e.layout.memorySize)).Add(e.states.goType())),
		when(e.hasTimers(), jen.Id("timers").Index(jen.Lit(e.layout.timers.total)).Add(impl("Timer"))),
		when(!e.chart.Flat, jen.Id("clock").Add(impl("Clock"))),
	))
	e.declareObservers()
	if !e.chart.Flat {
		e.declareClock()
	}
	e.declarePortable()
}

func snapshotField(name string) *jen.Statement { return jen.Id("s").Dot(name) }

func (e *emitter) declareObservers() {
	active, root := whole(snapshotField("active")), snapshotField("active").Index(jen.Lit(0))
	if e.chart.Flat {
		e.declare(gofile.Doc("State returns the current state.").
			Add(e.snapshotFunc("State")).Params().Add(e.states.goType()).Block(jen.Return(root)))
	}
	e.declare(gofile.Doc("In reports whether a state is active.").
		Add(e.snapshotFunc("In")).Params(jen.Id("state").Add(e.states.goType())).Bool().
		Block(jen.Return(e.tablesCall("In", active, jen.Id("state")))))
	e.declare(gofile.Doc("Active returns the active leaves in tree order.").
		Add(e.snapshotFunc("Active")).Params().Index().Add(e.states.goType()).Block(jen.Return(e.tablesCall("Leaves", active))))
	e.declare(gofile.Doc("Final reports whether the active root is final or has completed.").
		Add(e.snapshotFunc("Final")).Params().Bool().Block(jen.Return(e.tablesCall("Completed", active, root))))
}

func (e *emitter) declareClock() {
	e.declare(gofile.Doc("Time returns the snapshot's time in milliseconds. No later call may bring an earlier one.").
		Add(e.snapshotFunc("Time")).Params().Float64().Block(jen.Return(snapshotField("clock").Dot("Time"))))
	at, ok := jen.Id("at"), jen.Id("ok")
	deadline := jen.List(jen.Lit(0), jen.False())
	if e.hasTimers() {
		deadline = impl("Deadline").Call(whole(snapshotField("timers")))
	}
	e.declare(gofile.Doc("Deadline returns when to call Advance next, if a timer is running.").
		Add(e.snapshotFunc("Deadline")).Params().Params(jen.Add(at).Float64(), jen.Add(ok).Bool()).Block(jen.Return(deadline)))
	e.declare(gofile.Doc("DeadlineTime is Deadline for a chart whose times come from chart.Millis.").
		Add(e.snapshotFunc("DeadlineTime")).Params().Params(jen.Qual("time", "Time"), jen.Bool()).Block(
		jen.List(at, ok).Op(":=").Add(snapshotField("Deadline")).Call(),
		jen.Return(jen.Qual(gofile.Chart, "Time").Call(at), ok),
	))
}

func (e *emitter) declarePortable() {
	parts, restore := snapshotField("parts").Call(), "Restore"+e.file.Name
	pointerFunc := func(name string) *jen.Statement {
		return jen.Func().Params(jen.Id("s").Op("*").Add(e.public("Snapshot"))).Id(name)
	}
	e.declare(gofile.Doc("Portable returns the snapshot as the format's JSON, or an absent value for a zero snapshot.").
		Add(e.snapshotFunc("Portable")).Params().Add(gofile.ValueType()).Block(jen.Return(e.tablesCall("Portable", parts))))
	e.declare(gofile.Doc("%s checks a portable snapshot and returns it ready to go on.", restore).
		Func().Id(restore).Params(jen.Id("portable").Add(gofile.ValueType())).Params(e.stepResults()...).Block(
		jen.Var().Id("s").Add(e.public("Snapshot")),
		onError(e.tablesCall("Restore", parts, jen.Id("portable")), jen.Return(e.public("Snapshot").Values(), jen.Err())),
		jen.Return(jen.Id("s"), jen.Nil()),
	))
	e.declare(gofile.Doc("MarshalJSON writes the portable snapshot.").
		Add(e.snapshotFunc("MarshalJSON")).Params().Params(jen.Index().Byte(), jen.Error()).
		Block(jen.Return(impl("Marshal").Call(snapshotField("Portable").Call()))))
	e.declare(gofile.Doc("UnmarshalJSON reads a portable snapshot, as %s does.", restore).
		Add(pointerFunc("UnmarshalJSON")).Params(jen.Id("data").Index().Byte()).Error().
		Block(jen.Return(impl("Unmarshal").Call(jen.Id("s"), jen.Id("data"), jen.Id(restore)))))
	partsType := impl("Parts").Types(e.states.goType())
	e.declare(pointerFunc("parts").Params().Add(partsType).Block(jen.Return(jen.Add(partsType).Values(
		keyed("Active", whole(snapshotField("active"))),
		when(e.layout.memorySize > 0, keyed("Memory", whole(snapshotField("memory")))),
		when(e.hasTimers(), keyed("Timers", whole(snapshotField("timers")))),
		when(!e.chart.Flat, keyed("Clock", jen.Op("&").Add(snapshotField("clock")))),
	))))
}
