package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	step "github.com/coinbase/step/machine"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads"
	"github.com/jarengen/jarengen/bench/workloads/typed"
	"github.com/jarengen/jarengen/runtime/value"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func BenchmarkWorkflow(b *testing.B) { measure(b, workflows) }

func TestWorkflow(t *testing.T) { check(t, workflows) }

// One operation is one run of the chain, under a fresh id.
var workflows = []entry{
	{"chain", "jarengen", chainInGo(generatedChain)},
	{"chain", "jarengen-typed", chainInGo(typedChain)},
	{"chain", "jarengen-store", storedChain},
	{"chain", "limit", chainInGo(limitChain)},
	{"chain", "jaren", chainInNode},
	{"chain-asl", "jarengen", chainInGo(generatedMachine)},
	{"chain-asl", "aws-local-stepfunctions", machineInNode},
	{"chain-asl", "step", chainInGo(stepMachine)},
}

// order is the chain's input and result: about a kilobyte of JSON.
var order = func() limit.Order {
	o := limit.Order{ID: "order-000001"}
	for i := range 16 {
		o.Items = append(o.Items, limit.Item{
			SKU: fmt.Sprintf("SKU-%04d", i), Name: fmt.Sprintf("item number %02d", i), Qty: 1 + i%5, Price: 10 + i,
		})
	}
	return o
}()

func chainOutcome(tb testing.TB) outcome {
	return outcome{[]byte(marshal(tb, order)), limit.ChainLength}
}

func chainInGo(build func(testing.TB, counter) runner) preparer {
	return func(tb testing.TB) timed {
		return checked(tb, chainOutcome(tb), func(c counter) runner { return build(tb, c) })
	}
}

func chainInNode(tb testing.TB) timed {
	return nodePeer(tb, "flow", "workflow", map[string]any{"document": document(tb, "chain"), "input": order}, chainOutcome(tb))
}

func machineInNode(tb testing.TB) timed {
	return nodePeer(tb, "states", "machine", map[string]any{"document": document(tb, "chain-asl"), "input": order}, chainOutcome(tb))
}

type echo[T any] struct{ counter }

func (e echo[T]) EchoV1(_ context.Context, input T) (T, error) {
	e.count()
	return input, nil
}

func freshRuns[R any](run func(runID string) (R, error)) runner {
	runs := 0
	return running(func() (R, error) {
		runs++
		return run("run-" + strconv.Itoa(runs))
	})
}

func generatedChain(tb testing.TB, c counter) runner {
	return dynamicRuns(tb, workloads.NewChain(echo[value.Value]{c}).Workflow)
}

func generatedMachine(tb testing.TB, c counter) runner {
	return dynamicRuns(tb, workloads.NewChainASL(echo[value.Value]{c}).Workflow)
}

func stepMachine(tb testing.TB, c counter) runner {
	chain, err := step.FromJSON(document(tb, "chain-asl"))
	require.NoError(tb, err)
	for state := range chain.States {
		require.NoError(tb, chain.SetTaskHandler(state, echo[any]{c}.EchoV1))
	}
	var input map[string]any
	require.NoError(tb, json.Unmarshal([]byte(marshal(tb, order)), &input))
	return running(func() (map[string]any, error) {
		execution, err := chain.Execute(input)
		if err != nil {
			return nil, err
		}
		return execution.Output, nil
	})
}

func dynamicRuns(tb testing.TB, chain *workflow.Workflow[value.Value, value.Value]) runner {
	input := dynamic(tb, order)
	return freshRuns(func(runID string) (value.Value, error) {
		result, err := chain.Run(context.Background(), runID, input)
		return result.Value, err
	})
}

func typedChain(_ testing.TB, c counter) runner {
	chain := typed.NewChain(echo[limit.Order]{c})
	return freshRuns(func(runID string) (limit.Order, error) {
		result, err := chain.Run(context.Background(), runID, order)
		return result.Value, err
	})
}

func limitChain(_ testing.TB, c counter) runner {
	chain := limit.Chain{Task: echo[limit.Order]{c}.EchoV1, Save: func(string, []byte) error { return nil }}
	return freshRuns(func(runID string) (limit.Order, error) { return chain.Run(context.Background(), runID, order) })
}

type countingStore struct {
	workflow.MemoryStore
	saves int
}

func (s *countingStore) Save(ctx context.Context, key workflow.Key, snapshot value.Value, expected int64) (bool, error) {
	s.saves++
	return s.MemoryStore.Save(ctx, key, snapshot, expected)
}

func storedChain(tb testing.TB) timed {
	const mostSaves = 12
	var store countingStore
	measured := checked(tb, chainOutcome(tb), func(c counter) runner {
		chain, input := workloads.NewChain(echo[value.Value]{c}, workflow.WithStore(&store)), dynamic(tb, order)
		return freshRuns(func(runID string) (value.Value, error) {
			result, err := chain.Run(context.Background(), runID, input)
			store.Delete(workflow.Key{Workflow: chain.Name(), RunID: runID}) // or the heap grows with b.N
			return result.Value, err
		})
	})
	require.LessOrEqual(tb, store.saves, mostSaves)
	return func(b *testing.B) {
		store.saves = 0
		measured(b)
		b.ReportMetric(float64(store.saves)/float64(b.N), "saves/op")
	}
}
