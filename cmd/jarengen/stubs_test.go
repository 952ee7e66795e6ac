package main

import (
	"go/format"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// generateLine is kept from the start of a line, where go generate would obey it.
	generateLine = "//go:generate go tool jarengen"

	stubsPackage = `package shop

import (
	"context"
	"time"
)

` + generateLine + ` -input=Order -tasks=Services checkout.json
` + generateLine + ` -context=Order cart.json

type Order struct {
	Total int64      ` + "`json:\"total\"`" + `
	Due   *time.Time ` + "`json:\"due,omitempty\"`" + `
}

type Receipt struct{}

type Services struct{}

func (svc Services) ChargeV3(context.Context, Order) (Receipt, error) { return Receipt{}, nil }

type Mailer struct{}

type Port interface{}
`
	stubsWorkflow = `{"$workflow": "0.2", "revision": "1", "initial": "a", "states": {
  "a": {"work": {"task": "charge", "version": "3"}, "then": "b"},
  "b": {"work": {"task": "send-mail", "version": "1"}, "then": "c"},
  "c": {"work": {"task": "file", "version": "1", "with": {"sum": "$.total", "due": "$.due", "tags": ["x"]}}, "input": "$.context.input", "then": "end"},
  "end": {"final": true}}}`
	stubsChart = `{"initial": "a", "states": ["a"], "transitions": [
  {"from": "a", "event": "go", "to": "a", "effects": [{"run": "ring"}, {"run": "bill", "with": "$.context"}]}]}`
)

func inStubsProject(t *testing.T) {
	t.Helper()
	inProject(t, map[string]string{"shop.go": stubsPackage, "checkout.json": stubsWorkflow, "cart.json": stubsChart})
}

func TestStubsOfTasks(t *testing.T) {
	inStubsProject(t)
	want := `// For package shop, in a file that imports "context", "github.com/jarengen/jarengen/runtime/value", "time".

// FileV1With is what FileV1 is given as its ` + "`with`" + `.
type FileV1With struct {
	Due  *time.Time ` + "`json:\"due,omitzero\"`" + `
	Sum  int64      ` + "`json:\"sum\"`" + `
	Tags []string   ` + "`json:\"tags\"`" + `
}

// FileV1 is task "file", version "1".
func (svc Services) FileV1(ctx context.Context, input Order, with FileV1With) (value.Value, error) {
	panic("not implemented")
}

// SendMailV1 is task "send-mail", version "1".
func (svc Services) SendMailV1(ctx context.Context, input Receipt) (value.Value, error) {
	panic("not implemented")
}
`
	assert.Equal(t, want, expectExit(t, 0, "stubs", "-input=Order", "-tasks=Services", "checkout.json"))
	assert.Equal(t, want, expectExit(t, 0, "stubs", "./..."))
	formatted, err := format.Source([]byte(want))
	require.NoError(t, err)
	assert.Equal(t, want, string(formatted))

	assert.Contains(t, expectExit(t, 0, "stubs", "-tasks=Port", "checkout.json"),
		"type Port interface {\n\t// ChargeV3 is task \"charge\", version \"3\".\n\tChargeV3(ctx context.Context, input value.Value) (value.Value, error)\n")
}

func TestStubsOfEffects(t *testing.T) {
	inStubsProject(t)
	output := expectExit(t, 0, "stubs", "-effects=Mailer")
	assert.Contains(t, output, "func (m *Mailer) Bill(ctx context.Context, with Order) error {")
	assert.Contains(t, output, "func (m *Mailer) Ring(ctx context.Context) error {")

	putFile(t, "mail.go", "package shop\n\nimport \"context\"\n\n"+expectExit(t, 0, "stubs", "-effects=Mailer", "-context=Order", "cart.json"))
	assert.Equal(t, "no method is missing\n", expectExit(t, 0, "stubs", "-effects=Mailer", "-context=Order", "cart.json"))
}

func TestStubsNeedAType(t *testing.T) {
	inStubsProject(t)
	assert.Contains(t, expectExit(t, 2, "stubs", "-input=Order", "checkout.json"), "give -tasks")
	assert.Contains(t, expectExit(t, 1, "stubs", "-effects=Maler", "cart.json"), `did you mean "Mailer"?`)
	assert.Contains(t, expectExit(t, 1, "stubs", "-effects=[]int", "cart.json"), "is not a declared type")
}

func TestStubsOfAStateMachine(t *testing.T) {
	inStubsProject(t)
	putFile(t, "refund.json", `{"StartAt": "Ask", "States": {
	  "Ask": {"Type": "Task", "Resource": "urn:ask.waitForTaskToken", "ResultPath": null, "Next": "Pay back",
	    "Parameters": {"sum.$": "$.total", "token.$": "$$.Task.Token"}},
	  "Pay back": {"Type": "Task", "Resource": "urn:pay", "End": true}}}`)
	output := expectExit(t, 0, "stubs", "-input=Order", "-tasks=Services", "refund.json")
	assert.Contains(t, output, "type AskInput struct {\n\tSum   int64  `json:\"sum\"`\n\tToken string `json:\"token\"`\n}")
	assert.Contains(t, output, "func (svc Services) Ask(ctx context.Context, input AskInput) error {")
	assert.Contains(t, output, "func (svc Services) PayBack(ctx context.Context, input Order) (value.Value, error) {")

	putFile(t, "ask.go", "package shop\n\nimport \"context\"\n\nfunc (Services) Ask(_ context.Context, _, _ Order) error { return nil }\n")
	assert.Contains(t, expectExit(t, 1, "stubs", "-tasks=Services", "refund.json"), "JG1008")
}
