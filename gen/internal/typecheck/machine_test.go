package typecheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jarengen/jarengen/gen/internal/bind"
)

// branchOf begins at the first of its states.
func branchOf(states ...string) string {
	first, _, _ := strings.Cut(states[0], ":")
	return fmt.Sprintf(`{"StartAt": %s, "States": {%s}}`, first, strings.Join(states, ", "))
}

// state ends its branch unless its fields have a Next.
func state(name, kind string, fields ...string) string {
	if last := fields[max(len(fields)-1, 0):]; len(last) == 0 || !strings.HasPrefix(last[0], `"Next"`) {
		fields = append(fields, `"End": true`)
	}
	if kind == "Task" {
		fields = append(fields, `"Resource": "urn:work"`)
	}
	return fmt.Sprintf(`%q: {"Type": %q, %s}`, name, kind, strings.Join(fields, ", "))
}

func stateMachine(t *testing.T, states ...string) outcome {
	t.Helper()
	return run(t, branchOf(states...), bind.Flags{Input: "Cart", Tasks: "Services"})
}

func TestAcceptedMachines(t *testing.T) {
	charge := func(fields ...string) string { return state("ChargeV1", "Task", fields...) }
	ship, pay := state("ShipV1", "Task"), state("PayV1", "Task")
	for name, c := range map[string]struct {
		result string
		states []string
	}{
		"a chain":               {"Receipt", []string{charge(`"Next": "ShipV1"`), ship}},
		"a dropped result":      {"Cart", []string{charge(`"ResultPath": null`)}},
		"a result put and read": {"Receipt", []string{charge(`"ResultPath": "$.a.b"`, `"Next": "Pick"`), state("Pick", "Pass", `"InputPath": "$.a.b"`)}},
		"a catcher that keeps the input": {"Receipt", []string{
			charge(`"Catch": [{"ErrorEquals": ["Busy"], "ResultPath": "$.why", "Next": "ChargeV1"}]`)}},
		"a catcher that ends the run": {"Receipt or the object {Cause, Error}", []string{
			charge(`"Catch": [{"ErrorEquals": ["Busy"], "Next": "Stop"}]`), `"Stop": {"Type": "Succeed"}`}},
		"a failure is no result": {"Receipt", []string{
			charge(`"Catch": [{"ErrorEquals": ["Busy"], "Next": "Stop"}]`), `"Stop": {"Type": "Fail"}`}},
		"a variable inside a branch": {"Receipt", []string{
			charge(`"Assign": {"paid.$": "$"}`, `"ResultPath": null`, `"Next": "Both"`),
			state("Both", "Parallel", `"OutputPath": "$[-1]"`,
				`"Branches": [`+branchOf(state("Keep", "Pass"))+`, `+branchOf(state("Read", "Pass", `"InputPath": "$paid"`))+`]`)}},
		"a variable that is replaced": {"Receipt", []string{
			state("First", "Pass", `"Assign": {"v": 1}`, `"Next": "ChargeV1"`), charge(`"Assign": {"v.$": "$"}`, `"Next": "Read"`),
			state("Read", "Pass", `"InputPath": "$v"`)}},
		"selected items": {"an array of Receipt", []string{state("Each", "Map", `"ItemsPath": "$.items"`,
			`"ItemSelector": {"amount.$": "$$.Map.Item.Value.price"}`, `"ItemProcessor": `+branchOf(pay))}},
		"a tolerated failure": {"string", []string{state("Each", "Map", `"ItemsPath": "$.items"`, `"ToleratedFailureCount": 1`,
			`"ItemBatcher": {"MaxItemsPerBatch": 2}`, `"ResultSelector": {"errors.$": "$[*].Error"}`,
			`"ItemProcessor": `+branchOf(state("Sku", "Pass", `"InputPath": "$.Items[0].sku"`)), `"Next": "Owner"`),
			state("Owner", "Pass", `"InputPath": "$$.Execution.Input.owner_name"`)}},
		"no items": {"an array", []string{state("None", "Pass", `"Result": []`, `"Next": "Each"`),
			state("Each", "Map", `"ItemSelector": {"amount.$": "$$.Map.Item.Value.price"}`, `"ItemProcessor": `+branchOf(pay))}},
		"a branch that always fails": {"the object {Cause, Error}", []string{
			state("Both", "Parallel", `"Branches": [`+branchOf(`"No": {"Type": "Fail"}`)+`]`, `"ResultPath": "$.both"`,
				`"Catch": [{"ErrorEquals": ["States.ALL"], "Next": "Stop"}]`), `"Stop": {"Type": "Succeed"}`}},
		"a callback gives anything": {"any value", []string{
			`"ChargeV1": {"Type": "Task", "Resource": "urn:ask.waitForTaskToken", "OutputPath": "$.verdict", "End": true}`}},
		"a member of a later round": {"Receipt", []string{
			`"Paid?": {"Type": "Choice", "Choices": [{"Variable": "$.receipt.id", "IsPresent": true, "Next": "Pick"}], "Default": "ChargeV1"}`,
			charge(`"ResultPath": "$.receipt"`, `"Next": "Paid?"`), state("Pick", "Pass", `"InputPath": "$.receipt"`)}},
		"a loop that wraps its data": {"any value", []string{
			`"More?": {"Type": "Choice", "Choices": [{"Variable": "$$.Execution.RedriveTime", "IsPresent": true, "Next": "Wrap"}], "Default": "Stop"}`,
			state("Wrap", "Pass", `"Parameters": {"a.$": "$", "b.$": "$"}`, `"Assign": {"v.$": "$"}`, `"Next": "More?"`), `"Stop": {"Type": "Succeed"}`}},
		"times in a filter": {"an array of string", []string{state("Old", "Pass", `"InputPath": "$.items[?(@.added < '2020')].sku"`)}},
	} {
		t.Run(name, func(t *testing.T) {
			o := stateMachine(t, c.states...)
			assert.Empty(t, o.faults)
			assert.Equal(t, c.result, o.Result.Describe())
		})
	}
}

func TestRefusedMachines(t *testing.T) {
	for want, states := range map[string][]string{
		`JG1101 /States/A/Parameters/sum.$: Cart has no JSON member "totl"; did you mean "total"?`: {
			state("A", "Pass", `"Parameters": {"sum.$": "$.totl"}`, `"Next": "B"`), state("B", "Pass", `"InputPath": "$.sum"`)},
		`JG1101 /States/A/OutputPath: Cart has no JSON member "totl"; did you mean "total"?`: {
			`"Again?": {"Type": "Choice", "Choices": [{"Variable": "$.open", "BooleanEquals": true, "Next": "A"}], "Default": "Stop"}`,
			state("A", "Pass", `"OutputPath": "$.totl"`, `"Next": "Again?"`), `"Stop": {"Type": "Succeed"}`},
		`JG1101 /States/A/ItemProcessor/States/B/InputPath: Item has no JSON member "prce"; did you mean "price"?`: {
			state("A", "Map", `"ItemsPath": "$.items"`, `"ItemProcessor": `+branchOf(state("B", "Pass", `"InputPath": "$.prce"`)))},
		`JG1101 /States/A/OutputPath: Cart has no JSON member "id"`: {state("A", "Parallel", `"OutputPath": "$[0].id"`,
			`"Branches": [`+branchOf(state("B", "Pass"))+`, `+branchOf(state("ChargeV1", "Task"))+`]`)},
		`JG1101 /States/C/InputPath: the variable $inner is never set before this state`: {
			state("A", "Parallel", `"Branches": [`+branchOf(state("B", "Pass", `"Assign": {"inner": 1}`))+`]`, `"Next": "C"`),
			state("C", "Pass", `"InputPath": "$inner"`)},
		`JG1104 /States/A/SecondsPath: this must be a number, but is always bool`: {state("A", "Wait", `"SecondsPath": "$.open"`)},
		`JG1105 /States/ShipV1: at the start of the run, ShipV1 takes Receipt as its input but is given Cart: member "id" is missing`: {
			state("ShipV1", "Task")},
		`JG1105 /States/A/ItemProcessor/States/PayV1: inside state "A", PayV1 takes Payment as its input but is given Item: member "amount" is missing`: {
			state("A", "Map", `"ItemsPath": "$.items"`, `"ItemProcessor": `+branchOf(state("PayV1", "Task")))},
		`JG1105 /States/PayV1/Parameters: PayV1 takes Payment as its input but is given the object {amount}: amount is a string, which float64 cannot hold`: {
			state("PayV1", "Task", `"Parameters": {"amount": "5"}`)},
	} {
		assert.Equal(t, want, stateMachine(t, states...).faults)
	}
}
