package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/jarengen/jarengen/runtime/asl"
)

//go:generate go tool jarengen -input=Month -tasks=Services payroll.asl.yaml

// Month is the input of a payroll.
type Month struct {
	Month    string   `json:"month"`
	Salaries []Salary `json:"salaries"`
}

// Salary is an item of the Map.
type Salary struct {
	Account string `json:"account"`
	Cents   int    `json:"cents"`
}

// Request is what the approver gets.
type Request struct {
	To    string    `json:"to"`
	Month string    `json:"month"`
	Count int       `json:"count"`
	Token asl.Token `json:"token"`
}

// Services are the tasks of payroll.asl.yaml. Each is named after its state.
type Services struct {
	Outbox chan Request // stands in for mail
	warm   atomic.Bool  // the bank refuses its first transfer
}

// RequestApproval hands the token out. The state then waits until it comes back.
func (s *Services) RequestApproval(ctx context.Context, request Request) error {
	select {
	case s.Outbox <- request:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Transfer names its errors for the state's Retry and Catch. A real one would give the bank
// workflow.IdempotencyKey(ctx), since a crash may repeat the call.
func (s *Services) Transfer(_ context.Context, salary Salary) (string, error) {
	switch {
	case !s.warm.Swap(true):
		return "", &asl.Error{Name: "BankBusy"}
	case salary.Account == "A-2":
		return "", &asl.Error{Name: "AccountClosed", Cause: "the bank has no account " + salary.Account}
	}
	return fmt.Sprintf("transferred %d cents to %s", salary.Cents, salary.Account), nil
}

// SendCheque pays without the bank.
func (s *Services) SendCheque(_ context.Context, salary Salary) (string, error) {
	return fmt.Sprintf("sent a cheque for %d cents to the holder of %s", salary.Cents, salary.Account), nil
}
