package gochart

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/jarengen/jarengen/gen/internal/emit/gofile"
)

// maxCopied is about how many bytes a snapshot may have for every call to pass it by value.
// The calls of a wider chart work in place and return only an error, and its public methods wrap them.
const maxCopied = 256

func (l layout) isWide() bool {
	const stateSize, timerSize = 2, 24
	return (l.slots.total+l.memorySize)*stateSize+l.timers.total*timerSize > maxCopied
}

// inPlaceName names the method that does the work of a wide chart's call.
func inPlaceName(name string) string {
	return "inPlace" + strings.ToUpper(name[:1]) + name[1:]
}

// worker returns the name, the receiver and the results of the method that does the work of a call.
func (e *emitter) worker(name string) (string, *gofile.Param, []jen.Code) {
	if e.wide {
		return inPlaceName(name), &gofile.Param{Name: "s", Type: jen.Op("*").Add(e.public("Snapshot"))}, []jen.Code{jen.Error()}
	}
	return name, &gofile.Param{Name: "s", Type: e.public("Snapshot")}, e.stepResults()
}

// handOver ends the work of a call with that of another.
func (e *emitter) handOver(name string, arguments jen.Code) jen.Code {
	name, _, _ = e.worker(name)
	return jen.Return(jen.Id("s").Dot(name).Add(arguments))
}

func (e *emitter) succeed(snapshot jen.Code) jen.Code {
	return jen.Return(when(!e.wide, snapshot), jen.Nil())
}

func (e *emitter) fail(err jen.Code) jen.Code { return jen.Return(when(!e.wide, jen.Id("s")), err) }

// declareWorker writes the method that does the work of a call.
func (e *emitter) declareWorker(doc, name string, params signature, body jen.Code) {
	name, receiver, results := e.worker(name)
	e.declare(comment(doc).Func().Params(jen.Id(receiver.Name).Add(receiver.Type)).Id(name).Add(params.params()).Params(results...).Add(body))
}

// declareStepCall writes a call that returns the next snapshot.
func (e *emitter) declareStepCall(doc, name string, params signature, body jen.Code) {
	e.declareWorker(e.declareWrapper(doc, name, params), name, params, body)
}

// declareWrapper writes a wide chart's call by value. It returns the doc comment that is left for the worker.
func (e *emitter) declareWrapper(doc, name string, params signature) (workerDoc string) {
	if !e.wide {
		return doc
	}
	next := jen.Id("out").Dot("next")
	e.declare(comment(doc).Add(e.snapshotFunc(name), params.params()).Params(e.stepResults()...).Block(
		jen.Add(next).Op("=").Id("s"),
		onError(jen.Add(next).Dot(inPlaceName(name)).Add(params.call(nil)), jen.Return(jen.Id("s"), jen.Err())),
		jen.Return(next, jen.Nil()),
	))
	return ""
}

func comment(doc string) *jen.Statement {
	if doc == "" {
		return jen.Null()
	}
	return gofile.Doc("%s", doc)
}

// sendInPlace is the body of the machine's SendInPlace. A wide snapshot is copied only if the call
// may fail after it has changed it.
func (e *emitter) sendInPlace(given arguments) []jen.Code {
	s, before := jen.Op("*").Id("s"), jen.Id("before")
	if !e.wide {
		return []jen.Code{
			jen.List(jen.Id("next"), jen.Err()).Op(":=").Id("s").Dot("Deliver").Add(e.deliverSignature().call(given)),
			jen.Add(s).Op("=").Id("next"),
			jen.Return(jen.Err()),
		}
	}
	deliver := jen.Id("s").Dot(inPlaceName("Deliver")).Add(e.deliverSignature().call(given))
	if !e.settles() {
		return []jen.Code{jen.Return(deliver)}
	}
	longest := 0.0
	for _, t := range e.chart.Transitions {
		longest = max(longest, t.Delay)
	}
	canArm := snapshotField("clock").Dot("CanArm").Call(jen.Lit(e.layout.timers.total), given["now"], gofile.Float(longest))
	return []jen.Code{
		when(len(e.triggers.automatic) == 0, jen.If(canArm).Block(jen.Return(deliver))),
		jen.Add(before).Op(":=").Add(s),
		jen.Err().Op(":=").Add(deliver),
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Add(s).Op("=").Add(before)),
		jen.Return(jen.Err()),
	}
}
