// Order runs the workflow that jarengen init writes.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/app/order"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func main() {
	ctx := context.Background()
	flow := order.NewOrder(&order.OrderServices{}, workflow.WithStore(&workflow.MemoryStore{}))
	if _, err := flow.Run(ctx, "run-1", order.OrderInput{Cents: 1200}); err != nil {
		log.Fatal(err)
	}
	result, err := flow.SendApprove(ctx, "run-1", order.OrderApproval{By: "reviewer"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("paid", result.Value.Paid)
}
