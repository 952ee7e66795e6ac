// Checkout takes orders through checkout.json, and keeps them in an SQLite file.
//
// It places two orders. The small one is paid at once, the large one waits for approval, and the
// program stops. Started again, it approves that order, which goes on from where it was.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/workflow"
)

func main() {
	path := flag.String("db", "checkout.db", "the file that keeps the runs")
	flag.Parse()
	if err := run(context.Background(), *path); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, path string) (err error) {
	store, err := sqlite.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()

	services := &Services{Prices: map[string]int{"mug": 900, "desk": 60000}, CardLimit: 100000}
	checkout := NewCheckout(services, workflow.WithTimeout(10*time.Second))
	eng, err := engine.New(store, checkout)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, eng.Shutdown(ctx)) }()

	orders, err := eng.List(ctx, engine.Filter{Workflow: checkout.Name()})
	if err != nil {
		return err
	}
	for _, order := range orders.Runs {
		if !order.Ended {
			return approve(ctx, checkout.Handle(eng, order.RunID))
		}
	}
	next := int64(len(orders.Runs))
	for i, item := range []Item{{"mug", 2}, {"desk", 1}} {
		order := Order{ID: next + int64(i) + 1, Customer: "buyer@example.com", Items: []Item{item}}
		run, err := checkout.Start(ctx, eng, fmt.Sprint("order-", order.ID), order)
		if err == nil {
			err = report(ctx, run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func approve(ctx context.Context, run CheckoutRun) error {
	// The approval names the review that it answers, so it can never approve a later one.
	err := run.SendApprove(ctx, Approval{Accept: true}, workflow.Answering(CheckoutStateReview, 1), workflow.Confirm())
	if err != nil {
		return err
	}
	fmt.Println(run.Key().RunID, "approved")
	return report(ctx, run)
}

// report follows a run until it waits or ends.
func report(ctx context.Context, run CheckoutRun) error {
	info, err := run.Settled(ctx)
	if err != nil {
		return err
	}
	if info.Status == workflow.Waiting {
		fmt.Println(info.RunID, "waits for approval; run this program again to give it")
		return nil
	}
	receipt, err := run.Wait(ctx)
	if err == nil {
		fmt.Println(info.RunID, receipt.Note)
	}
	return err
}
