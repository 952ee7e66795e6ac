package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/traits"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/itchyny/gojq"
	"github.com/stretchr/testify/require"

	"github.com/jarengen/jarengen/bench/limit"
	"github.com/jarengen/jarengen/bench/workloads/queries"
	"github.com/jarengen/jarengen/runtime/dag"
)

func BenchmarkQuery(b *testing.B) { measure(b, queryGroup) }

func TestQuery(t *testing.T) { check(t, queryGroup) }

var queryGroup = slices.Concat(
	[]entry{
		{"orders", "jarengen", revenue(dynamicRevenue)},
		{"orders", "jarengen-typed", revenue(typedRevenue)},
		{"orders", "limit", revenue(revenueByHand)},
		{"orders", "jaren", revenueInNode},
		{"orders", "expr", revenue(exprRevenue)},
		{"orders", "cel-go", revenue(celRevenue)},
		{"orders", "gojq", revenue(gojqRevenue)},
	},
	jsonataQueries,
	overLedgers("group", queries.NewGroup().Run, (*limit.Ledger).Group),
	overLedgers("sort", queries.NewSort().Run, (*limit.Ledger).Sort),
	overLedgers("distinct", queries.NewDistinct().Run, (*limit.Ledger).Distinct),
	overLedgers("join", queries.NewJoin().Run, (*limit.Ledger).Join),
)

const goldRevenue = 109059

func sales() limit.Sales {
	orders := make([]limit.Sale, 1000)
	for i := range orders {
		orders[i] = limit.Sale{ID: i, Amount: i * 37 % 250, Qty: 1 + i%5, Tier: []string{"gold", "silver", "bronze"}[i%3]}
	}
	return limit.Sales{Orders: orders}
}

// answering times a runner after seeing that it gives the wanted result.
func answering(tb testing.TB, want any, r runner) timed {
	require.NoError(tb, r.run())
	require.JSONEq(tb, marshal(tb, want), marshal(tb, r.result()))
	return repeat(r.run)
}

func revenue(build func(testing.TB, limit.Sales) runner) preparer {
	return func(tb testing.TB) timed { return answering(tb, goldRevenue, build(tb, sales())) }
}

func revenueInNode(tb testing.TB) timed {
	return nodePeer(tb, "query", "query", map[string]any{"document": document(tb, "orders"), "input": sales()}, goldRevenue)
}

// graphRun is the Run method of a generated DAG.
type graphRun[I, R any] = func(context.Context, I, ...dag.RunOption) (R, error)

func runningGraph[I, R any](run graphRun[I, R], input I) runner {
	return running(func() (R, error) { return run(context.Background(), input) })
}

func dynamicRevenue(tb testing.TB, s limit.Sales) runner {
	return runningGraph(queries.NewDynamicOrders().Run, dynamic(tb, s))
}

func typedRevenue(_ testing.TB, s limit.Sales) runner {
	return runningGraph(queries.NewOrders().Run, s)
}

func revenueByHand(_ testing.TB, s limit.Sales) runner {
	return running(func() (int, error) { return s.GoldRevenue(), nil })
}

// decoded returns v as encoding/json decodes it, which is the peers' form of dynamic data.
func decoded(tb testing.TB, v any) (object map[string]any) {
	require.NoError(tb, json.Unmarshal([]byte(marshal(tb, v)), &object))
	return object
}

func exprRevenue(tb testing.TB, s limit.Sales) runner {
	input := decoded(tb, s)
	program, err := expr.Compile(`sum(filter(orders, .amount > 100 && .tier == "gold"), .amount * .qty)`, expr.Env(input))
	require.NoError(tb, err)
	var machine vm.VM
	return running(func() (any, error) { return machine.Run(program, input) })
}

func celRevenue(tb testing.TB, s limit.Sales) runner {
	env, err := cel.NewEnv(cel.Variable("orders", cel.ListType(cel.DynType)))
	require.NoError(tb, err)
	tree, issues := env.Compile(`orders.map(o, o.amount > 100.0 && o.tier == "gold", o.amount * o.qty)`)
	require.NoError(tb, issues.Err())
	program, err := env.Program(tree, cel.EvalOptions(cel.OptOptimize))
	require.NoError(tb, err)
	input := decoded(tb, s)
	return running(func() (sum types.Double, err error) {
		amounts, _, err := program.Eval(input)
		if err != nil {
			return 0, err
		}
		for each := amounts.(traits.Lister).Iterator(); each.HasNext() == types.True; { // CEL has no sum
			sum += each.Next().(types.Double)
		}
		return sum, nil
	})
}

func gojqRevenue(tb testing.TB, s limit.Sales) runner {
	parsed, err := gojq.Parse(`reduce (.orders[] | select(.amount > 100 and .tier == "gold")) as $o (0; . + $o.amount * $o.qty)`)
	require.NoError(tb, err)
	code, err := gojq.Compile(parsed)
	require.NoError(tb, err)
	input := decoded(tb, s)
	return running(func() (any, error) {
		sum, _ := code.Run(input).Next()
		err, _ := sum.(error)
		return sum, err
	})
}

// ledger has ten orders for each customer, in no order.
func ledger(rows int) limit.Ledger {
	const perCustomer, prime = 10, 7919
	l := limit.Ledger{Orders: make([]limit.Purchase, rows), Customers: make([]limit.Customer, rows/perCustomer)}
	for i := range l.Customers {
		l.Customers[i] = limit.Customer{ID: fmt.Sprintf("c-%06d", i), Name: fmt.Sprint("Customer ", i)}
	}
	for i := range l.Orders {
		l.Orders[i] = limit.Purchase{ID: int64(i), Customer: fmt.Sprintf("c-%06d", i*prime%len(l.Customers)), Amount: float64(i*37%9973) / 4}
	}
	return l
}

// overLedgers compares a generated query with the hand-written one, at two sizes.
func overLedgers[R, H any](name string, generated graphRun[limit.Ledger, R], byHand func(*limit.Ledger) H) []entry {
	var entries []entry
	for _, rows := range []int{10_000, 100_000} {
		workload := fmt.Sprintf("%s-%dk", name, rows/1000)
		entries = append(entries,
			entry{workload, "jarengen-typed", func(tb testing.TB) timed {
				l := ledger(rows)
				return answering(tb, byHand(&l), runningGraph(generated, l))
			}},
			entry{workload, "limit", func(testing.TB) timed {
				l := ledger(rows)
				return repeat(running(func() (H, error) { return byHand(&l), nil }).run)
			}},
		)
	}
	return entries
}
