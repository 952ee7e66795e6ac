package asl_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/gen/internal/asl"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/runtime/value"
)

func lower(t *testing.T, text string, options asl.Options) *model.Document {
	t.Helper()
	checked, faults := check(t, text, options)
	require.Empty(t, faults)
	return checked
}

func oneState(fields string) string {
	return `{"StartAt": "A", "States": {"A": {"End": true, ` + fields + `}}}`
}

const everything = `{"StartAt": "get item", "TimeoutSeconds": 9, "States": {
	"get item": {"Type": "Task", "Resource": "x:y", "InputPath": "$", "ResultPath": "$", "OutputPath": "$", "Assign": {}, "Next": "Which",
		"Retry": [{"ErrorEquals": ["E"]}, {"ErrorEquals": ["States.ALL"], "MaxAttempts": 0, "IntervalSeconds": 4, "BackoffRate": 1.5,
			"MaxDelaySeconds": 6, "JitterStrategy": "FULL"}],
		"Catch": [{"ErrorEquals": ["E"], "Next": "Stop"}]},
	"Which": {"Type": "Choice", "Choices": [{"Variable": "$.n", "IsNull": true, "Next": "Each"}], "Default": "Stop", "Assign": {"x": 1}},
	"Each": {"Type": "Map", "Next": "Both", "ItemBatcher": {"MaxItemsPerBatch": 2, "BatchInput": {"a.$": "$"}},
		"ItemReader": {"Resource": "x:read", "ReaderConfig": {"MaxItemsPath": "$.n"}}, "ResultWriter": {"Resource": "x:write"},
		"ItemProcessor": {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": "EXPRESS"}, "StartAt": "GetItem",
			"States": {"GetItem": {"Type": "Task", "Resource": "x:y", "End": true}}}},
	"Both": {"Type": "Parallel", "End": true, "Branches": [{"StartAt": "Nap", "States": {"Nap": {"Type": "Wait", "Seconds": 1, "End": true}}}]},
	"Stop": {"Type": "Fail", "ErrorPath": "$.Error"}}}`

func TestStatesAreLinkedInTheDocumentsOrder(t *testing.T) {
	m := lower(t, everything, asl.Options{}).Machine
	require.Len(t, m.States, 7)
	for i, name := range []string{"get item", "Which", "Each", "GetItem", "Both", "Nap", "Stop"} {
		assert.Equal(t, name, m.States[i].Name)
		assert.Equal(t, i, m.States[i].Index)
	}
	task, choice, each, inner, stop := m.States[0], m.States[1], m.States[2], m.States[3], m.States[6]
	assert.EqualValues(t, 9, m.TimeoutSeconds)
	assert.Same(t, task, m.Start)
	assert.Same(t, stop, task.Catch[0].Next)
	assert.Same(t, each, choice.Rules[0].Next)
	assert.Same(t, stop, choice.Exit.Next)
	assert.Same(t, inner, each.Branches[0])
	assert.Same(t, each, inner.Parent)
	assert.Nil(t, inner.Exit.Next)
	assert.True(t, each.Map.Distributed)
	assert.NotNil(t, choice.Exit.Assign)
	assert.Nil(t, choice.Rules[0].Assign, "a rule does not inherit the state's Assign")
}

func TestDefaultsNeedNoQueries(t *testing.T) {
	task := lower(t, everything, asl.Options{}).Machine.Start
	for _, query := range []*expr.Query{task.Arguments, task.Exit.Output, task.Exit.Assign, task.Catch[0].Output} {
		assert.Nil(t, query)
	}
	assert.Equal(t, []model.Retrier{
		{ErrorEquals: []string{"E"}, MaxAttempts: 3, IntervalSeconds: 1, BackoffRate: 2},
		{ErrorEquals: []string{"States.ALL"}, IntervalSeconds: 4, BackoffRate: 1.5, MaxDelaySeconds: 6, Jitter: true},
	}, task.Retry)
}

func TestTasksHaveAMethodEachUnlessTheyAreToldToShare(t *testing.T) {
	methods := func(options asl.Options) map[string]string {
		byTask := map[string]string{}
		for _, task := range lower(t, everything, options).Tasks {
			byTask[task.Name] = task.Method
		}
		return byTask
	}
	apart := methods(asl.Options{})
	assert.Len(t, apart, 4)
	assert.NotEqual(t, apart["get item"], apart["GetItem"])
	assert.Equal(t, map[string]string{"Fetch": "Fetch", "Each/ItemReader": "EachItemReader", "Each/ResultWriter": "EachResultWriter"},
		methods(asl.Options{Methods: map[string][]string{"Fetch": {"get item", "GetItem"}}}))
}

func TestOnlyPlaceholdersThatARunNeedsAreSettings(t *testing.T) {
	text := oneState(`"Type": "Task", "Comment": "${Note} ${", "Resource": "${Fn}", "Credentials": {"RoleArn": "${Role}"},
		"TimeoutSeconds": "${Limit}", "Parameters": {"${Key}.$": "$.${Step}", "table": "t-${Table}", "shell": "${HOME}"}`)
	assert.Equal(t, []string{"HOME", "Key", "Limit", "Step", "Table"}, lower(t, text, asl.Options{}).Machine.Settings)
	options := asl.Options{Defines: map[string]string{"Limit": "5", "Key": "k"}, Literals: []string{"HOME"}}
	assert.Equal(t, []string{"Step", "Table"}, lower(t, text, options).Machine.Settings)
}

func TestSettingsMayGiveTheNumbersOfTheTables(t *testing.T) {
	m := lower(t, `{"StartAt": "A", "TimeoutSeconds": "${N}", "States": {"A": {"Type": "Task", "Resource": "x:y", "End": true,
		"Retry": [{"ErrorEquals": ["E"]}, {"ErrorEquals": ["F"], "MaxAttempts": "${N}", "BackoffRate": "${B}"}]}}}`, asl.Options{}).Machine
	assert.Equal(t, []string{"B", "N"}, m.Settings)
	assert.Equal(t, []model.NumberSetting{
		{Setting: "N", Field: "TimeoutSeconds"},
		{Setting: "N", Field: "MaxAttempts", State: m.Start, Retrier: 1},
		{Setting: "B", Field: "BackoffRate", State: m.Start, Retrier: 1},
	}, m.Numbers)
}

func TestADefinitionIsANumberOnlyInAFieldThatHoldsOne(t *testing.T) {
	text := `{"StartAt": "${S}", "TimeoutSeconds": "${N}", "States": {"${S}": {"Type": "Pass", "End": "${Yes}", "Result": {"Seconds": "${N}"}}}}`
	m := lower(t, text, asl.Options{Defines: map[string]string{"S": "Result", "N": "5", "Yes": "true"}}).Machine
	assert.JSONEq(t, `{"StartAt": "Result", "TimeoutSeconds": 5, "States": {"Result": {"Type": "Pass", "End": true, "Result": {"Seconds": "5"}}}}`, m.Source)
}

func TestCallbacks(t *testing.T) {
	for fields, want := range map[string]bool{
		`"Resource": "arn:${Partition}:states:::sqs:sendMessage.waitForTaskToken"`: true,
		`"Resource": "${Send}", "Parameters": {"token.$": "$$.Task.Token"}`:        true,
		`"Resource": "${Send}", "Parameters": {"context.$": "$$"}`:                 false,
		`"Resource": "x:y.sync", "Parameters": {"token.$": "$$.Task.Token"}`:       false,
	} {
		assert.Equal(t, want, lower(t, oneState(`"Type": "Task", `+fields), asl.Options{}).Machine.Start.Callback, fields)
	}
}

// damage replaces or removes one value somewhere in v.
func damage(random *rand.Rand, v value.Value) value.Value {
	spares := value.MustParse(`[null, true, -1, "", "Stop", "Map", "${X}", "${", "{% 1 %}", [], [1], {}, {"Type": "Map"}]`)
	children := v.AppendChildren(nil)
	if len(children) == 0 || random.IntN(8) == 0 {
		return spares.Index(random.IntN(spares.Len()))
	}
	i := random.IntN(len(children))
	if v.Kind() == value.KindObject && random.IntN(8) == 0 {
		return v.With(v.Name(i), value.Value{})
	}
	children[i] = damage(random, children[i])
	return v.WithChildren(children)
}

func TestADamagedDocumentIsRefusedOrWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := value.MustParse(everything)
	for range 1000 {
		damaged := whole.With("States", damage(random, whole.Member("States")))
		var report doc.Report
		checked := asl.Document(doc.Node{Value: damaged}, &report, asl.Options{})
		faults := map[string]bool{}
		for _, d := range report.Diagnostics {
			require.False(t, faults[fmt.Sprint(d)], "%v is reported twice in %s", d, damaged)
			faults[fmt.Sprint(d)] = true
		}
		if checked == nil {
			require.NotEmpty(t, faults)
			continue
		}
		require.NotNil(t, checked.Machine.Start, "%s", damaged)
		for _, state := range checked.Machine.States {
			require.NotEmpty(t, state.Type, "%s", damaged)
			require.NotContains(t, state.Branches, (*model.MachineState)(nil), "%s", damaged)
			require.Equal(t, state.Type == model.TaskState, state.Task != nil, "%s", damaged)
		}
	}
}
