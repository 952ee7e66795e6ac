package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen"
)

// twins are documents in JSON and in YAML, with all that YAML could misread left unquoted.
var twins = map[string]struct{ json, yaml string }{
	"fsm": {
		`{"$fsm": "0.1", "initial": "1", "states": ["1", {"id": "2.0", "entry": [{"run": "007"}]}],
		"transitions": [{"from": "1", "event": "404", "to": "2.0"}, {"from": "2.0", "event": "true", "to": "1"}]}`,
		`$fsm: 0.1
initial: 1
states:
  - 1
  - {id: 2.0, entry: [{run: 007}]}
transitions:
  - {from: 1, event: 404, to: 2.0}
  - {from: 2.0, event: true, to: 1}
`},
	"statechart": {
		`{"$fsm": "0.2", "initial": "on", "states": [{"id": "on", "initial": "1"}, {"id": "1", "parent": "on"}, "off"],
		"transitions": [{"from": "1", "after": 500, "to": "off"}, {"from": "off", "event": "2", "to": "on"}]}`,
		`$fsm: 0.2
initial: on
states:
  - {id: on, initial: 1}
  - {id: 1, parent: on}
  - off
transitions:
  - {from: 1, after: 500, to: off}
  - {from: off, event: 2, to: on}
`},
	"dag": {
		`{"$dag": "0.1", "nodes": {"in": {"kind": "input"}, "out": {"kind": "output"},
		"y": {"kind": "task", "run": "price", "version": "1.10", "checkpoint": true, "with": {"version": 1.1, "id": 9007199254740993, "day": "2026-01-02"}}},
		"edges": [{"from": "in", "to": "y", "port": "0"}, {"from": "y", "to": "out"}]}`,
		`$dag: 0.1
nodes:
  in: {kind: input}
  out: {kind: output}
  y:
    kind: task
    run: price
    version: 1.10
    checkpoint: true
    with: {version: 1.10, id: 9007199254740993, day: 2026-01-02}
edges:
  - {from: in, to: y, port: 0}
  - {from: y, to: out}
`},
	"asl": {
		`{"Comment":"2024","Version":"1.0","StartAt":"Pick","States":{
		"Pick":{"Type":"Choice","Choices":[{"Variable":"$.v","StringEquals":"1.10","Next":"Pay"},
		{"Variable":"$.at","TimestampEquals":"2016-03-14T01:59:00Z","Next":"Pay"}],"Default":"No"},
		"Pay":{"Type":"Task","Resource":"arn:aws:lambda:us-east-1:012345678901:function:pay","Parameters":{"Account":"012345678901"},"TimeoutSeconds":30,
		"Retry":[{"ErrorEquals":["404"]}],"End":true},"No":{"Type":"Fail","Error":"500"}}}`,
		`Comment: 2024
Version: 1.0
StartAt: Pick
States:
  Pick:
    Type: Choice
    Choices:
      - Variable: $.v
        StringEquals: 1.10
        Next: Pay
      - Variable: $.at
        TimestampEquals: 2016-03-14T01:59:00Z
        Next: Pay
    Default: No
  Pay:
    Type: Task
    Resource: arn:aws:lambda:us-east-1:012345678901:function:pay
    Parameters:
      Account: 012345678901
    TimeoutSeconds: 30
    Retry:
      - ErrorEquals: [404]
    End: true
  No:
    Type: Fail
    Error: 500
`},
	"workflow": {
		`{"$workflow": "0.2", "revision": "1.10", "initial": "wait", "states": {
		"wait": {"on": [{"event": "yes", "to": "pay"}]}, "pay": {"work": {"task": "pay", "version": "3"}, "then": "again", "limit": 3},
		"again": {"work": {"task": "pay", "version": "3"}, "then": "end", "limit": 3}, "end": {"final": true}}}`,
		`$workflow: 0.2
revision: 1.10
initial: wait
states:
  wait:
    on:
      - {event: yes, to: pay}
  pay: &pay
    work: {task: pay, version: 3}
    then: again
    limit: 3
  again: {<<: *pay, then: end}
  end: {final: true}
`},
}

// generated returns a document's Go without the name of its source, or else its faults.
func generated(t *testing.T, name, text string) (code, faults string) {
	t.Helper()
	result, err := gen.Generate(t.Context(), gen.Document{Path: name, Text: []byte(text)})
	require.NoError(t, err)
	for _, d := range result.Diagnostics {
		faults += d.String() + "\n"
	}
	for _, file := range result.Files {
		code = strings.ReplaceAll(string(file.Content), name, "SOURCE")
	}
	return code, faults
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	inProject(t, nil)
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	around := func(before, after string) func(string) string {
		return func(text string) string { return before + text + after }
	}
	variants := map[string]struct {
		change     func(string) string
		json, yaml string // the cause that is named, if it is refused
	}{
		"as it is":          {change: around("", "")},
		"byte order mark":   {change: around("\ufeff", "")},
		"CRLF":              {change: replace("\n", "\r\n")},
		"CR":                {change: replace("\n", "\r")},
		"blank lines":       {change: around("\n\n", "\n\n")},
		"trailing blanks":   {change: replace("\n", " \t\n")},
		"no final newline":  {change: strings.TrimSpace},
		"document markers":  {change: around("---\n", "\n...\n"), json: "invalid JSON"},
		"comment":           {change: around("# é\n", ""), json: "if this is YAML"},
		"tabs":              {change: replace("\n  ", "\n\t"), yaml: "not tabs"},
		"Markdown fence":    {around("```\n", "\n```\n"), "Markdown fence", "Markdown fence"},
		"merge conflict":    {around("<<<<<<< HEAD\n", "\n=======\n>>>>>>> main\n"), "merge conflict", "merge conflict"},
		"UTF-16":            {around("\xff\xfe", ""), "UTF-16", "UTF-16"},
		"Windows code page": {replace("o", "\xf6"), "not UTF-8", "not UTF-8"},
		"empty":             {func(string) string { return "\n" }, "is empty", "is empty"},
	}
	for format, twin := range twins {
		want, faults := generated(t, "doc.json", twin.json)
		require.Empty(t, faults, format)
		for kind, variant := range variants {
			for _, file := range []struct{ name, text, cause string }{{"doc.json", twin.json, variant.json}, {"doc.yaml", twin.yaml, variant.yaml}} {
				code, faults := generated(t, file.name, variant.change(file.text))
				if file.cause == "" {
					assert.Equal(t, want, code, "%s, %s, %s: %s", format, kind, file.name, faults)
				} else {
					assert.Contains(t, faults, file.cause, "%s, %s, %s", format, kind, file.name)
				}
			}
		}
	}
}

func TestNamesDoNotDependOnTheExtension(t *testing.T) {
	for _, name := range []string{"order.json", "order.yml", "order.asl.json", "order.asl.yaml", "order.ASL.YAML"} {
		inProject(t, map[string]string{name: jobDocument})
		expectExit(t, 0, name)
		code := fileText(t, "order.gen.go")
		assert.Contains(t, code, "func NewOrder(", name)
		assert.Contains(t, code, `"order"`, name)
	}
}

func TestCommandsTakeYAML(t *testing.T) {
	workflow := twins["workflow"]
	inProject(t, map[string]string{
		"pay.yaml": workflow.yaml, "pay.json": workflow.json,
		"shop.go":   "package shop\n\n//go:" + "generate go tool jarengen pay.yaml\n",
		"bad.yml":   strings.Replace(workflow.yaml, "then: end", "then: ned", 1),
		"play.json": `{"name": "typo", "document": "bad.yml", "refused": {"code": "JF0021"}}`,
	})
	assert.Equal(t, expectExit(t, 0, "lower", "pay.json"), expectExit(t, 0, "lower", "pay.yaml"))
	expectExit(t, 1, "verify")
	expectExit(t, 0, "pay.yaml")
	expectExit(t, 0, "verify")
	assert.Contains(t, expectExit(t, 1, "check", "bad.yml"), `bad.yml:12:27: JF0021 there is no state "ned"`)
	assert.Contains(t, expectExit(t, 1, "check", "absent.yaml"), "absent.yaml: JG0004")
	expectExit(t, 0, "test", "play.json")
}

func TestDeepConstantIsSplit(t *testing.T) {
	inProject(t, nil)
	const depth = 2000
	code, faults := generated(t, "deep.yaml", "{$dag: 0.1, edges: [{from: c, to: o}], nodes: {i: {kind: input}, o: {kind: output}, c: {kind: const, value: "+
		strings.Repeat("[", depth)+strings.Repeat("]", depth)+"}}}")
	require.Empty(t, faults)
	assert.Equal(t, depth, strings.Count(code, "value.Array("))
	assert.NotContains(t, code, strings.Repeat("\t", 40))
}
