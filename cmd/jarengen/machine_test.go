package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const mailDocument = `{"StartAt": "Ask, politely", "States": {
  "Ask, politely": {"Type": "Task", "Resource": "${Mail}", "Parameters": {"to": "${To}", "from": "${From}", "sign": "${USER}"}, "Next": "Remind"},
  "Remind": {"Type": "Task", "Resource": "${Mail}", "Retry": [{"ErrorEquals": ["Busy"], "MaxAttempts": "${Tries}"}], "End": true}}}`

func TestTheFlagsOfAStateMachineShapeItsOutputAndVerifyRepeatsThem(t *testing.T) {
	inProject(t, map[string]string{
		"mail.json": mailDocument,
		"shop.go":   "package shop\n\n" + `//go:generate jarengen -define From=a=b -literal USER -task "Send=Ask\\, politely,Remind" mail.json` + "\n",
	})
	expectExit(t, 0, "-define", "From=a=b", "-literal", "USER", "-task", `Send=Ask\, politely,Remind`, "mail.json")
	output := fileText(t, "mail.gen.go")
	assert.Regexp(t, `(?s)type MailSettings struct \{\n\tTo +string[^\n]*\n\tTries +string[^\n]*\n\}`, output)
	assert.Contains(t, output, `{Setting: "Tries", Field: "MaxAttempts", State: `)
	assert.Contains(t, output, "\tSend(ctx")
	assert.NotContains(t, output, "\tRemind(ctx")
	assert.NotContains(t, output, "${From}")
	expectExit(t, 0, "verify")
}

func TestTheFlagsOfAStateMachineAreChecked(t *testing.T) {
	inProject(t, map[string]string{"mail.json": mailDocument, "door.json": doorDocument})
	assert.Contains(t, expectExit(t, 1, "-asl=2016", "mail.json"), `mail.json:2:60: JG3001 a Task state cannot have the member "Parameters"`)
	assert.Contains(t, expectExit(t, 1, "-define=to=x", "mail.json"), `mail.json: JG3016 -define names "to"`)
	assert.Contains(t, expectExit(t, 1, "-define=To=x", "door.json"), "door.json: JG0005 ")
	for _, bad := range [][]string{{"-asl=2017"}, {"-define=To"}, {"-define==x"}, {"-define=To=a", "-define=To=b"}, {"-task=Send"}, {"-task==Remind"}} {
		assert.Contains(t, expectExit(t, 2, append(bad, "mail.json")...), "invalid value")
	}
	assert.Contains(t, expectExit(t, 0, "schema", "asl"), `"ItemProcessor"`)
	assert.NotContains(t, expectExit(t, 0, "schema", "asl-2016"), `"ItemProcessor"`)
}
