// Package queries holds the query workloads, each the only node of a DAG or state of a machine.
package queries

//go:generate go tool jarengen -name=DynamicOrders -o=dynamic.gen.go ../orders.json
//go:generate go tool jarengen -name=OrdersJSONata -o=jsonata.gen.go ../orders-jsonata.json
//go:generate go tool jarengen -input=github.com/jarengen/jarengen/bench/limit.Sales -o=orders.gen.go ../orders.json
//go:generate go tool jarengen -input=github.com/jarengen/jarengen/bench/limit.Ledger -o=group.gen.go ../group.json
//go:generate go tool jarengen -input=github.com/jarengen/jarengen/bench/limit.Ledger -o=sort.gen.go ../sort.json
//go:generate go tool jarengen -input=github.com/jarengen/jarengen/bench/limit.Ledger -o=distinct.gen.go ../distinct.json
//go:generate go tool jarengen -input=github.com/jarengen/jarengen/bench/limit.Ledger -o=join.gen.go ../join.json
