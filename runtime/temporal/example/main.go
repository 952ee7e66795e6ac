// Example takes a claim through refund.json on Temporal. It is both the worker and the caller.
//
// Start a server with "temporal server start-dev" first.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/jarengen/jarengen/runtime/temporal"
	"github.com/jarengen/jarengen/runtime/workflow"
)

const taskQueue = "refunds"

func main() {
	address := flag.String("address", client.DefaultHostPort, "the Temporal server")
	flag.Parse()
	c, err := client.Dial(client.Options{HostPort: *address})
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := settle(context.Background(), c, Claim{Order: time.Now().UnixNano(), Cents: 1800})
	c.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome)
}

func settle(ctx context.Context, c client.Client, claim Claim) (string, error) {
	refund := NewRefund(&Services{}, workflow.WithTimeout(10*time.Second), workflow.WithRetry(workflow.Retry{Attempts: 3}))

	w := worker.New(c, taskQueue, worker.Options{})
	if err := temporal.Register(w, refund); err != nil {
		return "", err
	}
	if err := w.Start(); err != nil {
		return "", err
	}
	defer w.Stop()

	host, err := temporal.NewHost(c, taskQueue, refund)
	if err != nil {
		return "", err
	}
	run, err := refund.Start(ctx, host, fmt.Sprint("order-", claim.Order), claim)
	if err != nil {
		return "", err
	}
	if err := run.SendDecide(ctx, Decision{Grant: true}, workflow.Answering(RefundStateReview, 1), workflow.Confirm()); err != nil {
		return "", err
	}
	return run.Wait(ctx)
}
