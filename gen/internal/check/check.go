// Package check validates a document, checks what a schema cannot, and lowers it to a model.
//
// Checking goes on past a fault, so that one run finds them all, and keeps quiet about what
// merely follows from an earlier one. The order of the checks decides which fault comes first,
// and that one is the format's answer to a document with several.
package check

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/jarengen/jarengen/gen/internal/asl"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/validate"
	"github.com/jarengen/jarengen/runtime/value"
)

// The codes of the faults that the schemas leave to this package.
const (
	codeDuplicateState = "JF0003"
	codeInitial        = "JF0004"
	codeEndpoint       = "JF0006"
	codeGuard          = "JF0007"
	codeEffectWith     = "JF0009"
	codeNode           = "JF0011"
	codeEdgeEnd        = "JF0013"
	codeQuery          = "JF0014"
	codeWiring         = "JF0015"
	codeCycle          = "JF0016"
	codeOutputs        = "JF0017"
	codeTaskVersion    = "JF0019"
	codeStatechart     = "JF0020"
	codeWorkflow       = "JF0021"
	codeUnbounded      = "JF0022"
	codeFormat         = "JG0003"
	codeOption         = "JG0005"
)

// Option changes what [Document] accepts.
type Option func(*checker)

// AllowCalls says whether `$call` is accepted, which it is when functions will be bound.
func AllowCalls(allow bool) Option { return func(c *checker) { c.allowCalls = allow } }

// StatesLanguage gives the options that only a state machine takes.
func StatesLanguage(options asl.Options) Option { return func(c *checker) { c.asl = options } }

// Document checks a document, whose format is detected when none is given. The result is nil
// when it adds a fault to the report.
func Document(root doc.Node, format Format, report *doc.Report, options ...Option) *model.Document {
	hint := ""
	if format == "" {
		format, hint = Detect(root), markerHint(root)
	}
	c := &checker{report: report, tasks: map[string]*model.Task{}, canonical: format == Workflow}
	for _, option := range options {
		option(c)
	}
	if format == ASL || format == ASL2016 {
		c.asl.Only2016 = c.asl.Only2016 || format == ASL2016
		return asl.Document(root, report, c.asl)
	}
	rules, ok := formats[format]
	if !ok {
		report.Errorf(codeFormat, "", "%s", unsupported(format))
		return nil
	}
	if !c.asl.Empty() {
		message := "-asl, -define, -literal and -task are for the Amazon States Language, and this document's format is " + string(format)
		report.Add(doc.Diagnostic{Code: codeOption, OfFlag: true, Message: message})
		return nil
	}
	before := len(report.Diagnostics)
	c.shape = rules.schema().Validate(doc.Node{Value: c.literal(root.Value)}, report)
	var checked model.Document
	if c.shape.OK(root) {
		checked = rules.check(c, root)
	}
	c.shape.Flush()
	if len(report.Diagnostics) > before {
		report.Diagnostics[before].Message += hint
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.tasks)) {
		checked.Tasks = append(checked.Tasks, c.tasks[name])
	}
	names.Methods(checked.Tasks)
	checked.Calls = c.calls
	return &checked
}

// checker is what the checks of every format share.
type checker struct {
	report    *doc.Report
	shape     *validate.Faults
	tasks     map[string]*model.Task
	canonical bool // the document's members count as sorted, as in a workflow

	asl        asl.Options
	allowCalls bool
	calls      []*expr.HostCall
}

// failAt records a fault that the format puts at pointer, and that is shown at a node.
func (c *checker) failAt(at doc.Node, code, pointer, format string, args ...any) {
	c.report.Add(doc.Diagnostic{Code: code, Pointer: pointer, At: at.Pointer, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) fail(at doc.Node, code, format string, args ...any) {
	c.failAt(at, code, at.Pointer, format, args...)
}

// expect reports the faults in the shape of some members, before their meaning is looked at.
func (c *checker) expect(object doc.Node, members ...string) (ok bool) {
	ok = true
	for _, member := range members {
		ok = c.shape.OK(object.Member(member)) && ok
	}
	return ok
}

// text returns a string that the schema accepts.
func (c *checker) text(n doc.Node) (string, bool) {
	if !c.shape.OK(n) {
		return "", false
	}
	return n.Value.Text()
}

// flag reports whether a node that the schema accepts is true.
func (c *checker) flag(n doc.Node) bool {
	set, _ := n.Value.Bool()
	return c.shape.OK(n) && set
}

// items returns the items of an array that the schema accepts.
func (c *checker) items(n doc.Node) []doc.Node {
	if !c.shape.OK(n) {
		return nil
	}
	return n.Items()
}

// suggest is doc.Suggest, up to a number of faults beyond which the search would be quadratic.
func (c *checker) suggest(got string, candidates iter.Seq[string]) string {
	const faults = 100
	if len(c.report.Diagnostics) >= faults {
		return ""
	}
	return doc.Suggest(got, slices.Collect(candidates))
}

// literal returns a part of the document with its members in the order that counts.
func (c *checker) literal(v value.Value) value.Value {
	if c.canonical {
		return canonical(v)
	}
	return v
}

// query parses a query, and gives nil for none.
func (c *checker) query(n doc.Node, code string) *expr.Query {
	return c.parse((*expr.Parser).Parse, n, code)
}

// optionalQuery is for the places where null means no query.
func (c *checker) optionalQuery(n doc.Node, code string) *expr.Query {
	if n.Value.IsNull() {
		return nil
	}
	return c.query(n, code)
}

func (c *checker) parse(parse func(*expr.Parser, doc.Node) (*expr.Query, []doc.Diagnostic), n doc.Node, code string) *expr.Query {
	if !c.shape.OK(n) || !n.Exists() {
		return nil
	}
	if c.canonical {
		n.Value = sortQuery(n.Value)
	}
	query, faults := parse(&expr.Parser{AllowCalls: c.allowCalls}, n)
	if query != nil {
		c.calls = append(c.calls, expr.Find[*expr.HostCall](query.Expr)...)
	}
	for _, fault := range faults {
		fault.At = cmp.Or(fault.At, fault.Pointer)
		fault.Code, fault.Cause, fault.Pointer = code, fault.Code, n.Pointer
		c.report.Add(fault)
	}
	return query
}
