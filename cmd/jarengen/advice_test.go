package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// inBillingProject makes a module whose directive binds a workflow with this first state.
func inBillingProject(t *testing.T, state string) {
	t.Helper()
	inProject(t, map[string]string{
		"plan.json": fmt.Sprintf(`{"$workflow": "0.2", "revision": "1", "initial": "a", "states": {"a": %s, "end": {"final": true}}}`, state),
		"plan.go":   "package shop\n\n//go:generate go tool jarengen -input=Account plan.json\n\ntype Account struct{ Cents int }\n",
	})
}

func choiceOn(guard string) string {
	return fmt.Sprintf(`{"choose": [{"guard": %q, "to": "end"}], "otherwise": "end"}`, guard)
}

func TestCommonMistakesSayWhatToWrite(t *testing.T) {
	const work = `"work": {"task": "charge", "version": "1"}, "then": "end"`
	for state, want := range map[string]string{
		`{"after": {"ms": 1, "to": "end"}}`:    `a wait for a delay alone has "on": []`,
		`{` + work + `, "retry": 3}`:           `"retry"; retry with workflow.WithRetry`,
		`{` + work + `, "timeout": 3}`:         `"timeout"; set a timeout with workflow.WithTimeout`,
		choiceOn("$.context.input.Cents == 3"): `compare with an operator`,
		choiceOn("$.context[?@.Cents == 3"):    `a literal string that begins with $`,
		choiceOn("$.input.Cents"):              `no JSON member "input"; there is one inside "context"`,
	} {
		inBillingProject(t, state)
		assert.Contains(t, expectExit(t, 1, "check", "-input=Account", "plan.json"), want)
	}
}

func TestDocumentWithoutFlagsTakesThoseOfItsDirective(t *testing.T) {
	inBillingProject(t, choiceOn("$.context.input.Cent"))
	assert.Contains(t, expectExit(t, 1, "check", "plan.json"), `did you mean "Cents"?`)
	expectExit(t, 0, "check", "-name=Untyped", "plan.json")

	inBillingProject(t, choiceOn("$.context.input.Cents"))
	expectExit(t, 0, "plan.json")
	assert.Contains(t, fileText(t, "plan.gen.go"), "input Account")
	expectExit(t, 0, "verify")
	expectExit(t, 0, "verify", "plan.json")
}
