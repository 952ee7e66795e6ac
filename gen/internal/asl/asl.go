// Package asl checks a document of the Amazon States Language and lowers it to a model.
//
// A schema finds the faults of single fields. The walk that follows sees each object without the
// fields that were refused, so it finds the other faults in the same run and repeats none.
package asl

import (
	"slices"

	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/validate"
)

// The codes of the faults. The schemas give the first two as well, and package aslexpr has those of expressions.
const (
	codeField          = "JG3001"
	codeValue          = "JG3002"
	codeExclusive      = "JG3003"
	codeLanguage       = "JG3004"
	codeName           = "JG3005"
	codeDuplicateName  = "JG3006"
	codeTarget         = "JG3007"
	codeUnreachable    = "JG3008"
	codeNoEnd          = "JG3009"
	codeNextOrEnd      = "JG3010"
	codeCatchAll       = "JG3011"
	codeHeartbeat      = "JG3012"
	codeVariableName   = "JG3013"
	codeOuterVariable  = "JG3014"
	codeUndefined      = "JG3015"
	codePlaceholderUse = "JG3016"
	codeMethod         = "JG3017"
)

// Options are what the user says about a document.
type Options struct {
	Only2016 bool                // hold it to the founding grammar
	Defines  map[string]string   // the text of placeholders, by name
	Literals []string            // the placeholders that stay text
	Methods  map[string][]string // the tasks that share each Go method
}

// Empty reports whether the options say nothing.
func (o Options) Empty() bool {
	return !o.Only2016 && len(o.Defines)+len(o.Literals)+len(o.Methods) == 0
}

// The names of the schemas in package schemas.
const (
	Schema     = "asl"
	Schema2016 = "asl-2016"
)

var schema, schema2016 = validate.Lazy(Schema), validate.Lazy(Schema2016)

// Document checks and lowers a state machine. The result is nil when it adds a fault to the report.
func Document(root doc.Node, report *doc.Report, options Options) *model.Document {
	c := &checker{Options: options, refused: map[string]int{}, declared: map[string]doc.Node{}}
	c.lower = &aslexpr.Lowerer{Report: &c.report, Only2016: options.Only2016, Literal: options.Literals}
	root = c.define(root)
	c.validate(root)
	c.lowerMachine(root)
	tasks := c.nameTasks()
	for _, fault := range c.report.Diagnostics {
		report.Add(c.asWritten(fault))
	}
	if c.report.Failed() {
		return nil
	}
	return &model.Document{Machine: &c.machine, Tasks: tasks}
}

// checker holds what is known of one document.
type checker struct {
	Options
	report  doc.Report
	lower   *aslexpr.Lowerer
	machine model.Machine
	jsonata bool // the machine's own language

	renamed  map[string]string   // the pointers, as written, of members whose names a definition changed
	unfilled map[string]string   // the strings that a definition changed, as written, by pointer
	refused  map[string]int      // the index of the schema's fault, by the pointer of its value
	declared map[string]doc.Node // every state, by name
	queries  []*expr.Query
	calls    []call
}

func (c *checker) validate(root doc.Node) {
	rules := schema
	if c.Only2016 {
		rules = schema2016
	}
	rules().Validate(root, &c.report).Flush()
	for i, fault := range c.report.Diagnostics {
		if fault.At != "" {
			c.refused[fault.At] = i
		}
	}
}

func (c *checker) lowerMachine(root doc.Node) {
	fields := c.accepted(root)
	c.jsonata = asksForJSONata(fields)
	c.machine.TimeoutSeconds = int64(c.tableNumber(fields, model.NumberSetting{Field: "TimeoutSeconds"}, 0))
	top := &scope{}
	c.machine.Start = c.lowerScope(top, root)
	c.checkVariables(top, map[string]doc.Node{})
	c.machine.Source = root.Value.String()
	for _, name := range c.lower.Settings() {
		if slices.ContainsFunc(c.queries, func(q *expr.Query) bool { return q.Reads(model.RootSettings, name) }) {
			c.machine.Settings = append(c.machine.Settings, name)
		}
	}
	slices.Sort(c.machine.Settings)
	c.machine.Settings = slices.Compact(c.machine.Settings)
}

// query completes an expression that the run needs. It is nil for none.
func (c *checker) query(source doc.Node, e expr.Expr) *expr.Query {
	if e == nil {
		return nil
	}
	q := expr.New(source, e)
	c.queries = append(c.queries, q)
	return q
}
