// Package workloads holds the documents that are measured, generated with dynamic values.
package workloads

//go:generate go run ./write
//go:generate go tool jarengen ring.json player.json guarded.json fanout.json layered.json chain.json
