package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCoverListsWhatNoScenarioTook(t *testing.T) {
	inProject(t, map[string]string{
		"job.yaml": `$workflow: "0.2"
revision: "1"
initial: outer
states:
  outer: { flow: { initial: over, states: { over: { final: true } } }, then: work }
  work: { work: { task: a, version: "1" }, then: rest, catch: end }
  rest: { on: [{ event: go, to: end }], after: { ms: 5, to: end } }
  end: { final: true }
`,
		"machine.yaml": `StartAt: Pick
States:
  Pick:
    Type: Choice
    Choices:
      - { Variable: $, NumericEquals: 1, Next: Work }
      - { Variable: $, NumericEquals: 2, Next: Work }
    Default: Work
  Work:
    Type: Task
    Resource: test:work
    Retry: [{ ErrorEquals: [A], MaxAttempts: 0 }, { ErrorEquals: [B] }, { ErrorEquals: [C] }]
    Catch: [{ ErrorEquals: [D], Next: Over }, { ErrorEquals: [A], Next: Over }]
    End: true
  Over: { Type: Succeed }
`,
		"door.json": doorDocument,
		"all.jsonl": `{"name": "job 1", "document": "job.yaml", "steps": [{"run": {"input": 1}}, {"run": {"input": 1, "now": 5}}]}
{"name": "job 2", "document": "./job.yaml", "steps": [{"run": {"input": 1, "event": {"type": "go"}}}]}
{"name": "machine", "document": "machine.yaml", "tasks": {"Work": [{"throw": {"error": "B"}}, {"throw": {"error": "A"}}]}, "steps": [{"run": {"input": 2}}, {"run": {"input": 3}}]}
{"name": "door", "document": "door.json", "steps": [{"start": {}}, {"send": {"event": "push"}}]}
{"name": "chart", "document": {"$fsm": "0.2", "initial": "a", "states": ["a", "b"], "transitions": [{"from": "a", "after": 1, "to": "b"}, {"from": "b", "event": "e", "to": "a"}]}, "steps": [{"start": {}}, {"advance": {"now": 1}}]}
{"name": "dag", "document": {"$dag": "0.1", "nodes": {"i": {"kind": "input"}, "t": {"kind": "task", "run": "t"}, "o": {"kind": "output"}}, "edges": [{"from": "i", "to": "t"}, {"from": "t", "to": "o"}]}, "tasks": {"t": [{"throw": {"message": "no"}}]}, "steps": [{"run": {"input": 1}}]}
{"name": "refused", "document": {}, "refused": {}}
`,
	})
	assert.Equal(t, `7 passed, 0 failed
job.yaml: 4 of 5 transitions taken; never taken:
    job.yaml:6:63: "work" -> "end" (/states/work/catch)
machine.yaml: 4 of 8 transitions taken; never taken:
    machine.yaml:6:9: "Pick" -> "Work" (/States/Pick/Choices/0)
    machine.yaml:12:73: "Work" retries ["C"] (/States/Work/Retry/2)
    machine.yaml:13:13: "Work" -> "Over" on ["D"] (/States/Work/Catch/0)
    machine.yaml:14:10: "Work" ends (/States/Work/End)
door.json: 1 of 1 transitions taken
all.jsonl:5:31: 1 of 2 transitions taken; never taken:
    all.jsonl:5:139: "b" -> "a" on "e" (/transitions/1)
all.jsonl:6:29: 1 of 2 transitions taken; never taken:
    all.jsonl:6:176: "t" -> "o" (/edges/1)
`, expectExit(t, 0, "test", "-cover", "all.jsonl"))

	output := expectExit(t, 1, "test", "-min-cover=80", "all.jsonl")
	assert.Contains(t, output, "FAIL machine.yaml: coverage is below 80%")
	assert.NotContains(t, output, "FAIL job.yaml")
	expectExit(t, 2, "test", "-min-cover=101", "all.jsonl")
	expectExit(t, 2, "test", "-cover", "-json", "all.jsonl")
}
