package bench

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	jsonata "github.com/blues/jsonata-go"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads/queries"
	"github.com/jarengen/jarengen/runtime/value"
)

// The generated contender runs a whole state machine, and the peers only its expression.
var jsonataQueries = []entry{
	{"orders-jsonata", "jarengen", revenue(machineRevenue)},
	{"orders-jsonata", "jsonata", jsonataInNode},
	{"orders-jsonata", "jsonata-go", revenue(jsonataGoRevenue)},
}

func revenueExpression(tb testing.TB) string {
	var machine struct {
		States map[string]struct{ Output string }
	}
	require.NoError(tb, json.Unmarshal(document(tb, "orders-jsonata"), &machine))
	return strings.Trim(machine.States["revenue"].Output, "{%}")
}

func machineRevenue(tb testing.TB, s limit.Sales) runner {
	machine, input := queries.NewOrdersJSONata(), dynamic(tb, s)
	return running(func() (value.Value, error) {
		result, err := machine.Run(context.Background(), "run", input)
		return result.Value, err
	})
}

func jsonataInNode(tb testing.TB) timed {
	return nodePeer(tb, "jsonata", "query", map[string]any{"expression": revenueExpression(tb), "input": sales()}, goldRevenue)
}

func jsonataGoRevenue(tb testing.TB, s limit.Sales) runner {
	compiled, err := jsonata.Compile(revenueExpression(tb))
	require.NoError(tb, err)
	require.NoError(tb, compiled.RegisterVars(map[string]any{"states": map[string]any{"input": decoded(tb, s)}}))
	return running(func() (any, error) { return compiled.Eval(nil) })
}
