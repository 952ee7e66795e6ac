// Payroll runs payroll.asl.yaml, a state machine of the Amazon States Language, on an SQLite file.
//
// The run asks for approval with a task token, and then pays three salaries. One transfer is retried,
// and one falls back to a cheque.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/jarengen/jarengen/runtime/engine"
	"github.com/jarengen/jarengen/runtime/store/sqlite"
	"github.com/jarengen/jarengen/runtime/value"
)

func main() {
	path := flag.String("db", "payroll.db", "the file that keeps the runs")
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

	services := &Services{Outbox: make(chan Request)}
	payroll := NewPayroll(services, PayrollSettings{Approver: "finance@example.com"})
	eng, err := engine.New(store, payroll)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, eng.Shutdown(ctx)) }()

	run, err := payroll.Start(ctx, eng, rand.Text(), Month{"May", []Salary{{"A-1", 310000}, {"A-2", 280000}, {"A-3", 295000}}})
	if err != nil {
		return err
	}

	// The token names its run, so any process on this database could answer it, also after a restart.
	request := <-services.Outbox
	fmt.Println(request.To, "approves", request.Count, "salaries for", request.Month)
	if err := request.Token.SendSuccess(ctx, eng, value.Null()); err != nil {
		return err
	}

	payments, err := run.Wait(ctx)
	for _, payment := range payments.Items() {
		line, _ := payment.Text()
		fmt.Println(line)
	}
	return err
}
