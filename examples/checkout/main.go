// Checkout takes four orders through checkout.json: one that is paid at once, one that is
// approved, one whose review times out, and one whose card is refused.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/jarengen/jarengen/runtime/workflow"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	services := &Services{Prices: map[string]int{"mug": 900, "desk": 60000}, CardLimit: 100000}
	checkout := NewCheckout(services, workflow.WithStore(&workflow.MemoryStore{}))
	now := time.Now()

	for i, item := range []Item{{"mug", 2}, {"desk", 1}, {"mug", 60}, {"desk", 2}} {
		order := Order{ID: int64(i + 1), Customer: "buyer@example.com", Items: []Item{item}}
		id := fmt.Sprint("order-", order.ID)
		result, err := checkout.Run(ctx, id, order, workflow.AtTime(now))
		if err == nil && result.Status == workflow.Waiting {
			fmt.Println(id, "waits at", result.State)
			if item.SKU == "desk" {
				result, err = checkout.SendApprove(ctx, id, Approval{Accept: true})
			} else {
				result, err = checkout.Resume(ctx, id, workflow.AtTime(now.Add(25*time.Hour)))
			}
		}
		if err != nil {
			return err
		}
		fmt.Println(id, result.Value.Note)
	}
	return nil
}
